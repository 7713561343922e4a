"""Asking a model for the verdicts that no rule can give."""
