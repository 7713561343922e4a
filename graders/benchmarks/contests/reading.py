"""Reads the rows of APPS, TACO and CodeContests, APPS's folders, and replies that have their ids."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from graders.benchmarks.contests.answering import ANSWER, QUESTION, ProblemClues, Split, chosen_split
from graders.benchmarks.declaration import Columns
from graders.benchmarks.reader_types import Claim, Fit, ImportContext, ImportOptions, ProblemFile, Remark
from graders.benchmarks.rows import FileRow, Placing, RowBenchmark
from graders.files import bundles, literals
from graders.files.bundles import Bundle, BundleKind
from graders.files.columns import FURTHER_TESTS
from graders.files.entries import Entry
from graders.files.errors import BadFileError
from graders.files.inputs import InputFile
from graders.files.suites import SuiteBuilder
from graders.model.details import Details
from graders.model.problem import Problem
from graders.model.suite import Suite
from graders.model.text import counted

_SPLITS = ("train", "valid", "test")
_REFERENCES = 3
"""The number of solutions that are kept, since any one may be in Python 2 or too slow."""
_PYTHON_3 = 3
"""The number by which CodeContests marks a solution as Python 3."""
_INTERACTIVE = re.compile(
    r"(?im)\bthis (?:is an interactive (?:problem|task)|(?:problem|task) is interactive)\b"
    r"|^-{0,5}interaction(?: protocol)?-{0,5}$"
)
_TAGS = ("cf_tags", "tags", "raw_tags")
_APPS_GENERATIONS = "all_codes"
"""The name of the file of replies that APPS's own script writes."""


class ContestDetails(Details):
    starter_code: str = ""
    further_solutions: Sequence[str] = ()
    is_unwrapped: bool = False
    """Whether each expected value has been taken out of a list of one item."""


class ContestReader(RowBenchmark):
    def recognise(self, file: InputFile, options: ImportOptions) -> Claim | None:
        if self.name == "apps" and _folders(file):
            return Claim(Fit.SURE, self.declared.known_by, holds_problems=True)
        return super().recognise(file, options)

    def fit_without_rows(self, file: InputFile, options: ImportOptions) -> Fit | None:
        """Says how well a file of bare replies fits.

        The ids are plain numbers, so something else must mark the file.
        """
        is_marked = options.benchmark or _marked_as(file) == self.name
        return Fit.SURE if is_marked and file.has(self.id_column(file)) else None

    def reply_column(self, file: InputFile, options: ImportOptions | None) -> str:
        has_code = file.has("code") and not self.has_rows(file)
        return super().reply_column(file, options) or ("code" if has_code else "")

    def key(self, row: FileRow) -> str:
        """Returns the row's id, or else its position in the file.

        The position does not serve in a later shard, which cannot know how many rows came before it.
        """
        if self.id_column(row.file) in row.fields:
            return super().key(row)
        if shard := re.search(r"-0*([1-9]\d*)-of-\d+", row.file.location.stem):
            row.file.note(
                f"its rows have no ids, and it is a later shard, so they are {shard[1]}:0 and onwards"
            )
        return f"{shard[1]}:{row.position}" if shard else str(row.position)

    def groups(self, row: FileRow) -> Sequence[str]:
        return [_named_split(row.file)]

    def problem(self, row: FileRow, group: str) -> Problem:
        builder = SuiteBuilder(row, row.spool)
        suite, flaw = _tests(row, self.columns, builder)
        first, *further = [*_solutions(row)][:_REFERENCES] or [""]
        task = ContestDetails(
            starter_code=row.text("starter_code"),
            further_solutions=further,
            is_unwrapped=builder.has_unwrapped,
        )
        problem = super().problem(row, group)
        return replace(
            problem,
            level=problem.level.lower(),
            reference=first,
            suite=suite,
            details=task.stored(),
            flaw=flaw,
        )

    def suite(self, row: FileRow) -> None:
        """Returns no tests here. `problem` reads them, since they may also give it a flaw."""

    def read_problems(self, file: InputFile) -> ProblemFile:
        if not (folders := _folders(file)):
            return super().read_problems(file)
        problems = []
        for folder, row in zip(folders, self.rows(file, map(_row_of, folders)), strict=True):
            try:
                problems.append(self.problem(row, _split_in(folder.path.parent.name) or "test"))
            except BadFileError as error:
                raise BadFileError(
                    f"{folder.path.name}: {str(error).removeprefix(str(row.error('')))}"
                ) from error
        flawed = sum(bool(problem.flaw) for problem in problems)
        return ProblemFile(problems, [f"no usable tests for {counted(flawed, 'problem')}"] if flawed else [])

    def placing(self, file: InputFile, context: ImportContext) -> Placing | None:
        """Decides which split replies answer.

        Returns None for a table with prompts of its own, whose file name only happens to contain this
        benchmark's name.
        """
        group, named = context.options.group_among(_SPLITS, self.name), _named_split(file)
        if self.has_rows(file):
            if not file.has(self.id_column(file)):
                raise BadFileError(
                    "its rows have no id. Add the column task_id, with each problem's place in the dataset"
                    " from 0, or import it with --benchmark custom"
                )
            return Placing(group)
        splits = {name: Split(context.problems(name)) for name in {name for _, name in context.groups}}
        first_rows, notes = list(map(self._asked, self.rows(file, file.known_by[:1000]))), list[str]()
        if not group:
            # CodeContests' ids are names, which no two splits share.
            is_stated = self.name != "codecontests" and bool(_split_in(file.location.stem))
            group = chosen_split(splits, first_rows, named, is_stated=is_stated)
            if group != named:
                notes.append(Remark(f"its replies go to the split {group}, which has their problems"))
        split = splits.get(group, Split(()))
        may_be_a_table = file.has("prompt") and not (
            context.options.benchmark or _has_publishers_prompts(file)
        )
        if may_be_a_table and not any(split.has(row) or split.key_by_prompt(row) for row in first_rows):
            return None
        every = map(self._asked, self.rows(file, file.stream()))
        if strangers := sum(
            bool(row.prompt) and split.has(row) and not split.key_by_prompt(row) for row in every
        ):
            notes.append(
                f"in {counted(strangers, 'row')}, the prompt lacks the question that has the row's id"
            )
        return Placing(
            group, notes=notes, key=lambda row: split.key_by_prompt(self._asked(row)) or self.key(row)
        )

    def _asked(self, row: FileRow) -> ProblemClues:
        prompt = row.fields.get("prompt")
        return ProblemClues(self.key(row), prompt if isinstance(prompt, str) else "")


def _marked_as(file: InputFile) -> str:
    """Returns the dataset that a file of bare replies is named for, or whose own script has written it."""
    if file.count("test", "tests", "language", *FURTHER_TESTS):
        return ""
    if named := [name for name in ("apps", "taco", "codecontests") if name in _words(file.location.stem)]:
        return named[0]
    if _has_publishers_prompts(file):
        return "taco" if file.has("task_id", "output") else "apps" if file.has("id", "code") else ""
    return "apps" if file.location.stem == _APPS_GENERATIONS else ""


def _has_publishers_prompts(file: InputFile) -> bool:
    prompts = (str(row.get("prompt")).strip() for row in file.known_by[:20] if isinstance(row, dict))
    return any(prompt.startswith(QUESTION) and prompt.endswith(ANSWER) for prompt in prompts)


def _words(name: str) -> list[str]:
    return re.split(r"[-_ ]", name.lower())


def _split_in(*names: str) -> str:
    """Returns the split that the first of these names of files or folders speaks of, if any does."""
    words = (word for name in names for word in _words(name))
    return next((split for word in words for split in _SPLITS if word in (split, f"{split}ation")), "")


def _named_split(file: InputFile) -> str:
    return _split_in(file.location.stem, *file.location.folders[:1]) or "test"


def _folders(file: InputFile) -> list[Bundle]:
    return [bundle for bundle in file.location.bundles if bundle.kind is BundleKind.PROBLEM]


def _row_of(folder: Bundle) -> dict[str, Any]:
    """Reads a problem as APPS's authors ship it, in `SPLIT/NUMBER/`."""
    texts = {name: member.read_bytes().decode(errors="replace") for name, member in folder.files.items()}
    metadata = literals.parsed(texts.get(bundles.METADATA, ""))
    return {
        "problem_id": int(folder.path.name),
        "question": texts[bundles.QUESTION],
        "input_output": texts.get(bundles.TESTS),
        "solutions": texts.get(bundles.SOLUTIONS),
        "starter_code": texts.get(bundles.STARTER_CODE),
        "difficulty": metadata.get("difficulty") if isinstance(metadata, dict) else None,
    }


def _tests(entry: Entry, columns: Columns, builder: SuiteBuilder) -> tuple[Suite | None, str]:
    """Returns a row's tests, or the reason why it has none.

    The published files have rows without usable tests, so such a row is no reason to refuse a file.
    """
    try:
        for column in columns.tests or ():
            if (tests := entry.data(column)) and not isinstance(tests, dict):
                return None, f"its '{column}' cannot be read as inputs and outputs"
            builder.add(tests)
        suite = builder.suite()
    except BadFileError as error:
        return None, str(error).removeprefix(str(entry.error("")))
    if suite and suite.stdin_tests and _is_interactive(entry, columns):
        suite = replace(suite, unsupported="it is interactive")
    return suite, "" if suite else "it has no tests"


def _is_interactive(entry: Entry, columns: Columns) -> bool:
    """Says whether a problem is a dialogue with a judge, so that its tests may fail a right program."""
    tags = (tag for name in _TAGS if isinstance(listed := entry.data(name), list) for tag in listed)
    is_tagged = any(str(tag).lower() == "interactive" for tag in tags)
    return is_tagged or bool(_INTERACTIVE.search(entry.text(columns.prompt or "")))


def _solutions(entry: Entry) -> Iterator[str]:
    given = entry.data("solutions")
    if isinstance(given, dict):
        pairs = zip(given.get("language") or (), given.get("solution") or (), strict=False)
        given = [code for language, code in pairs if language == _PYTHON_3]
    return (entry.as_text(code, "solutions") for code in (given if isinstance(given, list) else ()))
