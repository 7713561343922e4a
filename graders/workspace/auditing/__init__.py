"""Audits the stored problems for `check --deep`, and sums up what it finds."""
