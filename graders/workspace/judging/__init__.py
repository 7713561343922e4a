"""Asks a model for the verdicts that no rule can give.

An answer is stored as an attempt whose `cache_key` is a digest of the judge and the prompt. A run looks for
an attempt with that key before it asks.
"""
