"""The views for notebooks."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from tests.support import BROKEN, GOOD, ROOT, grade, need, take, write_lines, write_set

MANUAL = (ROOT / "docs/queries.md").read_text().partition("## SQL views")[2]


@pytest.fixture
def view(database, cli, tmp_path):
    need("python")
    take(database, write_set(tmp_path / "in", [GOOD, BROKEN, BROKEN, "superseded"]))
    grade(database)
    take(database, write_set(tmp_path / "in", [GOOD, BROKEN, BROKEN, "pending"]))
    cli("override", "passed", "--where", "id:3", "--reason", "Fine")
    cli("tag", "seen", "--note", "Odd", "--where", "id:2")
    with closing(sqlite3.connect(database.path)) as connection:
        connection.row_factory = sqlite3.Row
        yield lambda name: list(map(dict, connection.execute(f"SELECT * FROM {name}")))


def test_the_views_say_what_the_commands_say(view, cli):
    results = sorted(view("results"), key=lambda row: row["id"])
    assert [row["passed"] for row in results] == [1, 0, 1, None]
    for row, listed in zip(results, cli.rows("results"), strict=True):
        row["tags"] = json.loads(row["tags"])
        shared = (row.keys() & listed.keys()) - {"cpu_seconds", "memory_mb", "message"}
        assert {name: row[name] for name in shared} == {name: listed[name] for name in shared}
    (score,) = view("scores")
    assert score.items() <= cli.rows("scores")[0].items()
    assert [(row["cause"], row["count"]) for row in view("causes")] == [("SyntaxError: expected ':'", 1)]
    assert sorted(row["action"] for row in view("attempts")) == ["grade", "grade", "grade", "override"]


@pytest.mark.slow
def test_the_view_of_results_has_the_lookup_mark(database, tmp_path):
    need("python")
    tests = "assert square(3) == 9\nassert square(5) == 25"
    replies = ["def square(n):\n    return {3: 9, 5: 25}[n]", "def square(n):\n    return n * n"]
    rows = [{"id": "a", "language": "python", "tests": tests, "reply": reply} for reply in replies]
    take(database, write_lines(tmp_path / "wren.jsonl", rows))
    grade(database)
    with closing(sqlite3.connect(database.path)) as connection:
        assert connection.execute("SELECT lookup FROM results ORDER BY n").fetchall() == [(1,), (0,)]


def test_the_manual_lists_every_column_in_order(view):
    rows = re.findall(r"^\| `(\w+)` \|.*\| (`.*) \|$", MANUAL, re.MULTILINE)
    documented = {name: re.findall(r"`(\w+)`", columns) for name, columns in rows}
    names = [row["name"] for row in view("sqlite_master WHERE type = 'view' AND name NOT GLOB '_*'")]
    columns = {name: [row["name"] for row in view(f"pragma_table_info('{name}')")] for name in names}
    assert documented == columns


def test_the_example_of_the_manual_runs(view, database):
    pytest.importorskip("pandas")
    example, names = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], {}
    exec(example.replace("results.db", str(database.path)), names)
    names["connection"].close()
    assert names["table"].to_dict() == {"wren": {("multicodeif", "", "syntax", ""): 0.5}}
