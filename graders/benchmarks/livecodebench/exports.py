"""Exports the file that LiveCodeBench's own evaluator reads."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from graders.benchmarks.exports import Export, ExportSource
from graders.benchmarks.livecodebench.predictions import predicted
from graders.benchmarks.livecodebench.programs import program_of
from graders.benchmarks.livecodebench.reading import QuestionDetails, Scenario
from graders.files.atomic import Content
from graders.files.formats import json_document
from graders.model.errors import UserError
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.text import counted


def _answer(reply: Reply, problem: Problem) -> str:
    if problem.group == Scenario.GENERATION:
        return program_of(reply, problem)
    question = QuestionDetails.of(problem.details)
    value = predicted(reply, question)
    return value if problem.group == Scenario.EXECUTION else f"assert {question.call} == {value}"


def _row(problem: Problem, answers: list[str]) -> dict[str, Any]:
    if problem.group == Scenario.GENERATION:
        return {"question_id": problem.key, "code_list": answers}
    if problem.group == Scenario.EXECUTION:
        return {"id": problem.key, "pred_list": answers}
    question, _, test = problem.key.rpartition("/")
    return {"question_id": question, "test_id": int(test) if test.isdecimal() else test, "pred_list": answers}


def _samples(source: ExportSource) -> Iterator[tuple[Path, Content]]:
    """Yields the files that LiveCodeBench's evaluator reads.

    The evaluator pairs rows with its problems by their order, so every problem gets a row.
    """
    for key in ("model", "variant", "group"):
        source.require_one(key)
    group = next(iter(source.scores.cells)).group
    problems = sorted(
        (problem for problem in source.problems() if problem.group == group), key=lambda problem: problem.key
    )
    if not problems:
        raise UserError("This file has a row for each problem, so import LiveCodeBench's dataset first.")
    answers: defaultdict[str, list[str]] = defaultdict(list)
    unpaired = 0
    for case in source.cases:
        if case.problem:
            answers[case.problem.key].append(_answer(case.reply, case.problem))
        unpaired += case.problem is None
    blanks = [""] * max(map(len, answers.values()), default=1)
    if missing := len(problems) - len(answers):
        source.notes.append(f"{counted(missing, 'problem')} without a reply left blank.")
    if unpaired:
        source.notes.append(f"{counted(unpaired, 'sample')} of problems that are not imported left out.")
    source.note_answers_only()
    yield (
        source.path,
        json_document([_row(problem, answers.get(problem.key, blanks)) for problem in problems]),
    )


SAMPLES = Export(
    "livecodebench", "The answers, for LiveCodeBench's evaluator", "custom_outputs.json", _samples
)
