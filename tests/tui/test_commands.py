import json
import os
import sys

import pytest

from tests.support import BROKEN, GOOD, data, fenced, need, take, write_replies, write_set


def compile_test(cli, root, *more, replies="replies", **options):
    folders = [
        "--output_dir",
        root / replies,
        "--prompt_dir",
        root / "prompts",
        "--detail_dir",
        root / "details",
    ]
    return cli("compile-test", *folders, "--save_path", root / "out/all.json", *more, **options)


def read(path):
    return json.loads(path.read_text())


@pytest.mark.slow
def test_compile_test_writes_the_scripts_files(cli, database, tmp_path):
    need("python")
    take(database, write_replies(tmp_path / "elsewhere/stranger", "syntax", [GOOD]))
    write_set(tmp_path, [fenced("python", GOOD), BROKEN])
    write_replies(tmp_path / "replies/wren", "lost", [fenced("zig", "x")])
    assert "Prompt file not found" in compile_test(cli, tmp_path).stderr
    assert read(tmp_path / "out/all.json") == {
        "wren": {
            "lost": {"total": 1, "matched": 0, "score": 0, "ungraded": 1, "unpaired": 1},
            "syntax": {"total": 2, "matched": 1, "score": 0.5},
            "overall": {"total": 3, "matched": 1, "score": 1 / 3, "ungraded": 1, "unpaired": 1},
        }
    }
    good, broken = read(tmp_path / "details/wren/syntax_compilation.json")
    assert good == {
        "id": 0,
        "category": "syntax",
        "constraint": "type",
        "prompt": "Task number 1 of syntax: triple the argument.",
        "answer": "python",
        "generated_code": GOOD,
        "is_matched": True,
        "error_message": "",
    }
    assert (broken["id"], broken["is_matched"], "SyntaxError" in broken["error_message"]) == (1, False, True)


def test_compile_test_on_self_repair_and_one_model(cli, tmp_path):
    need("python")
    write_set(tmp_path, [GOOD])
    for place, reply in (("R1/wren", BROKEN), ("R2/wren", GOOD), ("R1/heron", GOOD)):
        write_replies(tmp_path / "self_repair" / place, "syntax", [reply])
    compile_test(cli, tmp_path, "--model", "wren", replies="self_repair")
    scores = {key: value["overall"]["score"] for key, value in read(tmp_path / "out/all.json").items()}
    assert scores == {"R1/wren": 0, "R2/wren": 1}
    assert (tmp_path / "details/R2/wren/syntax_compilation.json").exists()


@pytest.mark.parametrize("fault", ["folder", "model", "target"])
def test_compile_test_refuses_before_any_work(cli, tmp_path, fault):
    write_set(tmp_path, [GOOD])
    if fault == "target":
        (tmp_path / "out").write_text("a file")
    more = ["--model", "nobody"] if fault == "model" else []
    done = compile_test(cli, tmp_path, *more, replies="nowhere" if fault == "folder" else "replies", expect=1)
    assert {"folder": "nowhere", "model": "It has: wren", "target": "out is not a folder"}[
        fault
    ] in done.stderr
    assert not (tmp_path / "details").exists()


@pytest.mark.slow
def test_from_import_to_rows_under_a_plain_locale(cli, tmp_path):
    need("java")
    write_set(tmp_path, ["class T { char c = 'ñ'; }", "class T { \x1b[2J }", None], label="Java")
    (tmp_path / "replies/wren/cut_wren_1.json").write_text('[{"id": 1')
    plain = {"LC_ALL": "C"}
    assert "cut_wren_1.json: not valid JSON" in cli("import", tmp_path, expect=1, env=plain).stderr
    assert cli("grade", env=plain).stdout == ""
    rows = cli.rows("results", env=plain)
    assert [(row["id"], row["language"], row["status"]) for row in rows] == [
        ("1", "java", "passed"),
        ("2", "java", "compile_error"),
        ("3", "java", "no_code"),
    ]
    assert "\x1b" not in cli("results", env=plain).stdout
    wanted = {
        "benchmark": "multicodeif",
        "model": "wren",
        "variant": "",
        "group": "syntax",
        "total": 3,
        "passed": 1,
    }
    (score,) = cli.rows("scores")
    assert score.items() >= (wanted | {"ungraded": 0, "pending": 0, "score": 1 / 3, "lenient": 1 / 3}).items()


@pytest.mark.parametrize(
    "arguments", [("results", "--where", "modle:x"), ("grade", "--timeout", "nan"), ("setup", "zig"), ()]
)
def test_wrong_usage(cli, arguments):
    assert "Error: " in cli(*arguments, expect=2).stderr


@pytest.mark.slow
def test_without_a_sandbox_grading_must_be_asked_for(cli, database, tmp_path):
    take(database, write_set(tmp_path, [GOOD]))
    (tmp_path / ".bin").mkdir()
    (tmp_path / ".bin/python3").symlink_to(os.path.realpath(sys.executable))
    (tmp_path / ".bin/bwrap").symlink_to("/bin/false")
    bare = {"PATH": str(tmp_path / ".bin"), "CODEEVAL_TOOLCHAINS": str(tmp_path / ".none")}
    assert [row["version"] for row in cli.rows("doctor", "sandbox", env=bare)] == ["landlock"]
    bare["CODEEVAL_SANDBOX"] = "bubblewrap"
    assert "--no-sandbox" in cli("grade", expect=1, env=bare).stderr
    assert [row["state"] for row in cli.rows("doctor", "bubblewrap", "rust", expect=1, env=bare)] == [
        "broken",
        "missing",
    ]
    assert "conda_forge" in cli("setup", "rust", "--dry-run", env=bare).stdout
    assert not (tmp_path / ".none").exists()
    cli("grade", "--no-sandbox", env=bare)
    assert [(row["status"], row["sandbox"]) for row in cli.rows("results")] == [("passed", "none")]


@pytest.mark.slow
def test_the_demo(cli):
    need("python")
    assert "demo-heron-70b" in cli("demo").stdout
    assert {row["status"] for row in cli.rows("results")} >= {
        "passed",
        "compile_error",
        "no_code",
        "ungraded",
    }
    assert not cli.rows("results", "--where", "status:pending")


@pytest.mark.slow
def test_a_published_constraint_is_graded_whole(cli):
    need("python", "java", "rust", "cpp")
    root = data("multicodeif")
    replies = next((root / "results/single_level/gpt-4o").glob("algorithm_space_complexity_*"))
    cli("import", root / "dataset/instructions/single_level/algorithm_space_complexity.json", replies)
    cli("grade")
    (score,) = cli.rows("scores")
    assert (score["total"], score["ungraded"], score["pending"]) == (55, 0, 0)
    assert score["score"] > 0.8
