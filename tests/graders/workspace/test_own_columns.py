"""A table's own columns: keeping them, filtering and pivoting on them, and exporting the rows."""

import csv
import json
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime
from decimal import Decimal

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from graders.model.attempt import Attempt
from graders.model.errors import UserError
from graders.model.status import Status
from graders.workspace import selection
from graders.workspace.analysis.boards import Pivot, board, column_axes
from graders.workspace.analysis.completion import complete
from graders.workspace.exporting.exports import export
from store import attempts, problems
from store.database import Database
from store.filters import Filter
from tests.support import Cli, cases, take, write_lines

REPLY = "```python\ndef double(number):\n    return number + number\n```"
ROWS = [
    {
        "Source": source,
        "id": number,
        "prompt": f"Write a function that doubles its argument, for the {number}th time.",
        "response": REPLY,
        "tests": f"assert double({number}) == {2 * number}",
        "meta": {"Level": level, "tags": tags, "$json": "0" * 64},
        "status": "raw",
    }
    for number, (source, level, tags) in enumerate(
        [("leetcode", 1, ["dp", "math"]), ("AtCoder", 2.5, ["dp"]), ("leetcode", 10, []), (None, "hard", [])]
    )
]


def judge(database, *statuses):
    given = zip(cases(database), statuses, strict=True)
    with database.write() as session:
        attempts.record(session, [Attempt(sample_id=case.sample.id, status=Status(s)) for case, s in given])


def keys(database, text):
    return "".join(case.sample.key for case in cases(database, text))


def exported(cli, *arguments):
    return [json.loads(line) for line in cli("export", "rows", "--out", "-", *arguments).stdout.splitlines()]


def own_part(rows, like):
    return [list(row.items())[: len(like[0])] for row in rows]


def count(database, table):
    with database.read() as session:
        return session.driver.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


@pytest.fixture
def table(database, tmp_path):
    take(database, path := write_lines(tmp_path / "wren.jsonl", ROWS))
    judge(database, "passed", "wrong_answer", "wrong_answer", "ungraded")
    return path


def test_filters_see_columns_paths_ranges_and_lists(database, table):
    expected = {
        "column.source:leetcode": "02",
        "Column.SOURCE:atc*": "1",
        "-column.source:leetcode": "13",
        'column.source:""': "3",
        "column.meta.level:2..10": "12",
        "column.meta.level:..2.5": "01",
        "column.meta.level:1.0,hard": "03",
        "column.meta.tags:dp": "01",
        "column.status:raw status:passed": "0",
    }
    assert {text: keys(database, text) for text in expected} == expected


def test_an_export_is_refused_if_it_excludes_by_a_mistyped_column(database, table, tmp_path):
    with pytest.raises(UserError, match=r"column `sorce`.* source"):
        export(database, "rows", selection.parse("-column.sorce:leetcode"), tmp_path / "rows.jsonl")
    assert not (tmp_path / "rows.jsonl").exists()
    export(database, "rows", selection.parse("-column.meta.level:hard"), tmp_path / "rows.jsonl")
    assert len((tmp_path / "rows.jsonl").read_text().splitlines()) == 3


@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
def test_a_dataset_without_replies_is_exported_as_its_own_rows(database, tmp_path, suffix):
    rows = [
        {"id": key, "prompt": f"Write {key}.", "tests": f"assert {key}()", "meta": {"split": split}}
        for key, split in (("ebb", "train"), ("flow", "test"), ("neap", "train"))
    ]
    take(database, write_lines(tmp_path / "tides.jsonl", rows))
    path = tmp_path / f"clean.{suffix}"
    said = export(database, "rows", selection.parse("-column.meta.split:test"), path)
    is_text = suffix == "jsonl"
    written = (
        map(json.loads, path.read_text().splitlines())
        if is_text
        else pyarrow.parquet.read_table(path).to_pylist()
    )
    assert list(written) == [row | {"flaw": ""} for row in rows[::2]]
    assert said.endswith(": 2 problems.")


def test_the_filter_bar_completes_columns_and_their_values(database, table):
    with database.read() as session:
        assert complete(session, "column.me").words[:2] == ["column.meta.level:", "column.meta.tags:"]
        assert complete(session, "status:passed column.source:").words == ["leetcode", "AtCoder"]


def test_each_score_of_a_pivot_leads_to_its_samples(database, table):
    with database.read() as session:
        assert "column.source" in column_axes(session)
        found = board(session, Filter(), Pivot("column.source"))
        by_tags = board(session, Filter(), Pivot("column.meta.tags"))
    (model,) = found.columns
    assert {row.label: found.scores[row, model].passed for row in found.rows[1:]} == {
        "(none)": 0,
        "AtCoder": 0,
        "leetcode": 1,
    }
    assert [keys(database, str(found.selection(row, model))) for row in found.rows] == [
        "0123",
        "3",
        "1",
        "02",
    ]
    assert [keys(database, str(by_tags.selection(row, model))) for row in by_tags.rows[1:]] == [
        "23",
        "0",
        "1",
    ]


def test_scores_are_given_by_a_column(cli, table):
    rows = cli.rows("scores", "--by", "meta.level")
    scores = [(row["column.meta.level"], row["passed"], row["total"]) for row in rows]
    assert scores == [("1", 1, 1), ("2.5", 0, 1), ("10", 0, 1), ("hard", 0, 1)]
    assert "The columns are: source" in cli("scores", "--by", "sauce", expect=1).stderr


def test_rows_come_back_as_they_were_with_their_verdicts(cli, table):
    rows = exported(cli)
    assert own_part(rows, ROWS) == [list(row.items()) for row in ROWS]
    assert [row["passed"] for row in rows] == [True, False, False, None]
    assert rows[1]["codeeval_status"] == "wrong_answer"


def test_a_changed_column_keeps_the_verdict(database, table):
    take(database, write_lines(table, [row | {"Source": "kattis"} for row in ROWS]))
    assert keys(database, "column.source:kattis status:passed") == "0"


def test_importing_again_fills_in_what_an_older_release_dropped(cli, database, table):
    with closing(sqlite3.connect(database.path)) as connection, connection:
        connection.execute("DELETE FROM sample_cells")
    assert "import it again" in cli("export", "rows", "--out", "-").stderr
    take(database, table)
    assert keys(database, "column.source:leetcode status:passed") == "0"


def test_a_row_of_rollouts_gets_a_list_of_verdicts(cli, database, tmp_path):
    rows = [{"id": 1, "responses": ["a = 1", "b = 2", "c = 3"]}, {"id": 2, "responses": ["d = 4"]}]
    take(database, write_lines(tmp_path / "wren.jsonl", rows), language="python")
    judge(database, "passed", "compile_error", "passed", "passed")
    found = exported(cli, "--where", "status:passed")
    assert [row["responses"] for row in found] == [row["responses"] for row in rows]
    assert [row["status"] for row in found] == [["passed", None, "passed"], ["passed"]]


def test_a_datasets_columns_select_its_problems_and_their_replies(database, tmp_path):
    dataset = [{name: row[name] for name in row if name != "response"} for row in ROWS]
    take(database, write_lines(tmp_path / "doubles.jsonl", dataset))
    with database.read() as session:
        chosen = problems.outlines(session, selection.parse("column.source:leetcode"))
    assert [problem.key for problem in chosen] == ["0", "2"]
    replies = [{"id": number, "response": REPLY, "seed": number % 2} for number in range(4)]
    take(database, write_lines(tmp_path / "wren.jsonl", replies), dataset="doubles")
    assert keys(database, "column.meta.tags:dp column.seed:1") == "1"


@pytest.mark.slow
def test_replies_to_a_built_in_benchmark_keep_their_columns(database, tmp_path):
    rows = [{"task_id": f"HumanEval/{n}", "completion": "    return 1", "step": 100 * n} for n in range(2)]
    take(database, write_lines(tmp_path / "wren.jsonl", rows))
    (case,) = cases(database, "column.step:100")
    assert (case.sample.benchmark, case.sample.key) == ("human-eval", "HumanEval/1")


@pytest.mark.slow
def test_a_large_value_is_stored_once_and_survives_a_merge(database, tmp_path):
    large = {"trace": "step " * 1000, "weights": list(range(1000)), "split": "train"}
    rows = [row | {"extra": large} for row in ROWS]
    take(database, write_lines(tmp_path / "wren.jsonl", rows))
    assert count(database, "text") == len(ROWS) + 2  # each row's tests, the trace and the weights
    with closing(Database(tmp_path / "all.db")) as merged:
        take(merged, database.path)
        assert keys(merged, "column.extra.split:train") == "0123"
    assert [row["extra"] for row in exported(Cli(tmp_path / "all.db"))] == [large] * len(ROWS)


@pytest.mark.slow
def test_a_merge_brings_columns_that_have_changed(database, table, tmp_path):
    with closing(Database(tmp_path / "all.db")) as merged:
        take(merged, database.path)
        take(database, write_lines(table, [row | {"Source": "kattis"} for row in ROWS]))
        take(merged, database.path)
        assert keys(merged, "column.source:kattis") == "0123"


@pytest.mark.slow
def test_deleting_an_import_takes_only_its_own_rows_and_texts(cli, database, tmp_path):
    for name in ("wren", "heron"):
        take(database, write_lines(tmp_path / f"{name}.jsonl", [ROWS[0] | {"trace": name * 1000}]))
    cli("delete", cases(database, "model:wren")[0].sample.source_id, "--yes")
    assert [row["trace"] for row in exported(cli)] == ["heron" * 1000]
    assert (count(database, "sample_cells"), count(database, "text")) == (1, 2)


@pytest.mark.slow
def test_parquet_keeps_its_types(cli, database, tmp_path):
    moment = datetime(2025, 3, 1, 12, 30, tzinfo=UTC)
    columns = {
        "Response": pyarrow.array([REPLY], pyarrow.large_string()),
        "step": pyarrow.array([7], pyarrow.int16()),
        "loss": pyarrow.array([0.1], pyarrow.float32()),
        "at": pyarrow.array([moment], pyarrow.timestamp("ms", "UTC")),
        "day": [date(2025, 3, 1)],
        "hour": [moment.time()],
        "took": [moment - moment.replace(hour=1)],
        "cost": [Decimal("1.50")],
        "hash": [b"\xff\x00"],
        "info": [{"since": moment, "ids": [1, 2]}],
        "counts": pyarrow.array([[("a", 1)]], pyarrow.map_(pyarrow.string(), pyarrow.int8())),
        "split": pyarrow.array(["train"]).dictionary_encode(),
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), path := tmp_path / "wren.parquet")
    take(database, path)
    cli("export", "rows", "--out", tmp_path / "out.parquet")
    before, after = map(pyarrow.parquet.read_table, (path, tmp_path / "out.parquet"))
    assert after.select(range(len(columns))).schema == before.schema
    assert after.select(range(len(columns))).to_pylist() == before.to_pylist()


@pytest.mark.slow
def test_a_column_of_mixed_types_is_text_in_parquet(cli, table, tmp_path):
    cli("export", "rows", "--out", tmp_path / "out.parquet")
    rows = pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pylist()
    assert [(row["id"], json.loads(row["meta"])) for row in rows] == [
        (row["id"], row["meta"]) for row in ROWS
    ]


def test_csv_comes_back_safe_for_a_spreadsheet(cli, database, tmp_path):
    (path := tmp_path / "wren.csv").write_text('Code,=Run Name,Gain,Info\nx = 1,=1+1,-0.5,"{""k"": 3}"\n')
    take(database, path, language="python")
    assert keys(database, "column.gain:-1..0 column.info.k:3 column.=run_name:=1+1") == "1"
    cli("export", "rows", "--out", tmp_path / "out.csv")
    headings, cells = csv.reader((tmp_path / "out.csv").read_text().splitlines())
    assert headings[:5] == ["Code", "'=Run Name", "Gain", "Info", "status"]
    assert cells[:5] == ["x = 1", "'=1+1", "-0.5", '{"k": 3}', "pending"]


@pytest.mark.slow
def test_a_workbooks_numbers_stay_numbers(cli, database, tmp_path):
    book = openpyxl.Workbook()
    for line in (["Code", "Step", "Kept", "Zip"], ["x = 1", 300, True, "007"]):
        book.active.append(line)
    book.save(path := tmp_path / "wren.xlsx")
    take(database, path, language="python")
    assert list(exported(cli)[0].items())[:4] == [
        ("Code", "x = 1"),
        ("Step", 300),
        ("Kept", True),
        ("Zip", "007"),
    ]


def test_a_range_tells_long_integers_apart(database, tmp_path):
    first = 1_700_000_000_000_000_000
    rows = [{"id": key, "response": REPLY, "time": first + step} for step, key in enumerate("abc")]
    take(database, write_lines(tmp_path / "wren.jsonl", rows))
    assert keys(database, f"column.time:{first + 1}..") == "bc"
    assert keys(database, f"column.time:..{first + 1}") == "ab"
    assert keys(database, f"column.time:{first + 1}") == "b"


def test_a_column_without_a_name_is_kept_and_given_no_role(database, cli, tmp_path):
    take(database, write_lines(tmp_path / "wren.jsonl", [{"": "7", "id": "a", "response": REPLY}]))
    (case,) = cases(database)
    assert (case.sample.model, case.sample.fixed_language, case.prompt) == ("wren", "", "")
    assert exported(cli)[0][""] == "7"
