"""Suspect answers."""

import pytest

from graders.model.problem import Problem
from graders.model.status import Status
from graders.model.suite import Checker, StdinTest, Suite
from graders.model.verdict import Answer
from graders.model.verdict import TestResult as Result
from graders.workspace.auditing.comparing import find_suspects_and_duplicates
from graders.workspace.auditing.suspects import suspect_answers
from store import findings
from store.filters import Filter
from store.wrong_answers import GraderVerdict
from tests.support import fenced, grade, need, take, write_lines
from toolchains.blob import Blob


def problem(prompt="Print the sum.", checker=None):
    return Problem(
        group="own", key="1", prompt=prompt, suite=Suite(stdin_tests=(StdinTest.of("", ""),), checker=checker)
    )


def graded(model, output):
    """An output on the second of three tests, or `pass`, `crash` or `later`, which fails the third."""
    if output == "pass":
        return GraderVerdict(model, Status.PASSED, 3, False, [], None)
    status = Status.RUNTIME_ERROR if output == "crash" else Status.WRONG_ANSWER
    position = 2 if output == "later" else 1
    test = StdinTest.of(f"input {position}", "12")
    result = Result(status, test, model if output == "later" else output, f"test {position + 1}")
    return GraderVerdict(model, status, position, position < 2, [result], None)


@pytest.mark.parametrize(
    ("outputs", "is_suspect"),
    [
        ("a=14 b=14", True),
        ("a=14 b=15", False),
        ("a=14 a=14 a=14", False),
        ("a= b= c=", False),
        ("a=None b=None c=None", False),
        ("a=crash b=crash c=crash", False),
        ("a=14 b=14 c=pass", True),
        ("a=14 b=14 c=pass d=pass e=pass", False),
        ("a=14 b=14 c=later d=later e=later", False),
        ("a=14 a=pass b=14", False),
        ("a=14 a=14 a=pass b=14", True),
        ("a=14 b=14 c=2 d=3 e=4 f=5 g=6", False),
        ("a=No b=No", False),
        ("a=No b=No c=No", True),
        ("a=No b=No c=No d=pass", False),
    ],
)
def test_what_counts_as_agreement(outputs, is_suspect):
    verdicts = [graded(*each.split("=")) for each in outputs.split()]
    assert bool(suspect_answers(problem(), verdicts)) == is_suspect


@pytest.mark.parametrize(
    ("asked", "outputs", "is_suspect"),
    [
        (problem("If there are several, print any of them."), "a=14", True),
        (problem("If there are several, print any of them."), "a=14 b=pass", False),
        (problem("If there are several, print any of them."), "a=crash", False),
        (problem("Print any of them.", Checker("python", Blob(""))), "a=14", False),
        (problem("Do not print any spaces."), "a=14", False),
    ],
)
def test_one_model_is_enough_where_the_prompt_allows_several_answers(asked, outputs, is_suspect):
    verdicts = [graded(*each.split("=")) for each in outputs.split()]
    assert bool(suspect_answers(asked, verdicts)) == is_suspect


def test_a_key_that_three_models_contradict():
    verdicts = [GraderVerdict(model, Status.WRONG_ANSWER, 0, False, [], Answer("B", "C")) for model in "abc"]
    (finding,) = suspect_answers(problem(), verdicts)
    assert finding.summary == "3 models give B on the question, which expects C"


@pytest.mark.slow
def test_wrong_keys_are_found_in_real_verdicts(database, cli, tmp_path):
    need("python")
    double, printing = "def f(n):\n    return 2 * n", "print(2 * int(input()))"
    problems = {
        "stdin": (printing, [{"input": "2", "output": "4"}, {"input": "21", "output": "43"}]),
        "asserts": (double, "assert f(2) == 4\nassert f(21) == 43"),
        "right": (double, "assert f(21) == 42"),
    }
    for model in ("ash", "birch"):
        rows = [
            {"id": key, "response": fenced("python", f"{code}  # {model}"), "tests": tests}
            for key, (code, tests) in problems.items()
        ]
        take(database, write_lines(tmp_path / model / "tasks.jsonl", rows), model=model)
    grade(database, jobs=1)
    for _ in range(2):  # the second time replaces the first
        find_suspects_and_duplicates(database, Filter())
    rows = cli.rows("problems", "--where", "finding:suspect_answer")
    assert {row["id"]: row["flaw"] for row in rows} == {"stdin": "", "asserts": ""}
    with database.read() as session:
        (stdin,), (asserts,) = (findings.of_problem(session, row["problem_id"]) for row in rows)
    assert stdin.summary == "2 models give 42 on test 2, which expects 43"
    assert "Models: ash, birch\nInput:\n    21\nExpected:\n    43\nGiven:\n    42" in stdin.evidence
    assert "f(21) == 43" in asserts.summary
