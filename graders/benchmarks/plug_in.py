"""Wraps a plug-in's benchmark in a guard, so that other code can trust it like a built-in one.

Whatever the plug-in raises, and whatever it returns of the wrong type, becomes a PlugInError.
"""

import json
from collections import Counter
from collections.abc import Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

from pydantic import ConfigDict, StrictInt, TypeAdapter, ValidationError

from graders.benchmarks import complaints
from graders.benchmarks.benchmark import Benchmark, GradingContext, Matcher, OwnLibraries, Section
from graders.benchmarks.exports import Export, ExportSource
from graders.benchmarks.reader_types import (
    Claim,
    Groups,
    ImportContext,
    ImportOptions,
    ProblemFile,
    ReadReplies,
    ReplyFile,
    SupplementFile,
)
from graders.files.atomic import Content
from graders.files.errors import BadFileError
from graders.files.inputs import InputFile
from graders.model.errors import UserError
from graders.model.graded_by import GradedBy
from graders.model.newer_code import NewerCode
from graders.model.problem import Problem, Supplement
from graders.model.prompt import Prompt
from graders.model.reply import Reply
from graders.model.resolution import Resolution
from graders.model.score import Metrics, Score
from graders.model.text import one_line
from graders.model.verdict import Checking, Grading, Jobs, Verdict
from graders.scorers.scorer import Scorer, require_name
from toolchains import languages
from toolchains.errors import ExpectedError
from toolchains.job import Job

FAILURES = (Exception, SystemExit)
"""The exceptions that count as a plug-in's failure. Ctrl+C is not one of them."""

# With a constraint on strings, pydantic also refuses halves of surrogate pairs, as SQLite would.
_CHECKS = ConfigDict(arbitrary_types_allowed=True, revalidate_instances="always", str_min_length=0)


class PlugInError(UserError):
    """A mistake in a plug-in's code."""


def describe(error: BaseException) -> str:
    """Says in one line what went wrong in a plug-in."""
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        return one_line(f"{place} is {first['input']!r:.60}: {first['msg']}")
    return one_line(f"{type(error).__name__}: {error}")


def checked_scorer(scorer: Any) -> Scorer:
    """Returns a plug-in's scorer, or raises ExpectedError or ValidationError if it cannot be used."""
    if Scorer not in type(scorer).__mro__:
        raise PlugInError("a scorer must be a subclass of codeeval.Scorer.")
    require_name(_typed(scorer.name, str, "name"))
    _typed(scorer.version, StrictInt, "version")
    _typed(scorer.benchmarks, list[str], "benchmarks")
    return cast(Scorer, scorer)


class PlugIn(Benchmark):
    """Passes each call on to the plug-in's benchmark.

    Where the work can go on without the answer, a failure is only a complaint. So a flawed metric hides no
    scores, and a flawed `fit_replies` keeps no other benchmark from its files.
    """

    def __init__(self, inner: Benchmark) -> None:
        """Wraps a plug-in's benchmark.

        It raises whatever the plug-in raises, and ValidationError for an attribute of the wrong type.
        """
        self._inner = inner
        self.name = _typed(inner.name, str, "name")
        for flag in ("has_problems", "can_check", "can_generate", "any_language", "counts_tries"):
            setattr(self, flag, _typed(getattr(inner, flag), bool, flag))
        self.newer_code = _typed(inner.newer_code, NewerCode, "newer_code")
        self.language_count = _typed(inner.language_count, int, "language_count")
        self.timestamp_pattern = _typed(inner.timestamp_pattern, str, "timestamp_pattern")
        self.variant_order = _typed(inner.variant_order, list[str], "variant_order")
        self.library_set = _typed(dict(inner.library_set), dict[str, str], "library_set")
        self.exports = [self._guarded_export(export) for export in inner.exports]
        self._templates: dict[str, str] = _typed(inner.templates(), dict[str, str], "templates")

    def recognise(self, file: InputFile, options: ImportOptions) -> Claim | None:
        return None

    def fit_problems(self, file: InputFile) -> int:
        return int(self._call_or_complain("fit_problems", int, file) or 0)

    def read_problems(self, file: InputFile) -> ProblemFile:
        content: ProblemFile = self._call("read_problems", ProblemFile, file)
        with self._guard("read_problems"):
            _require_storable(content.records)
        return content

    def fit_replies(self, file: InputFile, options: ImportOptions) -> int:
        return int(self._call_or_complain("fit_replies", int, file, options) or 0)

    def read_replies(self, file: InputFile, context: ImportContext) -> ReadReplies:
        with self._guard("read_replies"):
            content = self._inner.read_replies(file, context)
            if content is None or isinstance(content, SupplementFile):
                supplements: SupplementFile | None = _typed(content, SupplementFile | None)
                return supplements
            files: list[ReplyFile] = _typed(
                content if isinstance(content, list) else [content], list[ReplyFile]
            )
            for reply_file in files:
                _require_storable(reply_file.records)
                _require_distinct(reply_file.records)
            return files

    def published_verdicts(
        self, replies: Sequence[Reply], next_round: Sequence[Reply]
    ) -> Mapping[str, Mapping[int, bool]]:
        shown = self._call_or_complain("published_verdicts", dict[str, dict[int, bool]], replies, next_round)
        return dict(shown or {})

    def matcher(self, problems: Sequence[Problem], variant: str) -> Matcher:
        with self._guard("matcher"):
            inner = self._inner.matcher(problems, variant)
        ids = {problem.id for problem in problems}

        def match(reply: Reply) -> Problem | None:
            with self._guard("matcher"):
                problem = inner(reply)
                if problem is not None and not (isinstance(problem, Problem) and problem.id in ids):
                    raise ValueError("it must return one of the problems that it was given, or None")
                return problem

        return match

    def group_of(self, path: str, variant: str, groups: Groups) -> str | None:
        group: str | None = self._call("group_of", str | None, path, variant, groups)
        return group

    def needs_problem(self, reply: Reply) -> bool:
        return bool(self._call("needs_problem", bool, reply))

    def keeps_verdicts(self, before: Problem, after: Problem) -> bool:
        return bool(self._call("keeps_verdicts", bool, before, after))

    def can_do_without_problem(self, reply: Reply) -> bool:
        return bool(self._call("can_do_without_problem", bool, reply))

    def language(self, reply: Reply, problem: Problem | None) -> Resolution:
        resolution: Resolution = self._call("language", Resolution, reply, problem)
        return resolution

    def graded_by(self, reply: Reply, problem: Problem | None, language: str) -> GradedBy:
        try:
            with self._guard("graded_by"):
                way: GradedBy = _typed(self._inner.graded_by(reply, problem, language), GradedBy)
                if way is GradedBy.MIXED:
                    raise ValueError("only a score can be mixed")
        except ExpectedError as error:
            complaints.add(f"{self.name}.graded_by", one_line(str(error), 500))
            return super().graded_by(reply, problem, language)
        return way

    def own_libraries(self, problem: Problem | None) -> OwnLibraries:
        """Returns the plug-in's `library_set`, which was checked when it was loaded."""
        return OwnLibraries(self.name, self.library_set)

    def libraries(self, problem: Problem | None, language: str) -> Sequence[str]:
        return list(self._call("libraries", list[str], problem, language))

    def scorers(self, problem: Problem | None) -> Sequence[Scorer]:
        try:
            with self._guard("scorers"):
                return [checked_scorer(scorer) for scorer in self._inner.scorers(problem)]
        except ExpectedError as error:
            complaints.add(f"{self.name}.scorers", one_line(str(error), 500))
            return ()

    def grade(self, reply: Reply, problem: Problem | None, context: GradingContext) -> Grading:
        return self._run("grade", Verdict, reply, problem, context)

    def grade_edited(
        self, reply: Reply, problem: Problem | None, context: GradingContext, files: Mapping[str, str]
    ) -> Grading:
        return self._run("grade_edited", Verdict, reply, problem, context, files)

    def check(self, problem: Problem, seconds: float | None) -> Checking:
        return self._run("check", str | None, problem, seconds)

    def templates(self) -> Mapping[str, str]:
        return self._templates

    def prompt(self, problem: Problem, supplements: Sequence[Supplement]) -> Prompt:
        prompt: Prompt = self._call("prompt", Prompt, problem, supplements)
        return prompt

    def question_digest(self, problem: Problem) -> str:
        return str(self._call("question_digest", str, problem))

    def answers_an_earlier_question(self, reply: Reply, problem: Problem) -> bool:
        return bool(self._call("answers_an_earlier_question", bool, reply, problem))

    def prompt_warnings(self, languages: Collection[str], supplements: Sequence[Supplement]) -> list[str]:
        return list(self._call("prompt_warnings", list[str], languages, supplements))

    def first_variant(self, dataset: str) -> str:
        return str(self._call("first_variant", str, dataset))

    def repair_variant(self, variant: str) -> str:
        return str(self._call("repair_variant", str, variant))

    def level_name(self, group: str, level: str) -> str | None:
        name: str | None = self._call_or_complain("level_name", str | None, group, level)
        return name

    def metrics(self, group: str, score: Score) -> Metrics | None:
        metrics: Metrics | None = self._call_or_complain("metrics", Metrics | None, group, score)
        return metrics

    def sections(self, problem: Problem) -> Sequence[Section]:
        try:
            return list(self._call("sections", list[Section], problem))
        except ExpectedError as error:
            return [Section("Not shown", str(error))]

    @contextmanager
    def _guard(self, method: str) -> Iterator[None]:
        try:
            yield
        except ExpectedError:
            raise
        except FAILURES as error:
            raise PlugInError(f"The plug-in {self.name} failed in {method}: {describe(error)}") from error

    def _call(self, method: str, returns: Any, *arguments: object) -> Any:
        with self._guard(method):
            return _typed(getattr(self._inner, method)(*arguments), returns)

    def _call_or_complain(self, method: str, returns: Any, *arguments: object) -> Any:
        try:
            return self._call(method, returns, *arguments)
        except BadFileError:
            raise
        except ExpectedError as error:
            complaints.add(f"{self.name}.{method}", one_line(str(error), 500))
            return None

    def _run(self, method: str, returns: Any, *arguments: object) -> Jobs[Any]:
        """Calls a method that returns its result at once, or yields jobs first."""
        with self._guard(method):
            result = getattr(self._inner, method)(*arguments)
            if isinstance(result, Generator):
                result = yield from only_jobs(result)
            return _typed(result, returns)

    def _guarded_export(self, export: Export) -> Export:
        labels = {
            key: _typed(getattr(export, key), str, key) for key in ("name", "description", "default_path")
        }
        groups = _typed(export.groups, list[str], "groups")
        return replace(export, **labels, groups=groups, files=partial(self._export_files, export))

    def _export_files(self, export: Export, source: ExportSource) -> Iterator[tuple[Path, Content]]:
        with self._guard(f"the export {export.name}"):
            for path, content in export.files(source):
                yield _typed(path, Path, "a path"), self._export_content(export, content)

    def _export_content(self, export: Export, content: Content) -> Iterator[bytes]:
        with self._guard(f"the export {export.name}"):
            for chunk in content:
                yield _typed(chunk, bytes, "a piece of a file")


@cache
def _adapter(kind: Any) -> TypeAdapter[dict[str, Any]]:
    # Only a type around a dataclass hands the configuration down to it. Its key names the value in errors.
    return TypeAdapter(dict[str, kind], config=_CHECKS)


def _typed(value: object, kind: Any, name: str = "the result") -> Any:
    """Returns the value as this type, or raises ValidationError."""
    return _adapter(kind).validate_python({name: value})[name]


def only_jobs(task: Generator[Any, Any, Any]) -> Jobs[Any]:
    """Passes a grading on, and refuses anything that it yields other than a job."""
    outcome = None
    while True:
        try:
            job = task.send(outcome)
        except StopIteration as end:
            return end.value
        if not isinstance(job, Job) or job.language not in languages.BY_NAME:
            raise TypeError(f"it yielded {job!r:.60}, and not a judge's job. Write `yield from` for `yield`")
        outcome = yield job


def _require_storable(records: Iterable[Problem | Reply]) -> None:
    for record in records:
        json.dumps(record.details)


def _require_distinct(replies: Iterable[Reply]) -> None:
    for (_, _, key, n), count in Counter(reply.identity for reply in replies).items():
        if count > 1:
            raise ValueError(f"{count} replies have the id {key} and n={n}. `Numbering` tells them apart")
