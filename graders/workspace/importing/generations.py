"""Reads bigcode-evaluation-harness's generations, which are a list of programs per problem, without ids."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from graders.benchmarks.benchmark import Benchmark
from graders.benchmarks.reader_types import ImportContext
from graders.files import names
from graders.files.entries import LOGGED
from graders.files.errors import BadFileError
from graders.files.inputs import InputFile
from graders.files.logs import HarnessLog
from graders.languages import names as language_names
from graders.model.problem import Problem

_HARNESS = "bigcode-evaluation-harness"
_PACK = {"python": "Python", "js": "JavaScript", "java": "Java", "go": "Go", "cpp": "CPP", "rust": "Rust"}
_TASK = re.compile(
    rf"(?i)multiple-(\w+)|humaneval(?:synthesize|explainsynthesize|fixtests|fixdocs)-({'|'.join(_PACK)})|humaneval|mbpp(?:plus)?"
)
_OF_THE_HARNESS = rf"(?i)[-_]?(?:generations(?:-\d+-\d+)?|{_TASK.pattern.removeprefix('(?i)')})"


class _Task(NamedTuple):
    benchmark: str
    group: str
    language: str
    id_at: Callable[[int], str] | None = None
    """The id of the problem at a position, where the order is known without the dataset."""


_HUMAN_EVAL = _Task("human-eval", "HumanEval", "python", "HumanEval/{}".format)
_BY_NAME = {
    "humaneval": _HUMAN_EVAL,
    "mbpp": _Task("mbpp", "full", "python", lambda position: str(position + 11)),
    "mbppplus": _Task("human-eval", "Mbpp", "python"),
}


def is_in(file: InputFile) -> bool:
    rows = file.known_by if file.is_json else []
    are_lists = all(isinstance(row, list) and all(isinstance(text, str) for text in row) for row in rows)
    return are_lists and any(rows)


def read(
    file: InputFile, benchmarks: Sequence[Benchmark], context: Callable[[Benchmark], ImportContext]
) -> tuple[Benchmark, HarnessLog]:
    """Finds each list's problem by the prompt that its programs begin with, or else by its position."""
    known = {benchmark.name: benchmark for benchmark in benchmarks}
    named = _named_task(file)
    tasks = [task for task in ([named] if named else _BY_NAME.values()) if task.benchmark in known]
    problems = {task: context(known[task.benchmark]).problems(task.group, task.language) for task in tasks}
    starts = ["".join(row[:1])[:20_000] for row in file.stream() if isinstance(row, list)]
    keys_by_task = {task: [_by_prompt(start, problems[task]) for start in starts] for task in tasks}
    task = max(tasks, key=lambda candidate: sum(map(bool, keys_by_task[candidate])), default=None)
    if task is None or not (named or any(keys_by_task[task])):
        raise BadFileError(
            f"it is a list of lists without column names. If it holds generations of {_HARNESS},"
            " import their dataset with it, or put the task into its name: generations_humaneval.json"
        )
    keys, note = _keys(task, keys_by_task[task])

    def rows(log: HarnessLog) -> Iterator[dict[str, Any]]:
        if note:
            log.note(note)
        for key, programs in zip(keys, file.stream(), strict=True):
            language = {"language": task.language} if task.benchmark == "multipl-e" else {}
            yield from [{"task_id": key, LOGGED: programs, **language}] if programs else ()

    model = names.model_of(file.location, _OF_THE_HARNESS)
    return known[task.benchmark], HarnessLog(file, _HARNESS, task.group, model, rows)


def _named_task(file: InputFile) -> _Task | None:
    if "humanevalexplaindescribe" in file.location.stem.lower():
        raise BadFileError("it holds descriptions. Import the programs of humanevalexplainsynthesize instead")
    *_, last = None, *_TASK.finditer(file.location.stem)
    if last is None:
        return None
    if last[1]:
        return _Task("multipl-e", "HumanEval", language_names.canonical(last[1]) or last[1])
    if last[2]:
        group = _PACK[last[2].lower()]
        return _Task("humanevalpack", group, language_names.canonical(last[2]) or "", f"{group}/{{}}".format)
    return _BY_NAME[last[0].lower()]


def _by_prompt(program: str, problems: Sequence[Problem]) -> str:
    """Returns the id of the one problem with the longest prompt that the program holds."""
    fitting = [problem for problem in problems if problem.prompt.strip(' \n"') in program]
    longest = max((len(problem.prompt) for problem in fitting), default=0)
    best = {problem.key for problem in fitting if len(problem.prompt) == longest}
    return min(best) if len(best) == 1 else ""


def _keys(task: _Task, matched: list[str]) -> tuple[list[str], str]:
    """Returns each list's id, and a note if any rests on its position alone."""
    if all(matched):
        return matched, ""
    if task.id_at is None or any(key not in ("", task.id_at(n)) for n, key in enumerate(matched)):
        raise BadFileError(
            f"entry {matched.index('') + 1}: these generations have no ids, and no imported problem of"
            f" {task.benchmark} in {task.language} has its prompt. Import their dataset too"
        )
    note = f"it has no ids, so its lists are taken as {task.id_at(0)} and onwards, unchecked by prompts"
    return list(map(task.id_at, range(len(matched)))), "" if any(matched) else note
