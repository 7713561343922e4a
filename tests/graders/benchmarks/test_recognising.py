"""Whose file it is, where several benchmarks have ids of its form."""

import json

import pytest

from graders.model.status import Status
from tests.graders.benchmarks.rows import BIGCODEBENCH, HUMAN_EVAL, MULTIPL_E, PACK
from tests.support import cases, grade, need, take, write_json, write_lines

BODY = "    return abs(n) * 3\n"


@pytest.mark.parametrize("key", ["Python/1", "Java/1", "BigCodeBench/1x", MULTIPL_E["name"]])
def test_a_row_with_tests_of_its_own_keeps_them(database, tmp_path, key):
    row = {"task_id": key, "prompt": "Triple n.", "test": "assert triple(4) == 12", "completion": BODY}
    take(database, write_lines(tmp_path / "wren.jsonl", [row]))
    assert cases(database)[0].reply.suite.code.read() == row["test"]


def test_a_file_with_two_benchmarks_marks_is_put_to_the_user(database, tmp_path):
    rows = [{"task_id": key, "completion": BODY} for key in ("Python/1", "BigCodeBench/1")]
    path = write_lines(tmp_path / "wren.jsonl", rows)
    assert "bigcodebench or humanevalpack" in take(database, path).errors[str(path)]


def test_rows_keep_their_benchmark_when_a_prompt_gives_them_human_evals_columns(database, tmp_path):
    row = BIGCODEBENCH | {"prompt": "Triple n.", "completion": BODY}
    (taken,) = take(database, write_lines(tmp_path / "wren.jsonl", [row])).taken[-1:]
    assert taken.benchmark == "bigcodebench"


def test_mceval_is_a_table(database, tmp_path):
    row = HUMAN_EVAL | {"task_id": "Python/1", "signature": "def triple(n):", "completion": BODY}
    assert [each.benchmark for each in take(database, write_lines(tmp_path / "a.jsonl", [row])).taken] == [
        "custom"
    ]


@pytest.mark.parametrize("key", ["Python/1", "BigCodeBench/1"])
def test_replies_go_to_the_imported_problems_that_have_their_ids(database, tmp_path, key):
    take(database, write_lines(tmp_path / "problems.jsonl", [HUMAN_EVAL | {"task_id": key}]))
    take(database, write_lines(tmp_path / "wren.jsonl", [{"task_id": key, "completion": BODY}]))
    assert cases(database)[0].problem.prompt == HUMAN_EVAL["prompt"]


def test_further_assertions_beside_a_benchmarks_tests_are_run(database, tmp_path):
    need("python")
    row = HUMAN_EVAL | {
        "test_case_list": ["assert triple(-1) == -3"],
        "completions": [BODY, "    return n * 3"],
    }
    take(database, write_lines(tmp_path / "wren.jsonl", [row]))
    assert grade(database) == [Status.WRONG_ANSWER, Status.PASSED]


def test_bigcodebench_gives_a_reply_os_and_sys(database, tmp_path):
    need("python")
    row = BIGCODEBENCH | {"solution": "def task_func(n):\n    return n * 3 * len(os.sep)\n"}
    assert not take(database, write_lines(tmp_path / "wren.jsonl", [row])).warnings()
    assert grade(database) == [Status.PASSED]


def test_humaneval_has_three_seconds(database, tmp_path):
    need("python")
    take(database, write_lines(tmp_path / "wren.jsonl", [HUMAN_EVAL | {"completion": "    return n\n"}]))
    grade(database)
    assert cases(database)[0].evidence.steps[-1].limits.cpu_seconds == pytest.approx(3, abs=0.5)


def test_programs_from_explanations_are_a_variant_of_humanevalpack(database, tmp_path):
    programs = [[PACK["prompt"] + PACK["canonical_solution"]]]
    generations = write_json(tmp_path / "generations_humanevalexplainsynthesize-js.json", programs)
    (taken,) = take(database, generations).taken
    assert (taken.benchmark, taken.variant) == ("humanevalpack", "explain")


def test_a_fence_that_a_chat_for_an_api_leaves_open_begins_the_reply(database, tmp_path):
    chat = [{"role": "user", "content": "Triple n."}, {"role": "assistant", "content": "```python\n"}]
    arguments = {"gen_args_0": {"arg_0": [json.dumps(chat)]}}
    row = {"doc_id": 0, "doc": HUMAN_EVAL, "resps": [[BODY]], "arguments": arguments}
    take(database, write_lines(tmp_path / "wren/samples_humaneval_instruct.jsonl", [row]))
    assert cases(database)[0].reply.text == f"```python\n{BODY}"
