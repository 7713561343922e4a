"""Measures a problem's tests: whether they are flaky, and how many wrong programs they let pass."""
