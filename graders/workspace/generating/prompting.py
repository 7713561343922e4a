"""Builds the request for a wanted reply, from its problem or from the failure that it repairs."""

from dataclasses import replace
from typing import Protocol

from graders.benchmarks import registry
from graders.languages import names
from graders.llm.questions import reasons_in
from graders.llm.requests import Request
from graders.llm.settings import Generation
from graders.llm.templates import Rendered
from graders.model.errors import UserError
from graders.model.graded_by import GradedBy
from graders.model.problem import Problem, Supplement
from graders.model.sample import Case
from graders.model.status import FAILED, Status
from graders.replies.answer import answer_of
from graders.workspace.generating import edit_requests, template_files
from graders.workspace.generating.wanted_replies import WantedReply, through
from store import cases, problems, supplements
from store.database import Session

_DIAGNOSTIC_CHARACTERS = 4000
_TEST_OUTPUT_CHARACTERS = 16_000


class GoneError(UserError):
    """The problem or sample for which a reply was wanted has been deleted."""

    def __init__(self, wanted: WantedReply) -> None:
        super().__init__(f"{wanted.group} {wanted.key} has been deleted.")


class RequestWriter(Protocol):
    def request(self, session: Session, wanted: WantedReply) -> Request:
        """Builds the request for a reply.

        Raises GoneError if its problem, or the sample to repair, is gone.
        """


class BenchmarkPrompter:
    """Builds requests from each benchmark's prompt templates."""

    def __init__(self, settings: Generation) -> None:
        self._settings = settings
        self._supplements: dict[str, list[Supplement]] = {}

    def request(self, session: Session, wanted: WantedReply) -> Request:
        if wanted.repairs:
            return self._repair(session, wanted, wanted.repairs)
        problem = problems.get(session, wanted.problem_id)
        if problem is None or problem.key != wanted.key:
            raise GoneError(wanted)
        rendered = self._task(session, wanted.benchmark, problem, chat=self._settings.style == "chat")
        blank = wanted.blank(problem.prompt)
        if problem.suite and problem.suite.project:
            request = edit_requests.first(self._settings, rendered, problem.suite.project, blank)
        else:
            request = Request.of(self._settings, rendered, blank)
        if not (digest := registry.get(wanted.benchmark).question_digest(problem)):
            return request
        return replace(request, provenance=request.provenance.model_copy(update={"question_digest": digest}))

    def _repair(self, session: Session, wanted: WantedReply, sample_id: int) -> Request:
        with through(session, wanted.scorer) as view:
            failed = cases.by_id(view, [sample_id]).get(sample_id)
        if failed is None:
            raise GoneError(wanted)
        reply = failed.reply
        problem = failed.problem or Problem(
            group=reply.group, language=reply.fixed_language, key=reply.key, prompt=reply.prompt
        )
        task = self._task(session, wanted.benchmark, problem, chat=True)
        blank = replace(wanted.blank(reply.prompt or problem.prompt), suite=reply.suite)
        if (suite := reply.suite or problem.suite) and suite.project:
            failure_report = _failed_tests(failed) or _diagnostics(failed)
            return edit_requests.repair(self._settings, task, suite.project, blank, failed, failure_report)
        return Request.of(self._settings, repair(self._settings, task, failed), blank)

    def _task(self, session: Session, benchmark: str, problem: Problem, *, chat: bool) -> Rendered:
        if benchmark not in self._supplements:
            self._supplements[benchmark] = supplements.of_benchmark(session, benchmark)
        common = {"question": problem.prompt, "language": names.title(problem.language), "chat": chat}
        prompt = registry.get(benchmark).prompt(problem, self._supplements[benchmark])
        if problem.suite and problem.suite.suffix is not None and not prompt.wording:
            return template_files.render("infill", self._settings, {**common, "suffix": problem.suite.suffix})
        rendered = template_files.render(prompt.template, self._settings, {**common, **prompt.variables})
        return replace(rendered, system=rendered.system or prompt.system, wording=prompt.wording)


def repair(settings: Generation, task: Rendered, failed: Case) -> Rendered:
    """Returns the prompt that sends a failure back, with its task and its diagnostics."""
    variables = {
        "task": task.text,
        "reply": answer_of(failed.reply.text),
        "diagnostics": _diagnostics(failed),
        "status": failed.sample.status,
        "chat": settings.style == "chat",
    }
    return template_files.render("repair", settings, variables)


def _failed_tests(case: Case) -> str:
    """Returns what a framework has said of each test that failed, or nothing if it has named none."""
    tests = [test for test in case.evidence.tests if test.name and not test.is_skipped]
    reports = [f"{test.name}\n{test.message}".strip() for test in tests if test.status in FAILED]
    if not reports:
        return ""
    heading = f"{len(reports)} of {len(tests)} tests failed."
    return "\n\n".join([heading, *reports])[:_TEST_OUTPUT_CHARACTERS]


def _diagnostics(case: Case) -> str:
    """Returns what a model is told about its failure.

    If the task is to name a value or a letter, the grader's message is withheld, as it gives the answer away.
    """
    if case.attempt is None or case.attempt.status not in FAILED:
        # Only an override says that it failed. Its reason is the user's own note, and is sent nowhere.
        return "The reply was judged to be wrong."
    if case.sample.status == Status.WRONG_ANSWER and case.attempt.answer:
        return "The answer is wrong."
    if case.attempt.graded_by == GradedBy.JUDGE:
        return reasons_in(case.attempt.message)[:_DIAGNOSTIC_CHARACTERS]
    return case.attempt.message[:_DIAGNOSTIC_CHARACTERS]
