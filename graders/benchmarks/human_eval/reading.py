"""Reads the problem files and sample files of human-eval and EvalPlus."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from graders.benchmarks import samples
from graders.benchmarks.human_eval import arguments, vetting
from graders.benchmarks.reader_types import Claim, Fit, ImportContext, ImportOptions, ProblemFile
from graders.benchmarks.rows import FileRow, Placing, RowBenchmark, tests_of
from graders.benchmarks.samples import Samples
from graders.files.columns import FURTHER_TESTS
from graders.files.entries import Entry, entries
from graders.files.inputs import InputFile
from graders.languages import names
from graders.model.details import Details
from graders.model.problem import Problem
from graders.model.suite import CallTest, Part, Suite
from toolchains.blob import Blob
from toolchains.languages.python.python_harness import values

BASE, PLUS = "base", "plus"
_MBPP_WITH_TEST = ("task_id", "prompt", "code", "test_imports", "test_list", "test")
"""The fields of MBPP+'s `OriginFmt` file."""
_USUAL = ("solution", "completion")


class FunctionDetails(Details):
    """The function that a problem asks for."""

    entry_point: str
    file_md5: str = ""
    """The digest by which EvalPlus's results name their dataset."""


class ReplyDetails(Details):
    whole: bool = False
    """Whether the reply is a whole program, and not a continuation of the prompt."""


class HumanEvalReader(RowBenchmark):
    """Reads files in HumanEval's format. Other datasets borrow that format, so any ids are accepted."""

    def has_rows(self, file: InputFile) -> bool:
        """Says whether a file holds the dataset's rows.

        A file that also has replies, and ids of another form, is a plain table instead.
        """
        if not self._has_columns(file):
            return False
        has_ids = file.has(*_MBPP_WITH_TEST) or all("/" in key for key in samples.ids(file))
        return has_ids or not samples.reply_column(file)

    def _has_columns(self, file: InputFile) -> bool:
        """Says whether a file has HumanEval's columns.

        McEval's rows have the same columns. Their ids begin with a language, and make them a table.
        """
        has_tests = any(file.has(*self.declared.known_by, column) for column in ("test", "base_input"))
        if file.has("suffix") or not (has_tests or file.has(*_MBPP_WITH_TEST)):
            return False
        return not any(map(names.of_label, set(map(_group, samples.ids(file)))))

    def recognise(self, file: InputFile, options: ImportOptions) -> Claim | None:
        claim, is_meant = super().recognise(file, options), _is_meant(file, options)
        if claim and self.has_rows(file) and not (is_meant or file.has(*_MBPP_WITH_TEST)):
            claim = claim._replace(fit=Fit.POSSIBLE)
        if claim is None or claim.holds_problems:
            return claim
        is_python = not file.has("language") or (is_meant and samples.is_in_python(file))
        is_table = options.columns.keys() - {"reply"} or file.count("tests", "suffix") or not is_python
        return None if is_table else claim

    def fit_without_rows(self, file: InputFile, options: ImportOptions) -> Fit | None:
        column, is_meant = self.reply_column(file, options), _is_meant(file, options)
        if file.count(*FURTHER_TESTS - {"assertion"}) or (
            file.has("test") and not (is_meant and column in _USUAL)
        ):
            return None  # such a file carries its own problems
        if _are_results(file) or (is_meant and file.has("task_id", column)):
            return Fit.SURE
        is_usual = column in _USUAL and file.has("task_id", column)
        return Fit.FALLBACK if is_usual and not (file.is_spreadsheet or self._has_columns(file)) else None

    def read_problems(self, file: InputFile) -> ProblemFile:
        content = super().read_problems(file)
        digest = {"file_md5": hashlib.md5(file.data, usedforsecurity=False).hexdigest()}
        problems = [
            problem if tests_of(problem) else replace(problem, details={**problem.details, **digest})
            for problem in content.records
        ]
        return replace(content, records=problems)

    def key(self, row: FileRow) -> str:
        key = super().key(row)
        return f"Mbpp/{key.removeprefix('Mbpp/')}" if _is_of_mbpp(row) else key

    def groups(self, row: FileRow) -> Sequence[str]:
        return [_group(self.key(row))]

    def problem(self, row: FileRow, group: str) -> Problem:
        row = _as_human_eval(row) if _is_of_mbpp(row) else row
        details = FunctionDetails(entry_point=row.key("entry_point")).stored()
        return replace(super().problem(row, group), details=details)

    def suite(self, row: FileRow) -> Suite | None:
        if row.fields.get("base_input") not in (None, ""):
            row.nonblank_text("canonical_solution")  # it gives the expected values
            return _inputs(row, self.key(row))
        if row.text("test").strip() and (flaw := vetting.flaw(row.text("test"))):
            raise row.error(flaw)
        return super().suite(row)

    def placing(self, file: InputFile, context: ImportContext) -> Placing:
        stem = re.sub(r"[._]?eval_results$", "", file.location.stem)
        model = (
            next(iter(file.location.folders), "") if stem.lower() in ("", "samples", "completions") else stem
        )
        if file.has("test") and not (self.has_rows(file) or context.options.benchmark):
            _require_imported_tests(file, context)
        return Placing(model=model)

    def add_replies(self, collected: Samples, row: FileRow, column: str, **place: Any) -> None:
        is_whole = column == "solution" and row.fields.get("solution") is not None
        if column == "solution" and not is_whole and row.file.has("completion"):
            column = "completion"
        details = ReplyDetails(whole=True).stored() if is_whole else {}
        collected.add(row, row.replies(column), samples.published(row), details=details, **place)


def _group(task_id: str) -> str:
    return task_id.rpartition("/")[0] or "human-eval"


def _is_meant(file: InputFile, options: ImportOptions) -> bool:
    return bool(options.benchmark) or all(_group(key) in ("HumanEval", "Mbpp") for key in samples.ids(file))


def _is_of_mbpp(row: FileRow) -> bool:
    return row.file.has(*_MBPP_WITH_TEST) and not row.file.has("entry_point")


def _are_results(file: InputFile) -> bool:
    """Says whether a file holds EvalPlus's results. BigCodeBench's look the same, but have no `hash`."""
    return {"date", "hash", "eval"} <= file.document.keys()


def _as_human_eval(row: FileRow) -> FileRow:
    """Converts one of MBPP's rows to HumanEval's columns, with the prompt that MBPP+ gives it."""
    example, code = "".join(row.lines("test_list")[:1]), row.nonblank_text("code")
    named = [name for name in re.findall(r"(?m)^def (\w+)", code) if re.search(rf"\b{name} ?\(", example)]
    fields = {
        "task_id": row.key("task_id"),
        "prompt": f'"""\n{row.text("prompt")}\n{example}\n"""\n',
        "canonical_solution": code,
        "entry_point": named[-1] if named else None,
        "test": "\n".join([*(row.lines("test_imports") or [""]), row.text("test")]),
    }
    return replace(row, fields=fields)


def _inputs(entry: Entry, key: str) -> Suite:
    restored, tests, parts = arguments.restorer(key), list[CallTest](), []
    for part in (BASE, PLUS):
        inputs = entry.data(f"{part}_input") or []
        if not (isinstance(inputs, list) and all(isinstance(given, list) for given in inputs)):
            raise entry.error(f"'{part}_input' must be a list of lists of arguments")
        try:
            tests += (CallTest(Blob(values.encode(restored(given)))) for given in inputs)
        except (TypeError, ValueError, AttributeError) as error:
            raise entry.error(f"'{part}_input' does not have the types of {key}'s arguments") from error
        parts.append(Part(part, len(inputs)))
    tolerance = entry.fields.get("atol") or 0
    if not tests or not isinstance(tolerance, int | float):
        raise entry.error(
            "'atol' must be a number" if tests else "it has no inputs, and so would pass anything"
        )
    return Suite(
        call_tests=tuple(tests), entry_point=entry.key("entry_point"), parts=tuple(parts), tolerance=tolerance
    )


def _require_imported_tests(file: InputFile, context: ImportContext) -> None:
    """Raises if a sample's tests are not those of an imported problem.

    Samples are graded by their problems' tests, so a column of tests beside them must repeat those.
    """
    imported = {
        (problem.key, tests_of(problem).strip())
        for group in {group for _, group in context.groups}
        for problem in context.problems(group, "python")
    }
    for entry in entries(file.stream()):
        tests = entry.text("test").strip()
        if tests and (entry.key("task_id"), tests) not in imported:
            raise entry.error(
                "its `test` is not that of an imported problem. --benchmark custom grades by that column,"
                " and --benchmark human-eval by the dataset's tests"
            )
