"""The version of the grading rules, and when a verdict by newer rules replaces an older one."""

from graders.model.cause import (
    COMPILER_TOO_OLD,
    GRADER_ERROR,
    NO_SCORER,
    NOT_INSTALLED,
    TESTS_LACK_LIBRARY,
    UNKNOWN_LANGUAGE,
)
from graders.model.status import Status
from graders.model.verdict import Verdict

# Raise this in any release that may give a stored reply another status, blame, cause, kind or name on the
# same toolchain. Stored verdicts then count as older, and `regrade` takes them.
RULES = 4
NO_RULES = 0
"""The version that a sample has before it is graded."""

_MACHINE_CAUSES = (
    GRADER_ERROR.id,
    NOT_INSTALLED.id,
    NO_SCORER.id,
    TESTS_LACK_LIBRARY.id,
    UNKNOWN_LANGUAGE.id,
)


def is_older(rules: int) -> bool:
    """Returns whether a verdict with this version was given by earlier rules than the present ones."""
    return NO_RULES < rules < RULES


def is_due_to_reply(verdict: Verdict) -> bool:
    """Returns whether a verdict is `ungraded` because of what the reply or its problem holds.

    It is not when a compiler, the sandbox, a library, a plug-in or guesslang is missing or broken.
    """
    if verdict.status is not Status.UNGRADED or verdict.cause is None:
        return False
    if verdict.cause.id == COMPILER_TOO_OLD.id:
        return True
    return verdict.outcome.fault is None and verdict.cause.id not in _MACHINE_CAUSES
