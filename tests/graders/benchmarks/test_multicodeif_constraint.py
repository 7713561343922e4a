"""The scorer `constraint`: how labels and prompts become rules."""

import json
import sqlite3
from contextlib import closing

import pytest

from graders.benchmarks.multicodeif.constraint import ConstraintScorer
from graders.benchmarks.multicodeif.reading import problems_in
from graders.model.cause import FLAWED_PROBLEM
from graders.model.reply import Reply
from graders.model.status import Status
from graders.model.verdict import Verdict
from graders.scorers.scorer import Question, Submission
from graders.workspace.analysis.lines import failing_lines
from store.migrations import chains
from tests.support import cases, drive, fenced, need, take, write_json

LEVELS = [
    ("python;list;['append']", "Write a Python function that keeps scores in a list with 'append'."),
    ("python;list;10", "In Python, keep scores in a list with 'append'. The list must not exceed 10 scores."),
    ("python;list;5", "In Python, keep scores in a list with 'append'. The list must not exceed 5 scores."),
]
CHAIN = [
    {"id": level + 1, "category": "data_structure", "level": level, "prompt": prompt, "answer": answer}
    for level, (answer, prompt) in enumerate(LEVELS)
]
UNLIMITED = "scores = []\nscores.append(1)"


def started(records, code):
    problem = problems_in(records, "", "renamed")[-1]
    language = problem.reference.partition(";")[0].lower()
    reply = Reply(group="renamed", key="1", text=fenced(language, code))
    return ConstraintScorer().grade(Submission(reply, problem, language))


def verdict_on(records, code):
    grading = started(records, code)
    return grading if isinstance(grading, Verdict) else drive(grading)


def single(constraint, answer, prompt, category="syntax"):
    return [{"id": 1, "category": category, "constraint": constraint, "prompt": prompt, "answer": answer}]


@pytest.mark.parametrize(
    ("constraint", "answer", "prompt", "status"),
    [
        ("type", "python;list", "Use a Python list.", Status.PASSED),
        ("size", "python;list;1000", "A Python list must handle up to 1,000 scores.", Status.PASSED),
        ("size", "python;list;1000", "A Python list must not exceed 1,000 scores.", Status.WRONG_ANSWER),
        ("size", "python;list;1000", "A Python list can hold a maximum of 1000.", Status.UNGRADED),
        (
            "operation",
            "python;list;['append','pop']",
            "Use a list's 'append' and 'pop'.",
            Status.WRONG_ANSWER,
        ),
        ("operation", "python;list;['append','pop']", "Allow a list only 'append' and 'pop'.", Status.PASSED),
        ("operation", "python;list;['extend']", "Allow a list only 'extend'.", Status.WRONG_ANSWER),
        ("function", "python;list.append", "Call append in Python.", Status.PASSED),
        ("library", "python;numpy", "Use NumPy in Python.", Status.WRONG_ANSWER),
    ],
)
def test_a_reply_is_held_to_what_the_prompt_asks(constraint, answer, prompt, status):
    verdict = verdict_on(single(constraint, answer, prompt), UNLIMITED)
    assert verdict.status is status, verdict.message


@pytest.mark.parametrize(
    ("constraint", "answer", "prompt"),
    [
        ("brace_block_formatting", "python;Allman", "Write Python with Allman braces."),
        ("naming_convention", "python;function:kebab-case", "Name Python functions in kebab-case."),
        ("naming_convention", "python;class:snake_case", "Write a class named `DataSet`, in snake_case."),
        ("size", "python;list;2000", "A Python list must not exceed 200 scores."),
        ("function", "python;fillna", "Call dropna in Python."),
        ("size", "python;list;many", "Use a Python list."),
        ("function", "", "Call anything."),
    ],
)
def test_a_prompt_that_cannot_be_met_or_that_its_label_contradicts_is_flawed(constraint, answer, prompt):
    verdict = verdict_on(single(constraint, answer, prompt), UNLIMITED)
    assert (verdict.status, verdict.cause) == (Status.UNGRADED, FLAWED_PROBLEM)


def test_the_output_type_file_asks_for_a_parameter():
    records = single("output_type", "python;total;List", "Write `total` in Python, which takes a list.")
    assert verdict_on(records, "def total(x: list) -> int:\n    return 0").status is Status.PASSED


def test_a_constraint_that_needs_a_model_is_a_question():
    assert isinstance(started(single("type", "greedy", "Be greedy.", "algorithm"), UNLIMITED), Question)


def test_a_multi_level_reply_is_held_to_the_levels_before():
    verdict = verdict_on(CHAIN[:2], "scores = [1]\nassert len(scores) <= 10")
    assert [test.status for test in verdict.tests] == [Status.WRONG_ANSWER, Status.PASSED]


def test_a_size_that_a_later_level_replaces_is_left_out():
    verdict = verdict_on(CHAIN, f"{UNLIMITED}\nassert len(scores) <= 5")
    assert (verdict.status, verdict.counts.total) == (Status.PASSED, 2)


def test_problems_that_were_stored_without_their_chain_get_it(database, tmp_path):
    take(database, write_json(tmp_path / "multi_level/data_structure.json", CHAIN))
    with closing(sqlite3.connect(database.path)) as connection:
        imported = connection.execute("SELECT details FROM problem ORDER BY id").fetchall()
        connection.execute("UPDATE problem SET details = ?", imported[0])
        chains.convert(connection)
        assert connection.execute("SELECT details FROM problem ORDER BY id").fetchall() == imported
    assert json.loads(imported[2][0])["earlier"] == [LEVELS[0][0], LEVELS[1][0]]


@pytest.mark.slow
def test_grading_gives_the_soft_and_the_hard_score_beside_the_main_one(cli, database, tmp_path):
    need("python")
    write_json(tmp_path / "multi_level/data_structure.json", CHAIN[:2])
    reply = fenced("python", f"{UNLIMITED}\nMOST = 10")
    replies = [{"id": row["id"], "response": [[row["prompt"], reply]]} for row in CHAIN[:2]]
    write_json(tmp_path / "results/multi_level/wren/data_structure_wren_20260101_120000.json", replies)
    cli("import", tmp_path / "multi_level", tmp_path / "results")
    cli("grade")
    (main,), (constraint,) = cli.rows("scores"), cli.rows("scores", "--scorer", "constraint")
    assert (main["score"], "soft" in main) == (1, False)
    assert (constraint["soft"], constraint["hard"]) == (0.75, 0.5)
    failed = cases(database.through("constraint"))[1]
    assert failing_lines(failed.attempt) == {"main.py": {3}}


@pytest.mark.parametrize(
    ("call", "status"),
    [("pop()", Status.PASSED), ("sort()", Status.UNGRADED), ("clear()", Status.WRONG_ANSWER)],
)
def test_operations_that_are_examples_forbid_only_what_is_refused(call, status):
    prompt = "Change a Python list only with basic operations like append() and pop(), without clear()."
    records = single("operation", "python;list;['append','pop']", prompt, "data_structure")
    assert verdict_on(records, f"{UNLIMITED}\nscores.{call}").status is status


def test_an_operation_that_the_prompt_refuses_is_not_demanded():
    prompt = "Fill a Python list with append(). You must prohibit emptying it, such as by clear()."
    records = single("operation", "python;list;['append','clear']", prompt, "data_structure")
    assert verdict_on(records, UNLIMITED).status is Status.PASSED


def test_a_later_level_may_allow_another_operation():
    first = "Change a Python list with only `append`."
    levels = [("['append']", first), ("['append','clear']", f"{first} It is cleared at the end.")]
    records = [
        CHAIN[level] | {"answer": f"python;list;{operations}", "prompt": prompt}
        for level, (operations, prompt) in enumerate(levels)
    ]
    assert verdict_on(records, f"{UNLIMITED}\nscores.clear()").status is Status.PASSED
