"""The plug-in in `examples`, from its installation to its removal."""

import ast
import json
import re
import shutil
import subprocess
import sys

import pytest

from graders.workspace import selection
from tests.plug_ins import on_path, write_plug_in
from tests.support import ROOT, fenced, grade, need, take, write_json
from tests.tui.piloting import sees
from tui.app import CodeEvalApp

EXAMPLE = ROOT / "examples/golf"


def test_the_example_imports_only_the_public_package():
    nodes = [node for file in EXAMPLE.rglob("*.py") for node in ast.walk(ast.parse(file.read_text()))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert {name for name in modules if name.split(".")[0] not in sys.stdlib_module_names} == {"codeeval"}


def test_the_plug_in_of_the_docs_works(database, tmp_path):
    source = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/plug-ins.md").read_text())[0]
    rows = [{"question": "2+2", "sum": "4", "guess": "5"}, {"question": "2+3", "sum": 5, "guess": "5"}]
    with on_path(write_plug_in(tmp_path / "site", source, "codeeval_sums", "Sums")):
        take(database, write_json(tmp_path / "wren.json", rows))
        assert grade(database) == ["wrong_answer", "passed"]


@pytest.mark.long
async def test_the_example_is_installed_used_and_removed(cli, database, server, tmp_path):
    need("python")
    source, site = shutil.copytree(EXAMPLE, tmp_path / "golf"), tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "-t", site, source], check=True
    )
    server.script = lambda asked: fenced("python", "print(input().upper())")

    with on_path(site):
        assert "golf wren: 3 replies" in cli("import", EXAMPLE / "data").stderr
        cli("grade")
        assert {row["id"]: row["cause"] for row in cli.rows("results")} == {
            "mirror": "",
            "sum": "over par",
            "shout": "wrong letter case",
        }

        cli("generate", "--base-url", server.url, "--model", "owl", "--where", "id:shout")
        (asked,) = server.asked
        assert asked.prompt.startswith("Write a Python program of at most 22 characters.")
        scores = cli.rows("scores")
        assert [(row["model"], row["score"], row["working"], row["coverage"]) for row in scores] == [
            ("owl", 1, 1, "1/3"),
            ("wren", 1 / 3, 2 / 3, "3/3"),
        ]
        assert "66.7%" in cli("scores").stdout

        assert "holds one model" in cli("export", "scorecard", "--out", tmp_path / "card", expect=1).stderr
        cli("export", "scorecard", "--out", tmp_path / "card", "--where", "model:wren")
        assert json.loads((tmp_path / "card").read_text()) == {
            "mirror": {"par": 20, "length": 20},
            "sum": {"par": 36, "length": 71},
            "shout": {"par": 22, "length": None},
        }
        results, causes = cli.rows("results"), cli.rows("causes")

        async with CodeEvalApp(database).run_test(size=(120, 30)) as pilot:
            await sees(pilot, "course")
            pilot.app.list_samples(selection.parse("model:wren id:sum"))
            await sees(pilot, "Samples · 1 of 1")
            await pilot.press("enter", "2")
            await sees(pilot, "Print the sum", "36 characters")

    assert cli.rows("scores") == [{key: row[key] for key in row if key != "working"} for row in scores]
    assert (cli.rows("results"), cli.rows("causes")) == (results, causes)
    assert "3 samples" in cli("export", "jsonl", "--out", tmp_path / "rows", "--where", "model:wren").stderr
    async with CodeEvalApp(database).run_test(size=(120, 30)) as pilot:
        await sees(pilot, "golf", "course", "wren", "33")
        pilot.app.list_samples(selection.parse("model:wren id:sum"))
        await sees(pilot, "Samples · 1 of 1", "over par")
        await pilot.press("enter", "2")
        await sees(pilot, "Print the sum")

    assert "The plug-in for the benchmark 'golf' is not installed." in cli("rerun").stderr
    assert cli.rows("results") == results
    cli("delete", *(row["import"] for row in cli.rows("imports")), "--yes")
    assert cli.rows("imports") == []
