"""CRUXEval: predicting the input or the output of a short Python function."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from graders.benchmarks import predictions, samples
from graders.benchmarks.benchmark import GradingContext, Section
from graders.benchmarks.cruxeval import grading
from graders.benchmarks.cruxeval.grading import INPUT, OUTPUT, TASKS, ExpectedCall
from graders.benchmarks.reader_types import Fit, ImportContext, ImportOptions
from graders.benchmarks.rows import FileRow, Placing, RowBenchmark
from graders.benchmarks.samples import Samples
from graders.files.entries import CHAT_FIELDS, Cells, Entry, entries
from graders.files.errors import BadFileError
from graders.files.inputs import InputFile
from graders.files.logs import HarnessLog
from graders.model.newer_code import NewerCode
from graders.model.problem import Problem, Supplement
from graders.model.prompt import Prompt
from graders.model.reply import Reply
from graders.model.verdict import Checking, Grading, Verdict


class Cruxeval(RowBenchmark):
    newer_code = NewerCode.FAILS  # a reply is a value, to be put into the dataset's own program

    def fit_without_rows(self, file: InputFile, options: ImportOptions) -> Fit | None:
        is_meant = options.benchmark or file.mentions("cruxeval")
        return Fit.SURE if self._is_by_id(file) or (is_meant and self.has_ids(file)) else None

    def reply_column(self, file: InputFile, options: ImportOptions | None) -> str:
        return "generations" if self._is_by_id(file) else super().reply_column(file, options)

    def _is_by_id(self, file: InputFile) -> bool:
        """Says whether a file holds the harness's generations by problem id, with or without scores."""
        return "raw_generations" in file.document or self._are_answers(file.document)

    def _are_answers(self, by_id: Any) -> bool:
        are_lists = isinstance(by_id, dict) and all(
            isinstance(answers, list | str) for answers in by_id.values()
        )
        return are_lists and any(re.fullmatch(self.declared.ids, key) for key in by_id)

    def reply_rows(self, file: InputFile) -> Iterable[Any]:
        if not self._is_by_id(file):
            return file.stream()
        by_id = file.document.get("raw_generations", file.document)
        scored = file.document.get("raw_scored_generations") or {}
        if not (self._are_answers(by_id) and isinstance(scored, dict)):
            raise BadFileError("its generations must be an object with a list of answers for each id")
        return ({"id": key, "generations": texts, "scored": scored.get(key)} for key, texts in by_id.items())

    def placing(self, file: InputFile, context: ImportContext) -> Placing:
        column, rows = self.reply_column(file, context.options), entries(self.reply_rows(file))
        task = _task(file, context.options, (text for row in rows for text in _answers(row, column)))
        return Placing(task, "raw" if file.location.stem.endswith("_raw") else "")

    def add_replies(self, collected: Samples, row: FileRow, column: str, **place: Any) -> None:
        texts = _answers(row, column)
        if isinstance(row.fields, Cells) and re.match(r"""\[['"].*['"], ['"]""", texts[0]):
            row.file.note("a cell that spells a list is one answer. Give several answers a row each")
        scored = _aligned(row.fields.get("scored"), texts, place["group"])
        collected.add(row, texts, scored or samples.published(row), **place)

    def groups(self, row: FileRow) -> Sequence[str]:
        return TASKS

    def problem(self, row: FileRow, group: str) -> Problem:
        example = ExpectedCall(call=f"f({row.required_text('input')})", output=row.nonblank_text("output"))
        reference = example.call if group == INPUT else example.output
        return replace(super().problem(row, group), reference=reference, details=example.stored())

    def grade(self, reply: Reply, problem: Problem | None, context: GradingContext) -> Grading | Verdict:
        assert problem
        return grading.grade(reply.text, problem, context.seconds)

    def check(self, problem: Problem, seconds: float | None) -> Checking:
        example = ExpectedCall.of(problem.details)
        return predictions.check(problem.prompt, example.call, example.output, seconds)

    def prompt(self, problem: Problem, supplements: Sequence[Supplement]) -> Prompt:
        return Prompt(self.name, {"task": problem.group, "assertion": _asked(problem)})

    def sections(self, problem: Problem) -> Sequence[Section]:
        return [Section("Asked", _asked(problem))]


def _asked(problem: Problem) -> str:
    example = ExpectedCall.of(problem.details)
    is_input = problem.group == INPUT
    return f"assert f(??) == {example.output}" if is_input else f"assert {example.call} == ??"


def _answers(entry: Entry, column: str) -> list[str]:
    if column in CHAT_FIELDS:
        return entry.replies(column)
    given = entry.require(column)
    return [
        entry.as_text(answer, column)
        for answer in ((given or [None]) if isinstance(given, list) else [given])
    ]


def _aligned(scored: Any, texts: list[str], task: str) -> list[Any] | None:
    """Returns a verdict for each answer. CRUXEval's list lacks those that break its rule on calling `f`."""
    if not isinstance(scored, list) or len(scored) == len(texts):
        return scored if isinstance(scored, list) else None
    were_run, remaining = [("f(" in text) == (task == INPUT) for text in texts], iter(scored)
    return [was_run and next(remaining) for was_run in were_run] if sum(were_run) == len(scored) else None


def _task(file: InputFile, options: ImportOptions, answers: Iterator[str]) -> str:
    """Decides the task by the user's option, or else the nearest name in the path, or else the answers.

    Answers that are calls mean the input task, even in a folder named `output`.
    """
    if chosen := options.group_among(TASKS, "CRUXEval"):
        return chosen
    names = [
        file.task if isinstance(file, HarnessLog) else "",
        file.location.stem,
        *file.location.folders[:2],
    ]
    named_tasks = [word for name in names for word in re.split("[^a-z]+", name.lower()) if word in TASKS]
    calls = assertions = total = 0
    for answer in answers:
        total += 1
        assertions += "assert " in answer
        calls += answer.lstrip().startswith("f(") and "==" not in answer
    if named_tasks[:1] == [INPUT] or calls * 2 > total:
        return INPUT
    if not named_tasks and assertions * 2 > total:
        raise BadFileError("does it predict inputs or outputs? Say it with --group input or --group output")
    return OUTPUT
