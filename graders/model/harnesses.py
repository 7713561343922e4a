"""The benchmarks whose own harness passes what is `invalid_answer` here. The store needs this for filters."""

TRUST_EXIT_STATUS: dict[str, tuple[str, ...]] = {
    "cruxeval-x": (),
    "multipl-e": (),
    "humanevalpack": ("python",),
}
"""The benchmarks whose harness passes any program that exits with 0, each with the languages that it excepts.

The other harnesses run Python with `exec`, and so fail a program that exits before its tests have ended.
"""
