"""Holds the base class of the built-in benchmarks whose datasets are tables of rows.

Each of them has a benchmark file beside its module.
"""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from graders.benchmarks import samples
from graders.benchmarks.benchmark import Benchmark
from graders.benchmarks.declaration import BenchmarkSpec
from graders.benchmarks.reader_types import Claim, Fit, ImportContext, ImportOptions, ProblemFile, ReplyFile
from graders.benchmarks.samples import Samples
from graders.files import nested
from graders.files.columns import FURTHER_TESTS
from graders.files.entries import Entry, entries
from graders.files.errors import BadFileError
from graders.files.inputs import InputFile
from graders.files.names import model_of
from graders.files.spool import Spool
from graders.model.graded_by import GradedBy
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.suite import Suite
from toolchains.blob import Blob

_LIKE_CODE = re.compile(r"```|\breturn\b|\bdef |\bprint\(|[;{]\n")


class Published(BenchmarkSpec):
    """A benchmark file that also says how the publisher's files are recognised."""

    known_by: list[str]
    """The columns that every row of the dataset has."""
    ids: str = ""
    """A pattern for the dataset's ids.

    It is set if replies without their problems can be recognised by them.
    """
    other_ids: list[str] = []  # noqa: RUF012 - pydantic copies it
    """Other names that the column of ids may have."""
    unread: list[str] = []  # noqa: RUF012
    """The dataset's further columns of code or tests, about which the import need not warn."""
    allows_empty_prompt: bool = False
    in_file_names: str = ""
    """A pattern for what the publisher's harness adds to a model's name."""
    language_in_names: str = ""
    """A pattern for the part of a model's name that only says the language."""
    library_set: dict[str, str] = {}  # noqa: RUF012


@dataclass(frozen=True)
class FileRow(Entry):
    """An entry together with its file, and the spool for that file's large tests."""

    file: InputFile
    spool: Spool


class Placing(NamedTuple):
    """The group, model and language that hold for all the replies of a file."""

    group: str = ""
    """The group, or an empty string if each reply's id says it."""
    variant: str = ""
    notes: Sequence[str] = ()
    model: str = ""
    """The model, if the harness's folder layout names it."""
    language: str = ""
    """The language, if the rows name none."""
    key: Callable[[FileRow], str] | None = None
    """A function that finds the id of a reply's problem. It is set if the row's own id cannot be trusted."""


class RowBenchmark(Benchmark):
    """A benchmark that recognises and reads files as its benchmark file says.

    Subclasses override the rest.
    """

    can_check = True
    can_generate = True
    benchmark_file = "benchmark.toml"

    def __init__(self) -> None:
        file = Path(inspect.getfile(type(self))).with_name(self.benchmark_file)
        self.declared = Published.parse(file.read_text(encoding="utf-8"))
        self.name, self.library_set = self.declared.name, self.declared.library_set or self.library_set
        self.columns = self.declared.columns
        self._paths = [path for paths in self.columns.paths().values() for path in paths]
        self._own = {*self.declared.known_by, *self.declared.unread, *self._paths}

    def recognise(self, file: InputFile, options: ImportOptions) -> Claim | None:
        if self.has_rows(file):
            return Claim(Fit.SURE, self.marks(file), holds_problems=not self.reply_column(file, options))
        fit = self.reply_column(file, options) and self.fit_without_rows(file, options)
        return Claim(fit) if fit else None

    def has_rows(self, file: InputFile) -> bool:
        """Says whether a file holds the dataset's rows, with or without replies."""
        return file.has(*self.declared.known_by) and (not self.declared.ids or self.has_ids(file))

    def marks(self, file: InputFile) -> set[str]:
        return set(filter(file.has, self._own))

    def fit_without_rows(self, file: InputFile, options: ImportOptions) -> Fit | None:
        """Says how well a file of bare replies fits.

        Replies that bring other tests belong to another dataset, whatever their ids look like.
        """
        is_ours = self.has_ids(file) and not samples.has_tests(file, other_than=self.declared.unread)
        return Fit.SURE if is_ours else None

    def has_ids(self, file: InputFile) -> bool:
        pattern, keys = self.declared.ids, chain(results_in(file), samples.ids(file, self.id_column(file)))
        return bool(pattern) and any(re.fullmatch(pattern, key) for key in keys)

    def id_column(self, file: InputFile) -> str:
        usual = self.columns.id or ""
        return next(filter(file.has, (usual, *self.declared.other_ids)), usual)

    def reply_column(self, file: InputFile, options: ImportOptions | None) -> str:
        return "solution" if results_in(file) else samples.reply_column(file, options)

    def read_problems(self, file: InputFile) -> ProblemFile:
        rows = self.rows(file, file.stream())
        problems = [self.problem(row, group) for row in rows for group in self.groups(row)]
        notes = self.unread_columns(file)
        if flawed := [problem for problem in problems if problem.flaw]:
            notes.append(
                f"flawed problems: {len(flawed):,}, first id {flawed[0].key}, since {flawed[0].flaw}"
            )
        return ProblemFile(problems, notes)

    def unread_columns(self, file: InputFile) -> list[str]:
        """Returns a warning for each column of code that is not the dataset's own."""
        read = self._own | FURTHER_TESTS
        cells = (
            (name, value) for row in file.known_by[:20] for name, value in row.items() if name not in read
        )
        with_code = {
            name for name, value in cells if isinstance(value, str | list) and _LIKE_CODE.search(str(value))
        }
        return [
            f"its column `{name}` is not read. For replies, add --benchmark {self.name} --reply-column {name}"
            for name in sorted(with_code)
        ]

    def read_replies(self, file: InputFile, context: ImportContext) -> list[ReplyFile] | None:
        has_rows = self.has_rows(file)
        usual = samples.column_to_read(file, context.options, self.name, has_problems=has_rows)
        column = usual or self.reply_column(file, context.options)
        if (placing := self.placing(file, context)) is None:
            return None
        collected = Samples(file, is_named_by_path=bool(placing.model))
        for row in self.rows(file, self.reply_rows(file)):
            group = placing.group or self.groups(row)[0]
            if has_rows:
                self.add_problem(collected, row, group)
            language, key = placing.language or self.language_of(row), (placing.key or self.key)(row)
            self.add_replies(collected, row, column, group=group, fixed_language=language, key=key)
        model = placing.model or model_of(file.location, self.declared.in_file_names)
        joint = re.sub(self.declared.language_in_names, "", model)
        return collected.files(model, placing.variant, placing.notes, joint if joint != model else "")

    def placing(self, file: InputFile, context: ImportContext) -> Placing | None:
        """Returns what holds for all of a file's replies, or None if they are another benchmark's."""
        return Placing()

    def reply_rows(self, file: InputFile) -> Iterable[Any]:
        """Returns the replies as rows, also where the publisher's harness lays them out otherwise."""
        if not (by_id := results_in(file)):
            return file.stream()
        if not all(isinstance(rows, list) for rows in by_id.values()):
            raise BadFileError(
                "its results are no lists, as EvalPlus 0.1 wrote them. Import the samples instead"
            )
        return chain.from_iterable(by_id.values())

    def add_problem(self, collected: Samples, row: FileRow, group: str) -> None:
        collected.add_problem(row, self.problem(row, group))

    def add_replies(self, collected: Samples, row: FileRow, column: str, **place: Any) -> None:
        collected.add(row, row.replies(column), samples.published(row), **place)

    def rows(self, file: InputFile, records: Iterable[Any]) -> Iterator[FileRow]:
        spool, dotted = Spool(), [path for path in self._paths if "." in path]
        for entry in entries(records):
            yield FileRow(entry.position, nested.with_paths(entry.fields, dotted), file, spool)

    def key(self, row: FileRow) -> str:
        return row.key(self.id_column(row.file))

    def groups(self, row: FileRow) -> Sequence[str]:
        """Returns the groups in which a row is a problem.

        By default that is the word with which its id begins.
        """
        return [self.key(row).partition("/")[0]]

    def language_of(self, row: FileRow) -> str:
        return self.declared.language

    def problem(self, row: FileRow, group: str) -> Problem:
        read_prompt = row.required_text if self.declared.allows_empty_prompt else row.nonblank_text
        return Problem(
            group=group,
            language=self.language_of(row),
            key=self.key(row),
            level=row.text(self.columns.level or ""),
            prompt=read_prompt(self.columns.prompt or ""),
            reference=row.text(self.columns.reference or ""),
            suite=self.suite(row),
        )

    def suite(self, row: FileRow) -> Suite | None:
        columns = self.columns
        if not columns.tests:
            return None
        if not (tests := "\n".join(row.lines(columns.tests[0]))).strip():
            raise row.error(f"its '{columns.tests[0]}' is empty, and so would pass anything")
        code = "\n".join([*row.lines(columns.test_setup or ""), tests])
        return Suite(
            Blob(samples.with_further_tests(code, row, self._own)),
            entry_point=row.key(columns.entry_point) if columns.entry_point else "",
            suffix=row.required_text(columns.suffix) if columns.suffix else None,
        )

    def graded_by(self, reply: Reply, problem: Problem | None, language: str) -> GradedBy:
        return GradedBy.TESTS

    def level_name(self, group: str, level: str) -> str | None:
        return level or None


def results_in(file: InputFile) -> dict[str, Any]:
    """Returns the results by id, if the file has the layout of EvalPlus's or BigCodeBench's results."""
    return by_id if isinstance(by_id := file.document.get("eval"), dict) else {}


def tests_of(asked: Problem | Reply | None) -> str:
    return asked.suite.code.read() if asked and asked.suite and asked.suite.code else ""
