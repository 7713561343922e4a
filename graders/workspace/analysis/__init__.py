"""Turns stored verdicts into scores, causes of failure, comparisons, trends and gates."""
