"""Runs a user's function: on its own input several times, and then on varied inputs."""

import ast
import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from graders.benchmarks.cruxeval_x.function import variation
from graders.benchmarks.cruxeval_x.function.observation import Given, Observation, ObservedCall
from graders.judges import compilation, execution
from graders.model.cause import Cause
from graders.model.status import Blame, Status
from graders.model.verdict import Grading, Jobs, Verdict
from toolchains.blob import Blob
from toolchains.job import Job, ProgramRun, SourceFile
from toolchains.languages.python import LANGUAGE

TRAILER = "\n\n\nimport probe; probe.main()\n"

_RUNS, _VARIED_RUNS = 6, 3

Probing = Jobs[tuple[Verdict, list[dict[str, Any]]]]


def observe(code: str, given: Given, seconds: float | None) -> Grading:
    """Runs a function to see whether it can be a problem. A pass has the Observation in its details."""
    verdict = yield from _observe(code, given, seconds)
    return verdict.blaming(Blame.DATASET)


def _observe(code: str, given: Given, seconds: float | None) -> Grading:
    verdict, seen = yield from _probe(code, given.stored(), _RUNS, seconds)
    if verdict.status is not Status.PASSED:
        return verdict
    if not all(_is_same(observation, seen[0]) for observation in seen):
        results = dict.fromkeys(
            observation.get("result") or observation.get("more", "") for observation in seen
        )
        return _unfit(verdict, "it varies between runs", "\n".join(results))
    if "unfit" in seen[0]:
        return _unfit(verdict, seen[0]["unfit"], seen[0].get("more", ""))
    observation = Observation.of(seen[0])
    if not observation.obstacle:
        inputs = list(
            map(repr, variation.inputs(code, ObservedCall.of(observation.arguments, observation.result)))
        )
        tried, seen = yield from _probe(code, {"varied": inputs}, _VARIED_RUNS, None)
        if tried.status is Status.UNGRADED:
            return tried
        steady = [
            [arguments, results[0]]
            for arguments, *results in zip(
                inputs, *(observation["results"] for observation in seen), strict=True
            )
            if len(set(results)) == 1 and results[0]
        ]
        observation = observation.model_copy(update={"varied": steady})
    return replace(verdict, details=observation.stored())


def _probe(code: str, task: Mapping[str, object], runs: int, seconds: float | None) -> Probing:
    """Runs the probe several times.

    Returns a verdict and what each run printed, or no output if any failed.
    """
    text = json.dumps({"code": code, **task})
    files = (*LANGUAGE.file(code + TRAILER), _probe_file())
    inputs = tuple(Blob(f"{seed}{text}") for seed in range(runs))
    outcome = yield Job(
        LANGUAGE.name, files, runs=tuple(ProgramRun(stdin, execution.limits(seconds)) for stdin in inputs)
    )
    verdict = replace(compilation.judge(LANGUAGE, files, outcome), inputs=inputs if outcome.runs else ())
    if verdict.status is not Status.PASSED:
        return verdict, []
    if failed := next((step for step in outcome.runs if not step.succeeded), None):
        return replace(execution.failure(LANGUAGE, failed), files=files, outcome=outcome, inputs=inputs), []
    try:
        return verdict, [dict(json.loads(step.stdout.splitlines()[-1])) for step in outcome.runs]
    except (ValueError, TypeError, IndexError):
        return _unfit(verdict, "it ends the program", ""), []


@cache
def _probe_file() -> SourceFile:
    return SourceFile("probe.py", Path(__file__).with_name("probe.py").read_text(encoding="utf-8"))


def _is_same(first: dict[str, Any], second: dict[str, Any]) -> bool:
    """Tells whether two runs gave the same result. As in the check, the order of a dict does not count."""
    if first == second or not (first.get("arguments") and first["arguments"] == second.get("arguments")):
        return first == second
    return bool(ast.literal_eval(first["result"]) == ast.literal_eval(second["result"]))


def _unfit(verdict: Verdict, cause: str, more: str) -> Verdict:
    return replace(
        verdict,
        status=Status.WRONG_ANSWER,
        cause=Cause(cause),
        message=f"{cause.capitalize()}.\n{more}".strip(),
    )
