"""The gates for CI, such as `--fail-under`.

A gate passes only on complete, like-for-like evidence, and fails only where failure is certain. Otherwise it
is undecided.
"""
