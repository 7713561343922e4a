"""The problem files and sample files of human-eval and EvalPlus."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from graders.benchmarks import samples
from graders.benchmarks.human_eval import arguments, vetting
from graders.benchmarks.reading import ImportContext, ImportOptions, ProblemFile, ReplyFile
from graders.files.columns import FURTHER_TESTS
from graders.files.entries import Entry, entries
from graders.files.errors import BadFileError
from graders.files.inputs import InputFile
from graders.languages import names
from graders.model.details import Details
from graders.model.problem import Problem
from graders.model.suite import CallTest, Part, Suite
from toolchains.blob import Blob
from toolchains.languages.python.python_harness import values

BASE, PLUS = "base", "plus"
_PROBLEM_FIELDS = ("task_id", "prompt", "entry_point")
_MBPP_WITH_TEST = ("task_id", "prompt", "code", "test_imports", "test_list", "test")
"""The fields of MBPP+'s `OriginFmt` file."""
_RESULTS = ("date", "hash", "eval")
_WITH_CODE = ("prompt", "test", "canonical_solution", "contract", "assertion", "base_input", "plus_input")
_USUAL = ("solution", "completion")


class Target(Details):
    """The function that a problem asks for."""

    entry_point: str
    file_md5: str = ""
    """The digest by which EvalPlus's results name their dataset."""


class Form(Details):
    whole: bool = False
    """Whether the reply is a whole program, and not a continuation of the prompt."""


def fit_problems(file: InputFile) -> int:
    return 0 if samples.reply_column(file) else _clues_of_problems(file)


def _clues_of_problems(file: InputFile) -> int:
    """McEval's rows have the same columns. Their ids begin with a language, and make them a table."""
    groups = {_group(key) for key in samples.ids(file)} if file.has(*_PROBLEM_FIELDS) else ()
    if file.has("suffix") or any(map(names.of_label, groups)):
        return 0
    if file.has(*_MBPP_WITH_TEST):
        return len(_MBPP_WITH_TEST)
    if file.has(*_PROBLEM_FIELDS, "test") or file.has(*_PROBLEM_FIELDS, "base_input"):
        return file.count(*_PROBLEM_FIELDS, "test", "base_input", "canonical_solution")
    return 0


def _is_joined(file: InputFile) -> bool:
    """Whether its rows are the dataset's. With ids of another form, it is a table like any other."""
    has_ids = file.has(*_MBPP_WITH_TEST) or all("/" in each for each in samples.ids(file))
    return bool(_clues_of_problems(file)) and has_ids


def fit_replies(file: InputFile, options: ImportOptions) -> int:
    is_ours = options.benchmark or all(_group(each) in ("HumanEval", "Mbpp") for each in samples.ids(file))
    is_table = file.count("tests", "suffix") or (
        file.has("language") and not (is_ours and samples.is_in_python(file))
    )
    if options.columns.keys() - {"reply"} or is_table:
        return 0
    column = samples.reply_column(file, options)
    if column and _is_joined(file):
        return _clues_of_problems(file)
    if file.count(*FURTHER_TESTS - {"assertion"}) or (
        file.has("test") and not (is_ours and column in _USUAL)
    ):
        return 0  # such a file carries its own problems
    if set(_RESULTS) <= file.document.keys():
        return len(_RESULTS)
    if not (column and file.has("task_id", column)):
        return 0
    return 2 if is_ours or (column in _USUAL and not (file.is_spreadsheet or _clues_of_problems(file))) else 0


def _group(task_id: str) -> str:
    return task_id.rpartition("/")[0] or "human-eval"


def read_problems(file: InputFile) -> ProblemFile:
    digest, seen = hashlib.md5(file.data, usedforsecurity=False).hexdigest(), set[str]()

    def problems_in(entry: Entry) -> list[Problem]:
        problem = _problem(entry, file, digest)
        if problem.key in seen:
            raise entry.error(f"the id {problem.key} is used twice")
        seen.add(problem.key)
        return [problem]

    own = (*_WITH_CODE, *(FURTHER_TESTS if file.has("entry_point") else _MBPP_WITH_TEST))
    return samples.read_problems(file, "human-eval", problems_in, own)


def _problem(entry: Entry, file: InputFile, digest: str = "") -> Problem:
    entry = entry if file.has("entry_point") else _as_human_eval(entry)
    key, has_inputs = entry.key("task_id"), entry.fields.get("base_input") not in (None, "")
    target = Target(entry_point=entry.key("entry_point"), **({"file_md5": digest} if has_inputs else {}))
    return Problem(
        group=_group(key),
        language="python",
        key=key,
        prompt=entry.required_text("prompt"),
        reference=(entry.nonblank_text if has_inputs else entry.text)("canonical_solution"),
        suite=_inputs(entry, key) if has_inputs else _test_code(entry),
        details=target.stored(),
    )


def _as_human_eval(entry: Entry) -> Entry:
    """One of MBPP's rows, with the prompt and the id that MBPP+ gives it."""
    example, code = "".join(entry.lines("test_list")[:1]), entry.nonblank_text("code")
    named = [name for name in re.findall(r"(?m)^def (\w+)", code) if re.search(rf"\b{name} ?\(", example)]
    fields = {
        "task_id": f"Mbpp/{entry.key('task_id').removeprefix('Mbpp/')}",
        "prompt": f'"""\n{entry.text("prompt")}\n{example}\n"""\n',
        "canonical_solution": code,
        "entry_point": named[-1] if named else None,
        "test": "\n".join([*(entry.lines("test_imports") or [""]), entry.text("test")]),
    }
    return replace(entry, fields=fields)


def _test_code(entry: Entry) -> Suite:
    if not entry.text("test").strip():
        raise entry.error("it has no 'test', and so would pass anything")
    if flaw := vetting.flaw(entry.text("test")):
        raise entry.error(flaw)
    return Suite(Blob(samples.with_further_tests(entry.text("test"), entry, _WITH_CODE)))


def _inputs(entry: Entry, key: str) -> Suite:
    restored, tests, parts = arguments.restorer(key), list[CallTest](), []
    for part in (BASE, PLUS):
        inputs = entry.data(f"{part}_input") or []
        if not (isinstance(inputs, list) and all(isinstance(each, list) for each in inputs)):
            raise entry.error(f"'{part}_input' must be a list of lists of arguments")
        try:
            tests += (CallTest(Blob(values.encode(restored(each)))) for each in inputs)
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


def read_replies(file: InputFile, context: ImportContext) -> list[ReplyFile]:
    found, is_joined = samples.Samples(file, is_named_by_path=True), _is_joined(file)
    column = samples.column_to_read(file, context.options, "human-eval", has_problems=is_joined) or "solution"
    for entry in entries(_results(file) if set(_RESULTS) <= file.document.keys() else file.stream()):
        if is_joined:
            found.add_problem(entry, problem := _problem(entry, file))
        key = problem.key if is_joined else entry.key("task_id")
        is_whole = column == "solution" and entry.fields.get("solution") is not None
        name = "completion" if column == "solution" and not is_whole and file.has("completion") else column
        details = Form(whole=True).stored() if is_whole else {}
        place = {"group": _group(key), "fixed_language": "python", "key": key}
        found.add(entry, entry.replies(name), _published(entry), details=details, **place)
    stem = re.sub(r"[._]?eval_results$", "", file.location.stem)
    model = next(iter(file.location.folders), "") if stem.lower() in ("", "samples", "completions") else stem
    if file.has("test") and not (is_joined or context.options.benchmark):
        _require_imported_tests(file, context)
    return found.files(model)


def _require_imported_tests(file: InputFile, context: ImportContext) -> None:
    """Samples are graded by their problems' tests, so a column of tests beside them must repeat those."""
    imported = {
        (problem.key, problem.suite.code.read().strip())
        for group in {group for _, group in context.groups}
        for problem in context.problems(group, "python")
        if problem.suite and problem.suite.code
    }
    for entry in entries(file.stream()):
        tests = entry.text("test").strip()
        if tests and (entry.key("task_id"), tests) not in imported:
            raise entry.error(
                "its `test` is not that of an imported problem. --benchmark custom grades by that column,"
                " and --benchmark human-eval by the dataset's tests"
            )


def _results(file: InputFile) -> Iterator[Any]:
    for entry in entries(file.records):
        by_id = entry.require("eval")
        if not (isinstance(by_id, dict) and all(isinstance(each, list) for each in by_id.values())):
            raise BadFileError("its results are in the format of EvalPlus 0.1. Import the samples instead")
        for own in by_id.values():
            yield from own


def _published(entry: Entry) -> Any:
    """The verdict of EvalPlus, on both parts of the tests if it ran both, or else that of human-eval."""
    statuses = [
        entry.fields[name] for name in ("base_status", "plus_status", "status") if entry.fields.get(name)
    ]
    if statuses and all(each in ("pass", "fail", "timeout") for each in statuses):
        return all(each == "pass" for each in statuses)
    return samples.published(entry)
