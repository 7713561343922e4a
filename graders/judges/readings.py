"""Grading a reply that can be read in several ways. The results decide, without favouring the model."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from graders.model.cause import NO_CODE, TRUNCATED, UNCLEAR_ANSWER, UNUSABLE_TESTS, Cause
from graders.model.kind import Kind
from graders.model.status import Blame, Status
from graders.model.suite import Changes
from graders.model.verdict import Grading, Verdict

if TYPE_CHECKING:
    from graders.replies.edits import Edited
    from graders.replies.program import Program

BAD_EDIT = Cause("edit does not apply", kind=Kind.BAD_EDIT, id="bad_edit")
_DISAGREEMENT = "Another version in the reply passes, and nothing shows which one is the answer."
_LACKS_A_NAME = (Kind.UNDECLARED_NAME, Kind.MISSING_IMPORT, Kind.NO_SUCH_MEMBER)
_STAGES = {Status.UNGRADED: 0, Status.COMPILE_ERROR: 0, Status.RUNTIME_ERROR: 1}
"""Ranks how far a program got. With any other status, it reached the tests."""


def grade_extracted(program: Program | None, grade: Callable[[str], Grading]) -> Grading:
    """Grades a reply's program, if it has one. It fails only if each way to put it together does."""
    if program is None:
        return Verdict(Status.NO_CODE, NO_CODE, "The reply holds no code.")
    verdict = yield from _best_variant(program, grade)
    if program.lacks_correction and (verdict.cause is None or _blames_model(verdict)):
        reason = "The reply ends in a correction, and nothing shows where in the code it belongs."
        return unclear(verdict, reason) if verdict.cause else Verdict(Status.UNGRADED, UNCLEAR_ANSWER, reason)
    if verdict.cause is None:
        for code in program.successors:
            if _blames_model(successor_verdict := (yield from grade(code))):
                return unclear(successor_verdict, _DISAGREEMENT)
    if program.is_cut_off and verdict.status is Status.COMPILE_ERROR:
        return replace(verdict, cause=TRUNCATED)
    return (yield from unless_a_rival_passes(verdict, map(grade, program.rivals)))


def grade_edits(edited: Edited, grade: Callable[[Changes], Grading]) -> Grading:
    """Grades what a reply does to a project, if all of its edits apply."""
    if edited.problems:
        return Verdict(Status.INVALID_ANSWER, BAD_EDIT, "\n\n".join(edited.problems))
    if edited.doubt and not edited.changes:
        return Verdict(Status.UNGRADED, UNCLEAR_ANSWER, edited.doubt)
    if not (edited.changes or edited.refused):
        return Verdict(Status.NO_CODE, NO_CODE, "The reply holds no file and no edit.")
    meant = grade(edited.changes)
    verdict = yield from better_of(meant, grade(edited.literal)) if edited.literal else meant
    if edited.refused:
        paths = ", ".join(edited.refused)
        verdict = noted(verdict, f"Its changes to {paths} were left out: a reply cannot change its tests.")
    return unclear(verdict, edited.doubt) if edited.doubt and _blames_model(verdict) else verdict


def noted(verdict: Verdict, note: str) -> Verdict:
    return replace(verdict, message=f"{verdict.message}\n\n{note}".strip())


def better_of(first: Grading, second: Grading) -> Grading:
    """Grades the same code laid out in two ways.

    The second verdict is taken if it is a pass, or if only the second reaches the tests.
    """
    verdict = yield from first
    if verdict.cause is None:
        return verdict
    alternative = yield from second
    says_more = _is_decided(verdict) and verdict.status in _STAGES and alternative.status not in _STAGES
    return alternative if alternative.cause is None or says_more else verdict


def unless_a_rival_passes(verdict: Verdict, rivals: Iterable[Grading]) -> Grading:
    """Takes the blame for a failure off the model if another version, which it may have meant, passes."""
    if not _blames_model(verdict):
        return verdict
    for rival in rivals:
        if (yield from rival).status is Status.PASSED:
            return unclear(verdict, _DISAGREEMENT)
    return verdict


def unclear(verdict: Verdict, reason: str) -> Verdict:
    """Returns the same failure, blamed on our reading of the reply rather than on the model."""
    assert verdict.cause
    cause = replace(UNCLEAR_ANSWER, kind=verdict.cause.kind, name=verdict.cause.name)
    return replace(verdict, cause=cause, message=f"{verdict.message}\n\n{reason}")


def _best_variant(program: Program, grade: Callable[[str], Grading]) -> Grading:
    verdict = yield from grade(program.code)
    for code in program.variants:
        if verdict.cause is None or not _is_decided(verdict):
            break
        variant = yield from grade(code)
        verdict = variant if variant.cause is None or _gets_further(variant, verdict) else verdict
    return verdict


def _is_decided(verdict: Verdict) -> bool:
    return verdict.status is not Status.UNGRADED or verdict.cause == UNUSABLE_TESTS


def _blames_model(verdict: Verdict) -> bool:
    return verdict.cause is not None and verdict.cause.blame is Blame.MODEL


def _gets_further(later: Verdict, first: Verdict) -> bool:
    """Returns whether a later variant's verdict says more about the code than the first.

    A variant that lacks a name does not: it has only left too much out.
    """
    if later.status is Status.UNGRADED or (later.cause and later.cause.kind in _LACKS_A_NAME):
        return False
    first_lacks_a_name = first.cause is not None and first.cause.kind in _LACKS_A_NAME
    stage, first_stage = (_STAGES.get(verdict.status, 2) for verdict in (later, first))
    return stage > first_stage or (stage == first_stage and first_lacks_a_name and not _is_syntax(later))


def _is_syntax(verdict: Verdict) -> bool:
    return verdict.cause is not None and verdict.cause.kind in (Kind.SYNTAX, Kind.DUPLICATE)
