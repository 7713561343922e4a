"""Writes the exports: tables of samples, reports, figures and training data."""
