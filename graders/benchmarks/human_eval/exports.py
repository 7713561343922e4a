"""Exports EvalPlus's files of samples and of results."""

import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from graders.benchmarks.exports import Export, ExportSource
from graders.benchmarks.human_eval.grading import program_of
from graders.benchmarks.human_eval.reading import BASE, PLUS, FunctionDetails
from graders.files.atomic import Content
from graders.files.formats import json_document, json_lines
from graders.model.errors import UserError
from graders.model.problem import Problem
from graders.model.sample import Case
from graders.model.status import UNDECIDED, Status


def _paired(source: ExportSource) -> Iterator[tuple[Case, Problem]]:
    for key in ("model", "variant", "group"):
        source.require_one(key)
    for case in source.cases:
        if case.problem is None:
            raise UserError(
                f"No imported problem has the id {case.sample.key}. Add paired:yes to the filter."
            )
        yield case, case.problem


def _samples(source: ExportSource) -> Iterator[tuple[Path, Content]]:
    source.note_answers_only()
    rows = (
        {"task_id": case.sample.key, "solution": program_of(case.reply, problem)}
        for case, problem in _paired(source)
    )
    yield source.path, json_lines(rows)


def _results(source: ExportSource) -> Iterator[tuple[Path, Content]]:
    results: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
    digest = ""
    for case, problem in _paired(source):
        sample = case.sample
        if sample.status in UNDECIDED:
            raise UserError(
                f"{sample.key} is {sample.status}, which this format cannot say. Grade it, or add "
                "status:passed,failed to the filter."
            )
        digest = FunctionDetails.of(problem.details).file_md5
        has_base = sample.status == Status.PASSED or (not sample.overridden and BASE in sample.passed_suites)
        word = {Status.PASSED: "pass", Status.TIMEOUT: "timeout"}.get(sample.status, "fail")
        results[sample.key].append(
            {
                "task_id": sample.key,
                "solution": program_of(case.reply, problem),
                f"{BASE}_status": "pass" if has_base else word,
                f"{PLUS}_status": word if problem.suite and problem.suite.parts else None,
                f"{BASE}_fail_tests": [],
                f"{PLUS}_fail_tests": [],
            }
        )
    yield (
        source.path,
        json_document({"date": time.strftime("%Y-%m-%d %H:%M"), "hash": digest, "eval": results}),
    )


EXPORTS = (
    Export("evalplus-samples", "The programs, for EvalPlus's evaluator", "samples.jsonl", _samples),
    Export(
        "evalplus-results", "The verdicts, as EvalPlus writes them", "samples_eval_results.json", _results
    ),
)
