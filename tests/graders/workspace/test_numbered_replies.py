"""Replies that have only an id go to the imported problems that have it."""

import pytest

from tests.graders.benchmarks.rows import APPS, HUMAN_EVAL, MBPP, TACO
from tests.support import cases, take, write_lines

REPLY = {"response": "print(12)"}


def placed(database):
    return [(case.sample.benchmark, bool(case.problem and case.problem.suite)) for case in cases(database)]


@pytest.mark.parametrize(
    ("benchmark", "problem", "reply"),
    [
        ("apps", APPS, {"problem_id": 0} | REPLY),
        ("apps", APPS, {"id": 0, "prompt": f"Solve this. {APPS['question']}"} | REPLY),
        ("taco", TACO, {"task_id": 0, "completion": "print(12)"}),
        ("mbpp", MBPP, {"task_id": 11} | REPLY),
    ],
)
def test_numbered_replies_go_to_the_imported_problems(database, tmp_path, benchmark, problem, reply):
    files = write_lines(tmp_path / "test.jsonl", [problem]), write_lines(tmp_path / "wren.jsonl", [reply])
    report = take(database, *files)
    assert placed(database) == [(benchmark, True)]
    assert f"taken for {benchmark}" in report.remarks()[0]
    assert not report.warnings()


@pytest.mark.parametrize(
    "rows",
    [
        [{"id": 0, "prompt": "Greet the user."}],
        [{"id": 0, "language": "python"}],
        [{"id": 0, "tests": "assert True"}],
        [{"id": 0}, {"id": 1}],
    ],
    ids=["other prompt", "language", "tests", "unknown id"],
)
def test_a_table_that_only_shares_numbers_stays_a_table(database, tmp_path, rows):
    take(database, write_lines(tmp_path / "test.jsonl", [APPS]))
    take(database, write_lines(tmp_path / "wren.jsonl", [row | REPLY for row in rows]))
    assert {case.sample.benchmark for case in cases(database)} == {"custom"}


def test_of_two_holders_the_path_or_the_user_chooses(database, tmp_path):
    take(database, write_lines(tmp_path / "a.jsonl", [APPS]), write_lines(tmp_path / "b.jsonl", [TACO]))
    report = take(database, write_lines(tmp_path / "wren.jsonl", [{"task_id": 0} | REPLY]))
    assert sorted(report.unclear.names) == ["apps", "taco"]
    take(database, write_lines(tmp_path / "taco/wren.jsonl", [{"task_id": 0} | REPLY]))
    assert placed(database) == [("taco", True)]


def test_a_copy_of_the_problems_tests_beside_a_sample_needs_no_word(database, tmp_path):
    sample = {"task_id": "HumanEval/0", "completion": "    return 12", "test": HUMAN_EVAL["test"]}
    files = write_lines(tmp_path / "p.jsonl", [HUMAN_EVAL]), write_lines(tmp_path / "wren.jsonl", [sample])
    report = take(database, *files)
    assert placed(database) == [("human-eval", True)]
    assert not report.warnings()


def test_other_tests_beside_a_sample_are_asked_about(database, tmp_path):
    take(database, write_lines(tmp_path / "p.jsonl", [HUMAN_EVAL]))
    sample = {"task_id": "HumanEval/0", "completion": "    return 12", "test": "assert triple(5) == 15"}
    path = write_lines(tmp_path / "wren.jsonl", [sample])
    assert "--benchmark custom grades by that column" in take(database, path).complaints()[0]
    assert not take(database, path, benchmark="human-eval").warnings()
    assert placed(database) == [("human-eval", True)]
