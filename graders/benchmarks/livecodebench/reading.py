"""Reads LiveCodeBench's datasets, and the files of replies and verdicts that its runner writes."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from graders.benchmarks import samples
from graders.benchmarks.livecodebench import errata, private_tests
from graders.benchmarks.reader_types import Claim, Fit, ImportContext, ImportOptions, ProblemFile, ReplyFile
from graders.benchmarks.rows import FileRow, RowBenchmark
from graders.benchmarks.samples import Samples
from graders.files import imported_rows
from graders.files.entries import Entry, Numbering, entries
from graders.files.errors import BadFileError
from graders.files.inputs import InputFile
from graders.files.spool import Replies, Spool
from graders.files.suites import SuiteBuilder
from graders.model.details import Details
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.score import PRIVATE, PUBLIC
from graders.model.suite import Part
from graders.model.text import counted


class Scenario(StrEnum):
    """The benchmark's scenarios, each of which is a group of problems."""

    GENERATION = "codegeneration"
    EXECUTION = "codeexecution"
    TEST_OUTPUT = "testoutputprediction"


class QuestionDetails(Details):
    title: str = ""
    starter_code: str = ""
    function: str = ""
    call: str = ""
    """The call whose value is to be predicted."""


class ExtractedAnswer(Details):
    answer: str = ""
    """The code or the value that the benchmark's runner took from the reply."""


_PROBLEM_FIELDS = {
    Scenario.GENERATION: ("question_id", "question_content", "public_test_cases"),
    Scenario.EXECUTION: ("id", "code", "function_name", "input", "output", "numsteps"),
    Scenario.TEST_OUTPUT: ("question_id", "test_id", "question_content", "function_name", "test"),
}
_REPLY_FIELDS = {
    Scenario.GENERATION: ("question_id", "code_list"),
    Scenario.TEST_OUTPUT: ("question_id", "test_id", "pred_list"),
    Scenario.EXECUTION: ("id", "pred_list"),
}


def _scenario(file: InputFile, fields: dict[Scenario, tuple[str, ...]]) -> Scenario | None:
    return next((scenario for scenario, names in fields.items() if file.has(*names)), None)


class LiveCodeBenchReader(RowBenchmark):
    def recognise(self, file: InputFile, options: ImportOptions) -> Claim | None:
        if scenario := _scenario(file, _REPLY_FIELDS):
            return None if options.columns else Claim(Fit.SURE, {*_REPLY_FIELDS[scenario], *self.marks(file)})
        return super().recognise(file, options)

    def has_rows(self, file: InputFile) -> bool:
        return _scenario(file, _PROBLEM_FIELDS) is not None

    def groups(self, row: FileRow) -> Sequence[Scenario]:
        return [scenario for scenario, names in _PROBLEM_FIELDS.items() if row.file.has(*names)][:1]

    def key(self, row: FileRow) -> str:
        return _key(row, self.groups(row)[0])

    def problem(self, row: FileRow, group: str) -> Problem:
        if group == Scenario.EXECUTION:
            row = replace(row, fields=row.fields | {"question_content": row.nonblank_text("code")})
        problem, platform = super().problem(row, group), row.text("platform").strip().lower()
        problem = replace(problem, level=problem.level.strip().lower(), platform=platform, date=_date(row))
        if group == Scenario.GENERATION:
            return _with_tests(row, problem, row.spool)
        return (_with_execution if group == Scenario.EXECUTION else _with_test_output)(row, problem)

    def read_problems(self, file: InputFile) -> ProblemFile:
        """Reads the problems. The published errata are no news to the user, and so get no warning."""
        problems = super().read_problems(file).records
        lacking = sum(len(problem.suite.parts) == 1 for problem in problems if problem.suite)
        note = (
            f"no private tests for {counted(lacking, 'problem')}: a pass there is on the public tests alone"
        )
        return ProblemFile(problems, [*self.unread_columns(file), *([note] if lacking else [])])

    def read_replies(self, file: InputFile, context: ImportContext) -> list[ReplyFile] | None:
        scenario = _scenario(file, _REPLY_FIELDS)
        return [_runners_replies(file, scenario)] if scenario else super().read_replies(file, context)

    def add_replies(self, collected: Samples, row: FileRow, column: str, **place: Any) -> None:
        texts = (row.replies if place["group"] == Scenario.GENERATION else row.texts)(column)
        collected.add(row, texts, samples.published(row), **place)


def _key(entry: Entry, scenario: Scenario) -> str:
    if scenario is Scenario.TEST_OUTPUT:
        return f"{entry.key('question_id')}/{entry.key('test_id')}"
    return entry.key("id" if scenario is Scenario.EXECUTION else "question_id")


def _date(entry: Entry) -> str:
    value = entry.fields.get("contest_date")
    try:
        if isinstance(value, int | float):  # pandas writes milliseconds
            return datetime.fromtimestamp(value / 1000, UTC).date().isoformat()
        return datetime.fromisoformat(entry.text("contest_date")).date().isoformat() if value else ""
    except (ValueError, OverflowError, OSError) as error:
        raise entry.error("'contest_date' must be a date, such as 2024-08-31") from error


def _with_tests(entry: Entry, problem: Problem, spool: Spool) -> Problem:
    metadata = entry.data("metadata")
    function = entry.as_text(metadata.get("func_name") if isinstance(metadata, dict) else None, "func_name")
    starter = entry.text("starter_code")
    function = function or "".join(re.findall(r"(?m)^    def (\w+)", starter)[-1:])
    builder, parts = SuiteBuilder(entry, spool, function), []
    for part in (PUBLIC, PRIVATE):
        before, tests = builder.count, entry.fields.pop(f"{part}_test_cases", None) or []
        try:
            builder.add_each(private_tests.unpacked(tests) if isinstance(tests, str) else tests)
        except (ValueError, TypeError, RecursionError, BadFileError) as error:
            complaint = str(error).removeprefix(str(entry.error("")))
            raise entry.error(f"its {part} tests cannot be read: {complaint}") from error
        parts += [Part(part, builder.count - before)] if part == PUBLIC or builder.count > before else []
    if (suite := builder.suite()) is None:
        raise entry.error("it has no tests, and so would pass anything")
    title = entry.text("question_title")
    return replace(
        problem,
        suite=replace(suite, parts=tuple(parts)),
        details=QuestionDetails(title=title, starter_code=starter).stored(),
        flaw=errata.flaw(problem.key, title),
    )


def _with_execution(entry: Entry, problem: Problem) -> Problem:
    question = QuestionDetails(function=entry.key("function_name"), call=entry.nonblank_text("input"))
    return replace(problem, reference=entry.nonblank_text("output"), details=question.stored())


def _with_test_output(entry: Entry, problem: Problem) -> Problem:
    tests, function = entry.data("test"), entry.key("function_name")
    try:
        (test,) = tests
        arguments = ", ".join(repr(json.loads(line)) for line in test["input"].strip().split("\n"))
        expected = repr(json.loads(test["output"]))
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise entry.error(
            "its 'test' must be a list of one {input, output}, whose values are JSON"
        ) from error
    question = QuestionDetails(
        title=entry.text("question_title"),
        starter_code=entry.text("starter_code"),
        function=function,
        call=f"{function}({arguments})",
    )
    return replace(problem, reference=expected, details=question.stored())


def _runners_replies(file: InputFile, scenario: Scenario) -> ReplyFile:
    numbering, spool = Numbering(), Spool()
    replies = Replies(spool)
    for entry in entries(file.stream()):
        key, answers = _key(entry, scenario), _listed(entry, _REPLY_FIELDS[scenario][-1], None)
        texts, verdicts = (_listed(entry, name, len(answers)) for name in ("output_list", "graded_list"))
        read = ("output_list", *_REPLY_FIELDS[scenario][-1:], "question_content", "starter_code")
        rows = imported_rows.of_rollouts(entry, spool, len(answers), "", read)
        for given, text, verdict, row in zip(answers, texts, verdicts, rows, strict=True):
            answer = entry.as_text(given, _REPLY_FIELDS[scenario][-1])
            if verdict not in (True, False, None):
                raise entry.error("'graded_list' must hold true and false")
            reply = Reply(
                group=scenario,
                fixed_language="python",
                key=key,
                n=numbering.next(entry, key),
                position=entry.position,
                text=entry.as_text(text, "output_list") or answer,
                details=ExtractedAnswer(answer=answer).stored(),
                published=None if verdict is None else bool(verdict),
                row=row,
            )
            replies.append(reply)
    location = file.location
    is_named_by_runner = re.match(
        r"(?i)(?:Scenario\.)?(?:code(?:gen|exec)|selfrepair|testoutput)", location.stem
    )
    model = next(iter(location.folders), location.stem) if is_named_by_runner else location.stem
    is_repair = file.has("original_code_list") or "selfrepair" in location.stem.lower()
    return ReplyFile(model, "R1" if is_repair else "", replies, numbering.notes)


def _listed(entry: Entry, name: str, length: int | None) -> list[Any]:
    """Returns a list with an item for each reply. Where the length is known, it may be absent."""
    value = entry.data(name)
    if value is None and length is not None:
        return [None] * length
    if not isinstance(value, list) or length not in (None, len(value)):
        raise entry.error(f"'{name}' must be a list, with an item for each reply")
    return value
