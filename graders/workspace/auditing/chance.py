"""Decides whether the reply or the tests are to blame when an identical program has different verdicts."""

import re

from graders.model.cause import FLAWED_PROBLEM
from graders.model.problem import Problem
from store.flips import Flip

_SOURCE_OF_CHANCE = re.compile(
    r"(?i)rand|shuffle"
    r"|(?<![a-z])(?:rng|runif|sample|secrets|crypto|uuid|hypothesis|time|date|clock|chrono|now|getpid|thread)"
)


def is_due_to_reply(flip: Flip, problem: Problem) -> bool:
    """Returns whether the evidence clears the tests. Without such evidence, the problem is flaky.

    A steady reference is not enough by itself: tests that draw random inputs always pass a right program,
    and fail a wrong one only now and then.
    """
    suite = problem.suite
    if suite is None or suite.checker or suite.project or flip.failed.cause_id == FLAWED_PROBLEM.id:
        return False
    if not (problem.reference or flip.has_steady_solution) or _may_use_chance(problem.reference):
        return False
    if suite.code is None:  # stored inputs and outputs are the same in every run
        return True
    if _may_use_chance(suite.code.read()):
        return False
    return flip.has_steady_solution or _may_use_chance(flip.failed.evidence.code)


def _may_use_chance(code: str) -> bool:
    """Looks for the names of random numbers, clocks and threads, in strings too, as in "/dev/urandom"."""
    return bool(_SOURCE_OF_CHANCE.search(code))
