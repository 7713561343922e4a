"""DS-1000 and HumanEval-Infilling, whose replies are parts of a program."""

import pytest

from graders.benchmarks import registry
from graders.model.status import Status
from tests.graders.benchmarks.rows import HUMAN_EVAL
from tests.support import cases, fenced, grade, need, take, write_lines

GAP = HUMAN_EVAL | {
    "task_id": "RandomSpanInfilling/HumanEval/0/1",
    "prompt": "def triple(n):\n    ret",
    "canonical_solution": "urn n *",
    "suffix": " 3\n",
}
METADATA = {"problem_id": 0, "library": "Numpy", "perturbation_origin_id": 0}
DS_1000 = {
    "prompt": "Triple n.\n<code>\ndef f(n):\n",
    "reference_code": "    return n * 3\n",
    "metadata": METADATA,
    "code_context": """
def exec_test(result, ans):
    assert isinstance(
        result, int
    )
    return int(result == ans)

def test_execution(solution):
    names = {}
    exec("def f(n):\\n" + solution + "\\nresult = f(4)", names)
    assert exec_test(names["result"], 12)

def test_string(solution):
    assert "+" not in solution
""",
}


@pytest.fixture(autouse=True)
def python():
    need("python")


def test_a_gap_may_begin_inside_a_word(database, tmp_path):
    samples = [{"task_id": GAP["task_id"], "completion": text} for text in ("urn n *", "urn n +")]
    take(database, write_lines(tmp_path / "wren.jsonl", samples), write_lines(tmp_path / "gaps.jsonl", [GAP]))
    assert grade(database, "benchmark:humaneval-infilling") == [Status.PASSED, Status.WRONG_ANSWER]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ("    return n * 3\n</code>\nThat is all.", Status.PASSED),
        (fenced("python", "    return n * len('''abc''')"), Status.PASSED),
        (fenced("", "    return n * 3"), Status.PASSED),
        ("    return n * 4\n", Status.WRONG_ANSWER),
        ("    return n + n + n\n", Status.WRONG_ANSWER),
        ("    raise SystemExit(0)\n", Status.INVALID_ANSWER),
        ("</code>", Status.NO_CODE),
    ],
)
def test_a_snippet_is_cut_out_and_put_into_the_template(database, tmp_path, reply, status):
    answers = write_lines(tmp_path / "wren-answers.jsonl", [{"code": [reply], "metadata": METADATA}])
    take(database, answers, write_lines(tmp_path / "ds1000.jsonl", [DS_1000]))
    assert grade(database, "model:wren level:Numpy") == [status]


@pytest.mark.slow
def test_a_problem_gets_the_library_set_although_its_code_runs_as_a_string(
    cli, mirror, monkeypatch, tmp_path
):
    mirror.publish("python", "numpy", "1.0.0", "THREE = 3")
    monkeypatch.setattr(registry.get("ds-1000"), "library_set", {"numpy": "1.0.0"})
    problem = DS_1000 | {"code_context": f"# It's '''é'''.\nimport numpy\n{DS_1000['code_context']}"}
    answers = write_lines(
        tmp_path / "wren-answers.jsonl", [{"code": "    return n * 3", "metadata": METADATA}]
    )
    cli("import", answers, write_lines(tmp_path / "ds1000.jsonl", [problem]))
    cli("libraries", "add", "--for", "ds-1000", "--yes")
    cli("grade")
    assert [(row["status"], row["libraries"]) for row in cli.rows("results")] == [
        ("passed", {"numpy": "1.0.0"})
    ]


def test_bare_snippets_are_taken_if_the_benchmark_is_named(database, tmp_path):
    take(database, write_lines(tmp_path / "ds1000.jsonl", [DS_1000]))
    take(database, write_lines(tmp_path / "wren.jsonl", [{"id": 0, "reply": "x"}]), benchmark="ds-1000")
    assert cases(database)[0].problem.prompt == DS_1000["prompt"]


@pytest.mark.slow
def test_the_check_finds_no_flaw_in_sound_problems(cli, tmp_path):
    cli("import", write_lines(tmp_path / "a.jsonl", [DS_1000]), write_lines(tmp_path / "b.jsonl", [GAP]))
    assert cli.rows("check") == []


@pytest.mark.slow
@pytest.mark.parametrize(("row", "reply"), [(DS_1000, "    return n * 3\n"), (GAP, "urn n *")])
def test_a_model_can_be_asked(cli, database, server, tmp_path, row, reply):
    cli("import", write_lines(tmp_path / "problems.jsonl", [row]))
    server.script = lambda asked: reply
    cli("generate", "--base-url", server.url, "--model", "wren")
    assert grade(database) == [Status.PASSED]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("snippet", "message"),
    [
        ("    return n * 4", "The result is not the expected one.\nExpected:\n12\nActual:\n16"),
        ("    return str(n)", "The check failed: assert isinstance(result, int)"),
        ("    assert n < 0, 'too large'", "An assertion fails while the snippet runs.\ntoo large"),
        (
            "    return n + n + n",
            "The result is right, but the code breaks a rule on its words: assert '+' not in solution",
        ),
    ],
)
def test_a_failure_shows_the_problems_own_check(database, tmp_path, snippet, message):
    answers = write_lines(tmp_path / "wren-answers.jsonl", [{"code": snippet, "metadata": METADATA}])
    take(database, answers, write_lines(tmp_path / "ds1000.jsonl", [DS_1000]))
    assert grade(database) == [Status.WRONG_ANSWER]
    assert cases(database)[0].attempt.message == message


@pytest.mark.slow
def test_a_snippet_that_sets_no_result_is_told_so(database, tmp_path):
    context = DS_1000["code_context"].replace("\\nresult = f(4)", "")
    problem = DS_1000 | {"code_context": context, "reference_code": "    pass\nresult = 12"}
    answers = write_lines(tmp_path / "wren-answers.jsonl", [{"code": "    pass", "metadata": METADATA}])
    take(database, answers, write_lines(tmp_path / "ds1000.jsonl", [problem]))
    assert grade(database) == [Status.RUNTIME_ERROR]
    assert cases(database)[0].sample.cause == "result is not set"
