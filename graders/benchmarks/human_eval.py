"""human-eval and EvalPlus: Python functions, with the problem file's tests."""

import hashlib
import re
import textwrap
from dataclasses import replace

from graders import execution
from graders.benchmarks.benchmark import Benchmark, Checking, ProblemFile, Prompt, ReplyFile, Setting
from graders.importing.entries import Numbering, entries
from graders.importing.files import InputFile
from graders.replies.blocks import blocks, without_thinking
from graders.replies.language import Decider, Resolution
from graders.replies.program import Program, candidates, longest
from graders.verdict import Grading, Verdict
from store.queries import Case
from store.records import ProblemRecord, ReplyRecord
from store.status import Blame, Status
from store.tables import Problem
from toolchains import languages
from toolchains.job import SourceFile

NAME = "human-eval"

_PYTHON = languages.BY_NAME["python"]
_FUTURE = re.compile(r"^from __future__ import .*\n", re.MULTILINE)


def _group(task_id: str) -> str:
    return task_id.rpartition("/")[0] or NAME


def read_problems(file: InputFile) -> ProblemFile | None:
    if (
        not file.has("task_id", "prompt", "entry_point", "test")
        or file.has("completion")
        or file.has("solution")
    ):
        return None
    records: dict[str, ProblemRecord] = {}
    for entry in entries(file.records):
        if (key := entry.key("task_id")) in records:
            raise entry.error(f"the id {key} is used twice")
        if not entry.text("test").strip():
            raise entry.error("it has no 'test', and so would pass anything")
        records[key] = ProblemRecord(
            group=_group(key),
            language=_PYTHON.name,
            key=key,
            prompt=entry.as_text(entry.require("prompt"), "prompt"),
            reference=entry.text("canonical_solution"),
            details={
                "entry_point": entry.key("entry_point"),
                "test": entry.as_text(entry.require("test"), "test"),
            },
        )
    note = "only each problem's `test` is run, and not its `plus_input`"
    return ProblemFile(list(records.values()), (note,) * file.has("plus_input"))


def read_replies(file: InputFile, setting: Setting) -> ReplyFile | None:
    if setting.columns or not (file.has("task_id", "completion") or file.has("task_id", "solution")):
        return None
    if file.has("tests") or file.has("language"):  # it carries its own problems
        return None
    numbering, records = Numbering(), []
    for entry in entries(file.records):
        key, is_whole = entry.key("task_id"), entry.fields.get("solution") is not None
        name = "solution" if is_whole or not file.has("completion") else "completion"
        records.append(
            ReplyRecord(
                group=_group(key),
                fixed_language=_PYTHON.name,
                key=key,
                n=numbering.next(entry, key),
                position=entry.position,
                text=entry.as_text(entry.require(name), name),
                details={"whole": True} if is_whole else {},
            )
        )
    is_plain = file.location.stem.lower() in ("samples", "completions")
    return ReplyFile(next(iter(file.location.folders), "") if is_plain else file.location.stem, "", records)


def grade(case: Case, language: str, seconds: float | None) -> Grading:
    if (problem := case.problem) is None:
        message = "No imported problem has this id. Import the problem file."
        return Verdict(Status.UNGRADED, "no problem", message, blame=Blame.DATASET)
    text, details = case.reply.text, case.reply.details
    is_chat = details.get("raw") and details.get("generation", {}).get("style") != "completion"
    if not without_thinking(text).strip():
        return Verdict(Status.NO_CODE, "no code", "The reply holds no code.")
    if is_chat or re.search(r"(?m)^(?:```|<think>)", text):
        code = _from_prose(text, problem)
    else:
        code = text if details.get("whole") else problem.prompt + text
    return (yield from _run(_with_test(code, problem), seconds))


def _from_prose(reply: str, problem: Problem) -> str:
    """The prompt stays, for its imports and helpers. Its own definition of the function is then replaced."""
    found = candidates(blocks(reply))
    definition = re.compile(rf"^(?:async )?def {re.escape(problem.details['entry_point'])}\b", re.MULTILINE)
    if not (defining := [block for block in found if definition.search(block.code)]):
        body = reply.partition("\n```")[0]
        is_continued = body.startswith(("  ", "\t")) or not found
        return problem.prompt + (body if is_continued else textwrap.indent(longest(found).code, "    "))
    helpers = [block for block in found if block not in defining and block.language in (None, _PYTHON.name)]
    code = "\n\n".join(block.code for block in Program(defining[-1], [*helpers, defining[-1]]).needed())
    return "".join([*_FUTURE.findall(code), problem.prompt, "\n\n", _FUTURE.sub("", code)])


def _with_test(code: str, problem: Problem) -> str:
    test = problem.details["test"]
    return f"{code}\n{test}\n" + f"check({problem.details['entry_point']})\n" * ("def check(" in test)


def _run(program: str, seconds: float | None) -> Grading:
    """As a module: the original harness does not run what stands under `if __name__ == "__main__"`."""
    token = f"checked-{hashlib.sha256(program.encode()).hexdigest()[:12]}"
    files = SourceFile("main.py", f'import program\nprint("\\n{token}")\n'), SourceFile("program.py", program)
    verdict = yield from execution.run(
        _PYTHON, files, seconds, token, lambda _, said: "\nAssertionError" in said
    )
    return replace(verdict, files=files[::-1])


def check(problem: Problem, seconds: float | None) -> Checking:
    if not problem.reference:
        return None
    right = yield from _run(_with_test(problem.prompt + problem.reference, problem), seconds)
    if right.status is not Status.PASSED:
        return None if right.status is Status.UNGRADED else f"its reference fails here ({right.status})"
    stub = f"{problem.prompt}\n\ndef {problem.details['entry_point']}(*arguments, **named): return object()"
    wrong = yield from _run(_with_test(stub, problem), seconds)
    return "it accepts a wrong answer" * (wrong.status is Status.PASSED)


BENCHMARK = Benchmark(
    name=NAME,
    read_problems=read_problems,
    read_replies=read_replies,
    language=lambda reply, problem: Resolution(_PYTHON.name, Decider.DATASET),
    grade=grade,
    try_code=lambda case, language, code, seconds: _run(code, seconds),
    needs_problem=lambda reply: True,
    check=check,
    prompt=lambda problem, supplements: Prompt(NAME, {"entry_point": problem.details["entry_point"]}),
)
