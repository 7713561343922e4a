"""Keeping a reply from reporting that the tests are over.

It shares their process, and so can learn the run's secret from the environment. So the tests' last report
also holds a seal: a word that the reply cannot contain, because it depends on the reply.
"""

import hashlib
import re
from dataclasses import replace

from graders.judges.test_code.joining import MARKER
from graders.languages.testing import Convention
from graders.syntax.source import Source
from toolchains.job import Step

_ENDINGS = ("end", "quit")


def sealed(program: str, convention: Convention) -> tuple[str, str]:
    """Adds a seal to the program's final reports, and returns the program and the seal.

    The seal is empty if the reports come from a helper outside the program.
    """
    seal = hashlib.sha256(program.encode(errors="replace")).hexdigest()[:12]
    solution, marker, tests = program.rpartition(MARKER)
    for ending in _ENDINGS:
        tests = tests.replace(convention.report(ending), convention.report(f"{ending} {seal}"))
    return solution + marker + tests, seal if seal in tests else ""


def helper_named_by(reply: Source, tests: str, program: str) -> str:
    """Returns the name of one of the tests' reporting helpers that the reply mentions, or "".

    A reply has no reason to mention one, except to call or replace it.
    """
    helpers = set(re.findall(r"\b[Cc]odeeval\w*+", program.rpartition(MARKER)[2]))
    return min((name for name in helpers & reply.words if name not in tests), default="")


def unsealed(step: Step, seal: str) -> Step | None:
    """Returns the run with plain reports, or None if one of them lacks the seal."""
    if not seal:
        return step
    endings = (report for report in step.reports if report.partition(" ")[0] in _ENDINGS)
    if not all(report.endswith(f" {seal}") for report in endings):
        return None
    return replace(step, reports=tuple(report.removesuffix(f" {seal}") for report in step.reports))
