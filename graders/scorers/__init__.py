"""Further verdicts on a sample, each under a name of its own."""
