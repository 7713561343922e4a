"""MBPP and BigCodeBench."""

from tests.graders.benchmarks.rows import BIGCODEBENCH, MBPP, TRIPLE
from tests.support import cases, fenced, grade, need, take, write_json, write_lines

SANITIZED = {
    "source_file": "questions.ipynb",
    "task_id": 11,
    "prompt": MBPP["text"],
    "code": TRIPLE,
    "test_imports": ["import math"],
    "test_list": ["assert math.isclose(triple(4), 12)"],
}


def test_mbpp_has_two_groups_with_their_setup_and_imports(database, tmp_path):
    need("python")
    take(database, write_lines(tmp_path / "a.jsonl", [MBPP]), write_json(tmp_path / "b.json", [SANITIZED]))
    replies = [f"[BEGIN]\n{TRIPLE}[DONE]\nMore.", fenced("python", TRIPLE.replace("3", "2"))]
    path = write_lines(tmp_path / "mbpp/wren.jsonl", [{"task_id": 11, "response": each} for each in replies])
    assert "--group sanitized" in take(database, path).warnings()[0]
    take(database, path, group="sanitized", model="heron")
    assert grade(database) == ["passed", "wrong_answer"] * 2
    assert {(c.sample.model, c.sample.group, c.sample.level) for c in cases(database)} == {
        ("wren", "full", "test"),
        ("heron", "sanitized", "test"),
    }


def test_a_table_with_numbers_and_prompts_of_its_own_is_not_taken_for_mbpp(database, tmp_path):
    take(database, write_lines(tmp_path / "a.jsonl", [MBPP]))
    row = {"task_id": 11, "prompt": "Greet the user.", "response": TRIPLE}
    take(database, write_lines(tmp_path / "wren.jsonl", [row]))
    assert cases(database)[0].sample.benchmark == "custom"


def test_bigcodebench_gives_a_reply_the_prompts_imports_and_joins_results_to_samples(database, tmp_path):
    need("python")
    right, wrong = (f"def task_func(n):\n    return operator.mul(n, {factor})" for factor in (3, 2))
    write_lines(tmp_path / "in/set.jsonl", [BIGCODEBENCH])
    name = "in/wren-instruct--bigcodebench-complete--vllm-0-1-sanitized_calibrated"
    rows = [{"task_id": "BigCodeBench/0", "solution": code} for code in (right, wrong)]
    write_lines(tmp_path / f"{name}.jsonl", rows)
    results = [
        row | {"solution": f"{BIGCODEBENCH['code_prompt']}\n    pass\n{row['solution']}", "status": status}
        for row, status in zip(rows, ("pass", "fail"), strict=True)
    ]
    write_json(tmp_path / f"{name}_eval_results.json", {"date": "", "eval": {"BigCodeBench/0": results}})
    assert take(database, tmp_path / "in").warnings() == []
    assert grade(database) == ["passed", "wrong_answer"]
    assert [(c.sample.model, c.sample.group, c.reply.published) for c in cases(database)] == [
        ("wren-instruct", "complete", verdict) for verdict in (True, False)
    ]


def test_a_problem_whose_reference_fails_or_lacks_a_library_blames_no_model(database, tmp_path, bare_python):
    need("python")
    flawed = BIGCODEBENCH | {"canonical_solution": "    return 0", "completion": "    return 1"}
    lacking = flawed | {"task_id": "BigCodeBench/1", "test": f"import folium\n{BIGCODEBENCH['test']}"}
    take(database, write_lines(tmp_path / "wren.jsonl", [flawed, lacking]))
    assert grade(database) == ["ungraded"] * 2
    assert [case.sample.cause for case in cases(database)] == ["flawed problem", "tests lack a library"]


def test_the_library_set_is_planned_from_the_catalogue(cli):
    plan = cli("libraries", "add", "--for", "bigcodebench", "--dry-run").stderr
    assert "scikit-learn 1.3.1" in plan
    assert "bigcodebench" in cli("libraries", "add", "--for", "mbpp", expect=1).stderr


def test_what_is_cut_off_after_the_function_is_dropped(database, tmp_path):
    need("python")
    replies = [f"{TRIPLE}\nprint(triple(", f"{TRIPLE}\ndef triple(n):\n    return (n +"]
    take(database, write_lines(tmp_path / "wren.jsonl", [MBPP | {"response": replies}]))
    assert grade(database) == ["passed", "compile_error"]
