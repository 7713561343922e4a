"""The command `problems`, the filters on problems, and the findings in the reports."""

import sqlite3
from contextlib import closing

import pytest

from graders.workspace import selection
from graders.workspace.exporting.available import available
from store.filter_keys import FilterError
from store.filters import Filter, where
from tests import marked_problems
from tests.support import cases, take, write_lines


@pytest.fixture
def ids(database, tmp_path):
    found = marked_problems.populate(database, tmp_path)
    marked_problems.audit(database, found)
    return found


def test_a_row_has_the_rates_the_cause_and_the_strength(ids, cli):
    rows = {row["id"]: row for row in cli.rows("problems")}
    assert (
        rows["mixed"].items()
        >= {
            "samples": 7,
            "passed": 2,
            "failed": 3,
            "pass_rate": 0.4,
            "cause": "a wrong_answer",
            "mutants": 10,
            "mutants_caught": 3,
        }.items()
    )
    assert rows["mixed"]["pass_rates"] == {"ash": 1 / 3, "birch": 0.5}
    assert rows["mixed"]["findings"] == {"surviving mutant": 1}
    assert rows["waiting"]["pass_rate"] is None
    assert (rows["hard"]["flaky"], rows["hard"]["flaw"]) == (True, "its tests are flaky")
    assert "1 never solved, 1 always solved, 1 tells models apart" in cli("problems").stderr


def test_filters_choose_the_same_problems_for_samples_and_for_problems(ids, database, cli):
    expected = {
        "pass_rate:0": "hard",
        "pass_rate:0.1..0.9": "mixed split",
        "pass_rate:10..40%": "mixed",
        "pass_rate:.5..": "easy split",
        "pass_rate:..40%,1": "easy hard mixed",
        "-pass_rate:0..1": "waiting",
        "model:ash pass_rate:0.1..0.9": "mixed",
        "model:birch pass_rate:0": "hard split",
        "group:tasks pass_rate:0.4": "mixed",
        "model:birch status:failed pass_rate:0.5": "mixed",
        'model:birch pass_rate:1@"model:ash"': "easy split",
        "model:ash pass_rate:0.5@all": "split",
        "flaky:yes": "hard",
        "flaky:no finding:*": "mixed",
        f"problem:{ids['easy']}": "easy",
    }
    of_samples = {text: {case.sample.key for case in cases(database, text)} for text in expected}
    of_problems = {text: {row["id"] for row in cli.rows("problems", "--where", text)} for text in expected}
    assert of_samples == of_problems == {text: set(keys.split()) for text, keys in expected.items()}


def test_a_model_in_the_filter_narrows_the_counts_and_a_status_does_not(ids, cli):
    (row,) = cli.rows("problems", "--where", "model:ash status:timeout")
    assert (row["id"], row["samples"], row["pass_rate"]) == ("mixed", 5, 1 / 3)


def test_the_view_says_what_the_command_says(ids, database, cli):
    with closing(sqlite3.connect(database.path)) as connection:
        connection.row_factory = sqlite3.Row
        viewed = list(map(dict, connection.execute("SELECT * FROM problems")))
    assert viewed == [{name: row[name] for name in viewed[0]} for row in cli.rows("problems")]


def test_narrowing_a_filter_later_leaves_its_pass_rate_alone():
    narrowed = selection.parse("pass_rate:0.5") & where("model", "ash")
    widened = selection.parse('model:"a b" pass_rate:0').without("model")
    assert str(narrowed) == 'pass_rate:0.5@all model:"ash"'
    assert str(widened) == r'pass_rate:0@"model:\"a b\""'
    assert [selection.parse(str(each)) for each in (narrowed, widened)] == [narrowed, widened]


@pytest.mark.parametrize("value", ["..", "50", "0.9..0.1", "half", "101%", "0@ash", '0@"pass_rate:1"'])
def test_a_bad_pass_rate_is_refused(value):
    with pytest.raises(FilterError, match="pass rate"):
        selection.parse(f"pass_rate:{value}")


def test_a_problem_without_samples_is_listed(database, cli, tmp_path):
    take(
        database, write_lines(tmp_path / "set.jsonl", [{"id": "a", "prompt": "Add.", "tests": "assert f()"}])
    )
    (row,) = cli.rows("problems", "--where", "flawed:no flaky:no")
    assert (row["id"], row["samples"], row["pass_rate"], row["mutants"]) == ("a", 0, None, None)


def test_the_reports_show_findings_as_text(database, cli, tmp_path):
    markup = "+<script>alert(1)</script>\x1b{{7}}"
    marked_problems.audit(database, marked_problems.populate(database, tmp_path), markup)
    page = cli("export", "html", "--out", "-").stdout.partition('<section id="findings">')[2]
    assert '<span class="added">+&lt;script&gt;alert(1)&lt;/script&gt;␛{{7}}</span>' in page
    assert "its tests are flaky" in page
    assert "3/10" in page
    assert "| surviving mutant | 1 |" in cli("export", "markdown", "--out", "-").stdout


def test_an_audit_is_reported_without_any_sample(database, cli, tmp_path):
    rows = [{"id": key, "prompt": f"Do {key}.", "tests": f"assert f('{key}')"} for key in "ab"]
    take(database, write_lines(tmp_path / "tasks.jsonl", rows))
    with database.read() as session:
        assert list(available(session, Filter())) == ["rows"]
    marked_problems.audit(database, {"easy": 1, "split": 1, "mixed": 1, "hard": 2})
    with database.read() as session:
        assert list(available(session, Filter())) == ["html", "rows"]
    result = cli("export", "html", "--out", "-")
    assert "the audit of 2 problems" in result.stderr
    assert "<h1>Audit of tasks</h1>" in result.stdout
    assert "2 problems: 30% of mutants caught, 1 flawed" in result.stdout
    assert "line 2 may be changed" in result.stdout
