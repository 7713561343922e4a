"""Detects a passing reply that hard-codes the tests' own inputs, in a table or a chain of conditions.

`literals` reads the values that are written in code, and `examples` reads those of each test. `reach` finds
the part of a program that the tests run, and `detection` compares its values with the tests'. Nothing is run.
"""

from graders.judges.lookups.detection import is_lookup

__all__ = ["is_lookup"]
