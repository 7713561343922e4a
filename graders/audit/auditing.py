"""Audits one problem. Like a grading, an audit yields jobs and needs no database."""

from collections.abc import Sequence
from typing import NamedTuple

from graders.audit import flakiness, strength
from graders.audit.solution import Solution
from graders.model.finding import Finding, Strength
from graders.model.verdict import Jobs


class Audit(NamedTuple):
    """The result of an audit of a problem's tests."""

    flaky: Finding | None = None
    is_steady: bool = False
    """Whether a solution was graded several times, and got the same verdict each time."""
    strength: Strength | None = None
    """How many mutants the tests caught, or None if no solution passes every time."""
    findings: Sequence[Finding] = ()
    """The trivial programs and the mutants that pass, and the edge cases that no test has."""


def audit(solutions: Sequence[Solution]) -> Jobs[Audit]:
    """Audits a problem's tests, with the first of the solutions that passes them every time.

    Each solution in turn is graded several times, until one passes. Wrong programs are then made from that
    one and graded. A solution without a text is not graded: it only says which problem to try trivial
    programs on.
    """
    is_steady = False
    for solution in solutions:
        if not solution.reply.text.strip():
            continue
        repeats = yield from flakiness.repeat(solution)
        if repeats.finding:
            return Audit(repeats.finding)
        is_steady = is_steady or repeats.counted > 1
        if repeats.passed:
            scripts = yield from strength.try_trivial_scripts(solution)
            measured, findings = yield from strength.measure(solution, repeats.passed)
            return Audit(None, is_steady, measured, [*scripts, *findings])
    return Audit(None, is_steady, None, (yield from strength.try_trivial_scripts(solutions[0])))
