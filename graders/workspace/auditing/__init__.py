"""Auditing the stored problems: what `check --deep` finds out, and how that is shown."""
