"""Telling whether a passing reply looks up the tests' own inputs, in a table or a chain of conditions.

`literals` reads the values that code spells out, and `examples` those of each test. `reach` finds the part of
a program that the tests run, and `finding` compares the two. Nothing is run.
"""

from graders.judges.lookups.finding import is_lookup

__all__ = ["is_lookup"]
