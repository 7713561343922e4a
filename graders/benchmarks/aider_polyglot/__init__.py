"""Aider's polyglot benchmark, and any other Exercism exercises.

A reply edits stub files, which are then tested with the language's test framework.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from graders.benchmarks.aider_polyglot import exercises, runs, tables
from graders.benchmarks.aider_polyglot.exercises import Exercise
from graders.benchmarks.aider_polyglot.replaying import replay
from graders.benchmarks.aider_polyglot.runs import Replayed
from graders.benchmarks.benchmark import Benchmark, GradingContext
from graders.benchmarks.reader_types import Claim, Fit, ImportContext, ImportOptions, ProblemFile, ReadReplies
from graders.files.bundles import BundleKind
from graders.files.inputs import InputFile
from graders.judges import libraries, projects, suites
from graders.judges.readings import BAD_EDIT
from graders.judges.references import unless_flawed
from graders.model.problem import Problem, Supplement
from graders.model.prompt import Prompt
from graders.model.reply import Reply
from graders.model.status import Blame, Status
from graders.model.suite import Project
from graders.model.text import one_line
from graders.model.tries import TryDetails
from graders.model.unchecked import UncheckedError
from graders.model.verdict import Checking, Grading
from toolchains import languages


class AiderPolyglot(Benchmark):
    name = "aider-polyglot"
    can_check = True
    can_generate = True
    counts_tries = True

    def recognise(self, file: InputFile, options: ImportOptions) -> Claim | None:
        has_exercises = _holds(file, BundleKind.EXERCISE)
        if has_exercises or _holds(file, BundleKind.RESULT):
            return Claim(Fit.SURE, ["a folder", "its layout"], holds_problems=has_exercises)
        return tables.recognise(file, options)

    def read_problems(self, file: InputFile) -> ProblemFile:
        return exercises.read_problems(file.location.bundles)

    def read_replies(self, file: InputFile, context: ImportContext) -> ReadReplies:
        if _holds(file, BundleKind.RESULT):
            return runs.read_run(file.location)
        return tables.read_replies(file, context, self.name)

    def grade(self, reply: Reply, problem: Problem | None, context: GradingContext) -> Grading:
        assert problem and problem.suite
        details, language, suite = Replayed.of(reply.details), problem.language, problem.suite
        if details.is_replayed:
            verdict = yield from replay(reply.text, details, language, suite, context.seconds)
        else:
            verdict = yield from suites.grade_reply(
                reply.text, language, suite, context.seconds, earlier=details.earlier
            )
        is_malformed = details.had_malformed if details.is_replayed else verdict.cause == BAD_EDIT
        verdict = replace(verdict, details=TryDetails(is_malformed=is_malformed).stored())
        references = [problem.reference] if problem.reference else []
        # The reference runs without the user's time limit. That limit is meant for replies, and a short one
        # must not make the problem look flawed.
        return (yield from unless_flawed(verdict, references, lambda _: run_reference(problem)))

    def grade_edited(
        self, reply: Reply, problem: Problem | None, context: GradingContext, files: Mapping[str, str]
    ) -> Grading:
        assert problem and problem.suite
        changes = {path: text for path, text in files.items() if path not in _project(problem).test_files}
        return suites.grade_changes(changes, problem.language, problem.suite, context.seconds)

    def check(self, problem: Problem, seconds: float | None) -> Checking:
        """Checks an exercise.

        The reference must pass. The stub must fail, unless it is working code that is to be refactored.
        """
        if not problem.reference:
            raise UncheckedError("it has no reference")
        verdict = yield from run_reference(problem, seconds)
        if lacking := ", ".join(library.name for library in verdict.missing):
            raise UncheckedError(f"its reference or its tests need {lacking}, which is not installed")
        if verdict.cause and verdict.cause.blame in (Blame.MACHINE, Blame.DEPENDENCY):
            reason = one_line(verdict.summary or verdict.message, 200)
            raise UncheckedError(f"its reference cannot be run here ({verdict.cause.text}). {reason}")
        if verdict.cause:
            return f"its reference fails here ({verdict.cause.text})"
        if Exercise.of(problem.details).is_refactoring:
            return ""
        stub = yield from run_stub(problem, seconds)
        return "its stub passes" if stub.status is Status.PASSED else ""

    def prompt(self, problem: Problem, supplements: Sequence[Supplement]) -> Prompt:
        return Prompt(self.name, {"stubs": _project(problem).shown})


def run_reference(problem: Problem, seconds: float | None = None) -> Grading:
    """Runs the publisher's solution. Unlike a reply, it may change the manifest."""
    project, reference = _project(problem), Exercise.of(problem.details).reference
    open_to_it = replace(project, shown=(*project.shown, *reference))
    verdict = yield from projects.run_project(
        languages.BY_NAME[problem.language], open_to_it, reference, seconds
    )
    return (yield from libraries.review(verdict, problem.suite, "", {}))


def run_stub(problem: Problem, seconds: float | None = None) -> Grading:
    return projects.run_project(languages.BY_NAME[problem.language], _project(problem), {}, seconds)


def _project(problem: Problem) -> Project:
    assert problem.suite and problem.suite.project
    return problem.suite.project


def _holds(file: InputFile, kind: BundleKind) -> bool:
    return any(bundle.kind is kind for bundle in file.location.bundles)
