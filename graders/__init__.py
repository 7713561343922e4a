"""From files to verdicts, scores and exports. Knows no compiler flag."""
