"""Scores and causes."""
