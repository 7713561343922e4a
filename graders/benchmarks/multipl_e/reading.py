"""Reads MultiPL-E's dataset, its completions and results, and other harnesses' files with its ids."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from graders.benchmarks import samples
from graders.benchmarks.reader_types import Fit, ImportContext, ImportOptions, ReplyFile
from graders.benchmarks.rows import FileRow, Placing, RowBenchmark, tests_of
from graders.benchmarks.samples import Samples
from graders.files.entries import Entry, entries
from graders.files.errors import BadFileError
from graders.files.inputs import InputFile
from graders.files.names import model_of
from graders.languages import names
from graders.model.details import Details
from graders.model.problem import Problem
from graders.model.suite import Suite
from toolchains.blob import Blob

_OPENING = 40


class Stops(Details):
    stop_tokens: Sequence[str] = ()


class MultiplEReader(RowBenchmark):
    def has_rows(self, file: InputFile) -> bool:
        has_stops = file.has(*self.declared.known_by, "stop_tokens")
        return (
            has_stops
            or self._is_native(file)
            or (super().has_rows(file) and bool(samples.reply_column(file)))
        )

    def fit_without_rows(self, file: InputFile, options: ImportOptions) -> Fit | None:
        is_ours = self._are_details(file) or (self.has_ids(file) and not samples.has_tests(file))
        return Fit.SURE if is_ours else None

    def reply_column(self, file: InputFile, options: ImportOptions | None) -> str:
        has_results = file.has("results") or self._are_details(file)
        return super().reply_column(file, options) or ("results" if has_results else "")

    def _is_native(self, file: InputFile) -> bool:
        """Says whether MultiPL-E's own harness wrote a file, which then holds a single problem."""
        return any(file.has(*self.declared.known_by, column) for column in ("completions", "results"))

    def _are_details(self, file: InputFile) -> bool:
        """Says whether a file holds the verdicts of Qwen's harness, which are listed by id."""
        listed = (key for key, results in file.document.items() if isinstance(results, list))
        return any(re.fullmatch(self.declared.ids, key) for key in listed)

    def groups(self, row: FileRow) -> Sequence[str]:
        return [self.key(row).partition("_")[0]]

    def language_of(self, row: FileRow) -> str:
        word = row.key("language").lower()
        word = re.sub(r"^humaneval_to_(\w+)\.py$|_test\.go$", lambda old: old[1] or "", word)
        return names.canonical(word) or word

    def problem(self, row: FileRow, group: str) -> Problem:
        suite = Suite(Blob(row.nonblank_text("tests")))
        details = Stops(stop_tokens=row.lines("stop_tokens")).stored()
        return replace(super().problem(row, group), suite=suite, details=details)

    def placing(self, file: InputFile, context: ImportContext) -> Placing:
        folder = next(iter(file.location.folders), file.location.stem)
        language = "" if file.has("language") else _named_language(file, context.options)
        return Placing(model=folder if self._is_native(file) else "", language=language)

    def read_replies(self, file: InputFile, context: ImportContext) -> list[ReplyFile] | None:
        if self._are_details(file):
            return _read_details(file, context).files(model_of(file.location, self.declared.in_file_names))
        column = self.reply_column(file, context.options)
        if self._is_native(file) and all(entry.require(column) == [] for entry in entries(file.stream())):
            return [ReplyFile(self.placing(file, context).model, "", [], ["it holds no completion yet"])]
        return super().read_replies(file, context)

    def add_problem(self, collected: Samples, row: FileRow, group: str) -> None:
        if not self._is_native(row.file):
            super().add_problem(collected, row, group)

    def add_replies(self, collected: Samples, row: FileRow, column: str, **place: Any) -> None:
        """Adds a row's replies.

        A reply keeps the prompt and tests that it came with, since the copies of the dataset differ.
        """
        if "tests" not in row.fields:
            super().add_replies(collected, row, column, **place)
            return
        problem = self.problem(row, place["group"])
        texts, verdicts = _completions(row, column, problem)
        stops = Stops.of(problem.details).stop_tokens
        for number, text in enumerate(texts):
            verdict = verdicts[number : number + 1] if isinstance(verdicts, list) else verdicts
            details = problem.details if any(stop in text for stop in stops) else {}
            collected.add(
                row, [text], verdict, prompt=problem.prompt, suite=problem.suite, details=details, **place
            )


def _completions(row: FileRow, column: str, problem: Problem) -> tuple[list[str], Any]:
    """Returns a row's replies and their published verdicts. The harness's results hold whole programs."""
    if column != "results":
        return row.replies(column) if row.require(column) != [] else [], samples.published(row)
    results = [Entry(row.position, result) for result in _objects(row, row.require("results"))]
    programs = (_split(row, result.required_text("program"), problem)[0] for result in results)
    verdicts = [result.required_text("status") == "OK" for result in results]
    return [program.removeprefix(problem.prompt) for program in programs], verdicts


def _objects(entry: Entry, listed: Any) -> Iterator[dict[str, Any]]:
    if not (isinstance(listed, list) and all(isinstance(item, dict) for item in listed)):
        raise entry.error("its results must be a list of objects")
    return iter(listed)


def _split(entry: Entry, program: str, problem: Problem) -> tuple[str, str]:
    """Cuts a program that has been run into the prompt with the completion, and the tests."""
    tests = tests_of(problem)
    openings = (tests, tests.strip(), tests[:_OPENING])  # the copies of the dataset differ in some tests
    start, end = program.find(problem.prompt), next((program.rfind(o) for o in openings if o in program), -1)
    if not 0 <= start < end:
        raise entry.error(f"its program lacks the prompt or the tests of {problem.key}")
    return program[start:end].removesuffix("\n"), program[end:]


def _named_language(file: InputFile, options: ImportOptions) -> str:
    words = re.split(r"[-_. ]", " ".join([file.location.stem, *file.location.folders[:1]]))
    if language := next(filter(None, map(names.canonical, (options.language, *words))), None):
        return language
    raise BadFileError("which language is it in? Say it with --benchmark multipl-e --language L")


def _read_details(file: InputFile, context: ImportContext) -> Samples:
    collected, language = Samples(file), _named_language(file, context.options)
    for position, (key, pairs) in enumerate(file.document.items()):
        group, entry = key.partition("_")[0], Entry(position, {})
        versions = [known for known in context.problems(group, language) if known.key == key]
        if not versions:
            raise entry.error(
                f"its programs hold their tests, so import the {language} dataset, with {key}, too"
            )
        listed = [pair[-1] if isinstance(pair, list) and pair else None for pair in pairs or ()]
        for result in _objects(entry, listed):
            code = entry.as_text(result.get("code"), "code")
            problem = max(
                versions, key=lambda version: (version.prompt in code, tests_of(version).strip() in code)
            )
            text, tests = _split(entry, code, problem)
            is_same = all(tests_of(version).strip() in tests for version in versions)
            differing = {} if is_same else {"prompt": problem.prompt, "suite": Suite(Blob(tests))}
            collected.add(
                entry,
                [text],
                result.get("passed"),
                group=group,
                fixed_language=language,
                key=key,
                **differing,
            )
    return collected
