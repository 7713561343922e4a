"""Grades one try from a recorded run of Aider, by Aider's own rules."""

from dataclasses import replace

from graders.benchmarks.aider_polyglot.runs import Replayed
from graders.judges.readings import BAD_EDIT
from graders.judges.suites import grade_changes
from graders.model.cause import FAILED_REQUEST
from graders.model.status import FAILED, Status
from graders.model.suite import Suite
from graders.model.verdict import Grading, Verdict
from graders.replies import tries
from graders.replies.edits import EditForm

_FORMS = {
    "diff": {EditForm.SEARCH_REPLACE},
    "diff-fenced": {EditForm.SEARCH_REPLACE},
    "whole": {EditForm.WHOLE},
    "udiff": {EditForm.UNIFIED_DIFF},
    "patch": {EditForm.PATCH},
}
"""The forms of edit that are read, by Aider's edit format. Aider reads only the one that it asked for."""


def replay(reply: str, details: Replayed, language: str, suite: Suite, seconds: float | None) -> Grading:
    """Tests the files as the try has left them, even if some of its edits did not apply."""
    assert suite.project
    if details.error:
        return Verdict(Status.UNGRADED, FAILED_REQUEST, f"Aider got no reply: {details.error[:500]}")
    forms = _FORMS.get(details.edit_format, set(EditForm))
    last = tries.read_after(details.earlier, reply, suite.project, language, forms)
    changes = last.changes or tries.changes_by(details.earlier, suite.project, language, forms)
    verdict = yield from grade_changes(changes, language, suite, seconds)
    if verdict.status not in FAILED or not last.problems:
        return verdict
    message = "\n\n".join((*last.problems, verdict.message))
    return replace(verdict, status=Status.INVALID_ANSWER, cause=BAD_EDIT, message=message, summary="")
