"""Running a function: on its own input several times, and then on varied ones."""

import ast
import json
from collections.abc import Generator, Mapping
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any

from graders import compilation, execution
from graders.benchmarks.function import variation
from graders.benchmarks.function.observation import Example, Observation
from graders.verdict import Grading, Verdict
from store.status import Blame, Status
from toolchains.job import Job, Outcome, Run, SourceFile
from toolchains.languages.python import LANGUAGE

TRAILER = "\n\n\nimport probe; probe.main()\n"

_RUNS, _VARIED_RUNS = 6, 3

Probing = Generator[Job, Outcome, tuple[Verdict, list[dict[str, Any]]]]


def observe(code: str, given: Mapping[str, str], seconds: float | None) -> Grading:
    """A verdict of `passed` has the observation in its details."""
    verdict = yield from _observe(code, given, seconds)
    return verdict if verdict.status is Status.UNGRADED else replace(verdict, blame=Blame.DATASET)


def _observe(code: str, given: Mapping[str, str], seconds: float | None) -> Grading:
    verdict, seen = yield from _probe(code, given, _RUNS, seconds)
    if verdict.status is not Status.PASSED:
        return verdict
    if not all(_is_same(each, seen[0]) for each in seen):
        results = dict.fromkeys(each.get("result") or each.get("more", "") for each in seen)
        return _unfit(verdict, "it varies between runs", "\n".join(results))
    if "unfit" in seen[0]:
        return _unfit(verdict, seen[0]["unfit"], seen[0].get("more", ""))
    observation = Observation(**seen[0])
    if not observation.obstacle:
        inputs = list(
            map(repr, variation.inputs(code, Example.of(observation.arguments, observation.result)))
        )
        tried, seen = yield from _probe(code, {"varied": inputs}, _VARIED_RUNS, None)
        if tried.status is Status.UNGRADED:
            return tried
        steady = [
            [arguments, results[0]]
            for arguments, *results in zip(inputs, *(each["results"] for each in seen), strict=True)
            if len(set(results)) == 1 and results[0]
        ]
        observation = replace(observation, varied=steady)
    return replace(verdict, details={"observation": asdict(observation)})


def _probe(code: str, task: Mapping[str, object], runs: int, seconds: float | None) -> Probing:
    """What each run printed, or nothing if one of them failed."""
    text = json.dumps({"code": code, **task})
    files = (*LANGUAGE.file(code + TRAILER), _probe_file())
    outcome = yield Job(
        LANGUAGE.name,
        files,
        runs=tuple(Run(f"{seed}{text}", execution.limits(seconds)) for seed in range(runs)),
    )
    verdict = compilation.judge(LANGUAGE, files, outcome)
    if verdict.status is not Status.PASSED:
        return verdict, []
    if failed := next((step for step in outcome.runs if not step.succeeded), None):
        return replace(execution.failure(LANGUAGE, failed), files=files, outcome=outcome), []
    try:
        return verdict, [dict(json.loads(step.stdout.splitlines()[-1])) for step in outcome.runs]
    except (ValueError, TypeError, IndexError):
        return _unfit(verdict, "it ends the program", ""), []


@cache
def _probe_file() -> SourceFile:
    return SourceFile("probe.py", Path(__file__).with_name("probe.py").read_text(encoding="utf-8"))


def _is_same(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """The order of a dict does not count, as it does not in the check."""
    if one == other or not (one.get("arguments") and one["arguments"] == other.get("arguments")):
        return one == other
    return bool(ast.literal_eval(one["result"]) == ast.literal_eval(other["result"]))


def _unfit(verdict: Verdict, cause: str, more: str) -> Verdict:
    return replace(
        verdict, status=Status.WRONG_ANSWER, cause=cause, message=f"{cause.capitalize()}.\n{more}".strip()
    )
