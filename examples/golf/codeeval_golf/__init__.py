"""Code golf: a Python program must pass its tests, and be no longer than its problem's par."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import codeeval
from codeeval import Cause, InputFile, Problem, Reply, Status

GROUP, LANGUAGE = "course", "python"


class Hole(codeeval.Details):
    """The details that are stored with a problem. Its par is the most characters that a program may have."""

    par: int


class Strokes(codeeval.Details):
    """The details that are stored with the verdict of a program that passes its tests."""

    length: int | None = None


def scorecard(source: codeeval.ExportSource) -> Iterator[tuple[Path, list[bytes]]]:
    """Lists the length of one model's shortest working program for each hole."""
    source.require_one("model")
    shortest: dict[str, int] = {}
    for case in source.cases:
        if case.attempt and (length := Strokes.of(case.attempt.details).length):
            shortest[case.sample.key] = min(length, shortest.get(case.sample.key, length))
    card = {
        problem.key: {"par": Hole.of(problem.details).par, "length": shortest.get(problem.key)}
        for problem in source.problems()
    }
    yield source.path, [json.dumps(card, indent=2).encode()]


class Golf(codeeval.Benchmark):
    name = "golf"
    can_generate = True
    exports = (codeeval.Export("scorecard", "Each hole's par and best length", "scorecard.json", scorecard),)

    def fit_problems(self, file: InputFile) -> int:
        return file.count("hole", "par", "task", "tests") if file.has("hole", "par") else 0

    def read_problems(self, file: InputFile) -> codeeval.ProblemFile:
        return codeeval.ProblemFile([_problem(entry) for entry in codeeval.entries(file.records)])

    def fit_replies(self, file: InputFile, options: codeeval.ImportOptions) -> int:
        return 2 if file.has("hole", "program") else 0

    def read_replies(self, file: InputFile, context: codeeval.ImportContext) -> codeeval.ReplyFile:
        numbering = codeeval.Numbering()
        replies = [
            Reply(
                group=GROUP,
                fixed_language=LANGUAGE,
                key=entry.key("hole"),
                n=numbering.next(entry, entry.key("hole")),
                position=entry.position,
                text=text,
            )
            for entry in codeeval.entries(file.records)
            for text in entry.texts("program")
        ]
        return codeeval.ReplyFile(file.location.stem, "", replies, numbering.notes)

    def grade(
        self, reply: Reply, problem: Problem | None, context: codeeval.GradingContext
    ) -> codeeval.Grading:
        assert problem  # a reply without one is ungraded, and never gets here
        verdict = yield from codeeval.grade_reply(reply.text, LANGUAGE, problem.suite, context.seconds)
        if verdict.status is not Status.PASSED:
            return verdict
        length, par = len(verdict.files[0].text.strip()), Hole.of(problem.details).par
        verdict = replace(verdict, details=Strokes(length=length).stored())
        if length <= par:
            return verdict
        message = f"The program works, but it has {length} characters and the par is {par}."
        return replace(verdict, status=Status.WRONG_ANSWER, cause=Cause("over par"), message=message)

    def prompt(self, problem: Problem, supplements: Sequence[codeeval.Supplement]) -> codeeval.Prompt:
        return codeeval.Prompt("golf", {"par": Hole.of(problem.details).par})

    def metrics(self, group: str, score: codeeval.Score) -> codeeval.Metrics:
        working = sum(samples for (passed, run), samples in score.tests.items() if passed == run)
        return codeeval.Metrics([codeeval.Metric("working", "working at any length", working / score.total)])

    def sections(self, problem: Problem) -> list[codeeval.Section]:
        return [codeeval.Section("Par", f"{Hole.of(problem.details).par} characters")]


def _problem(entry: codeeval.Entry) -> Problem:
    par = str(entry.require("par"))
    if not par.isdecimal():
        raise entry.error("'par' must be a whole number")
    return Problem(
        group=GROUP,
        language=LANGUAGE,
        key=entry.key("hole"),
        prompt=entry.as_text(entry.require("task"), "task"),
        suite=codeeval.Suite(stdin_tests=entry.as_tests(entry.require("tests"))),
        details=Hole(par=int(par)).stored(),
    )
