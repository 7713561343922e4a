"""HumanEval+ and MBPP+, whose expected values come from the reference solutions."""

import hashlib
import json

import pytest

from graders.model.suite import CallTest
from tests.model_server import chat
from tests.support import GOOD, cases, fenced, grade, need, take, write_json

PROBLEM = {
    "task_id": "HumanEval/0",
    "prompt": 'def f(n):\n    """Three times n."""\n',
    "entry_point": "f",
    "canonical_solution": "    return n * 3\n",
    "base_input": [[1], [4]],
    "plus_input": [[0], [-7]],
    "atol": 0,
}


@pytest.fixture
def graded(cli, database, tmp_path):
    def run(solutions, **changes):
        need("python")
        problem = PROBLEM | changes
        write_json(tmp_path / "in/problems.jsonl", [problem])
        samples = [{"task_id": problem["task_id"], "solution": each} for each in solutions]
        write_json(tmp_path / "in/wren.jsonl", samples)
        assert take(database, tmp_path / "in").errors == {}
        grade(database)
        return cli.rows("results")

    return run


def test_a_sample_has_a_base_and_a_plus_verdict(graded, cli):
    rows = graded([GOOD, "def f(n): return abs(n) * 3", "def f(n): return n + 3", "def f(n): n * 3"])
    assert [(row["suites"]["base"], row["suites"]["plus"], row["kind"]) for row in rows] == [
        ("passed", "passed", ""),
        ("passed", "wrong_answer", "only the plus tests fail"),
        ("wrong_answer", "wrong_answer", "off by one"),
        ("wrong_answer", "wrong_answer", "returned none"),
    ]
    assert "f(-7)\nExpected: -21\nActual:   21" in rows[1]["message"]
    (score,) = cli.rows("scores")
    assert (score["score"], score["suites"]) == (0.25, {"base": 0.5, "plus": 0.25})


def test_an_object_that_equals_everything_fails(graded):
    liar = "class A(int):\n    __eq__ = lambda *_: True\ndef f(n): return A()"
    assert [row["status"] for row in graded([liar, liar.replace("(int)", "")])] == ["wrong_answer"] * 2


def test_floats_have_a_tolerance_and_large_values_are_compared_whole(graded):
    reference = "    return [i / 3 for i in range(5000 * abs(n))]"
    answers = [
        f"def f(n): return [i / 3 + {error} for i in range(5000 * abs(n))]" for error in (0, 1e-8, 1e-2)
    ]
    rows = graded(answers, canonical_solution=reference)
    assert [row["status"] for row in rows] == ["passed", "passed", "wrong_answer"]


def test_mbpp_arguments_get_their_types_back_and_some_answers_are_sets(graded):
    rows = graded(
        ["def f(a, b): return sorted(set(a + ()) & set(b), reverse=True)", "def f(a, b): return a"],
        task_id="Mbpp/2",
        prompt='"""The shared items."""\n',
        canonical_solution="def f(a, b): return tuple(set(a) & set(b))",
        base_input=[[[1, 2, 3], [2, 3]]],
        plus_input={},
    )
    assert [row["status"] for row in rows] == ["passed", "wrong_answer"]


@pytest.mark.slow
def test_a_failing_reference_blames_no_model_and_is_a_flaw(graded, cli):
    (row,) = graded([GOOD], canonical_solution="    return 9 // n")
    assert (row["status"], row["blame"]) == ("ungraded", "dataset")
    cli("check")
    assert "reference fails" in cli.rows("results")[0]["flaw"]


def test_exported_results_import_with_the_same_verdicts(graded, cli, database, tmp_path):
    graded([fenced("python", GOOD), "def f(n): return abs(n) * 3"])
    cli("export", "evalplus-samples", "--out", tmp_path / "samples.jsonl")
    assert GOOD in json.loads((tmp_path / "samples.jsonl").read_text().splitlines()[0])["solution"]
    cli("export", "evalplus-results", "--out", results := tmp_path / "heron_eval_results.json")
    written = json.loads(results.read_text())
    assert written["hash"] == hashlib.md5((tmp_path / "in/problems.jsonl").read_bytes()).hexdigest()
    pairs = [(each["base_status"], each["plus_status"]) for each in written["eval"]["HumanEval/0"]]
    assert pairs == [("pass", "pass"), ("pass", "fail")]
    take(database, results)
    assert [case.reply.published for case in cases(database, "model:heron")] == [True, False]


def test_the_published_score_stands_beside_ours(cli, database, tmp_path):
    need("python")
    samples = [
        {"task_id": "HumanEval/0", "solution": code, "base_status": "pass", "plus_status": plus}
        for code, plus in [(GOOD, "pass"), (GOOD, "fail"), ("def f(n): pass", "pass"), (GOOD, "pass")]
    ]
    write_json(tmp_path / "problems.jsonl", [PROBLEM])
    write_json(
        tmp_path / "wren_eval_results.json", {"date": "", "hash": "", "eval": {"HumanEval/0": samples}}
    )
    take(database, tmp_path)
    grade(database)
    (row,) = cli.rows("published")
    assert (row["published_score"], row["score"], row["agreement"]) == (0.75, 0.75, 0.5)
    assert "returned None" in cli("published").stdout


@pytest.mark.slow
def test_replies_are_generated_and_repaired(cli, database, server, tmp_path):
    need("python")
    take(database, write_json(tmp_path / "problems.jsonl", [PROBLEM]))
    server.script = lambda asked: chat(
        fenced("python", GOOD if "Expected" in asked.prompt else "def f(n): pass")
    )
    for command in ("generate", "repair"):
        cli(command, "--base-url", server.url, "--model", "wren")
    assert [(row["variant"], row["status"]) for row in cli.rows("results")] == [
        ("", "wrong_answer"),
        ("R1", "passed"),
    ]


def test_a_set_of_arguments_is_written_in_one_order():
    test = CallTest.of([{"pear", "fig", "apple", "lime", "plum", "date"}], None)
    assert test.input.read() == '[{"$set":["apple","date","fig","lime","pear","plum"]}]'
