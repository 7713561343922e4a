import gzip
import io
import json
import pickle

import openpyxl
import pandas
import pytest

from graders.files import inputs, limits, spool
from graders.files.compression import tarfile
from store import replies
from tests.graders.files.saving import FORMATS, save
from tests.support import cases, fenced, grade, need, take, write_json, write_lines

ROWS = [
    {
        "id": "a",
        "language": "python",
        "response": 'def f(n):\n    return "é," * n',
        "tests": "assert f(0) == ''",
    },
    {"id": "b", "language": "python", "response": "=1", "tests": "assert f(1)\nassert f(2)"},
    {"id": "c", "language": "python", "response": None, "tests": "assert f(3)"},
]


def read(database):
    return [(case.sample.key, case.reply.text, case.reply.suite.code.read()) for case in cases(database)]


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize("form", FORMATS)
def test_every_format_gives_the_same_rows(database, tmp_path, monkeypatch, form, is_large):
    if is_large:
        monkeypatch.setattr(inputs, "_HEAD", 200)
        monkeypatch.setattr(spool, "_MAX_BYTES_IN_MEMORY", 1500)
        monkeypatch.setattr(replies, "_BATCH_BYTES", 1500)
    path = save(tmp_path, form, ROWS)
    assert take(database, path, benchmark="custom").errors == {}
    assert read(database) == [(row["id"], row["response"] or "", row["tests"]) for row in ROWS]
    assert [vars(each.changes) for each in take(database, path, benchmark="custom").taken] == [
        {"new": 0, "changed": 0, "unchanged": 3, "removed": 0}
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", b"version https://git-lfs.github.com/spec/v1\noid sha256:1", "git lfs pull"),
        ("a.parquet", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.pkl", pickle.dumps(ROWS), "is a pickle"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1", "Save it as .xlsx"),
        ("a.7z", b"7z\xbc\xaf\x27\x1c", "Unpack it first"),
        ("a.json", b"<!DOCTYPE html><html>", "web page"),
        ("a.json", FORMATS["table.parquet"](ROWS), "End its name with .parquet"),
        ("a.csv", FORMATS["book.xlsx"](ROWS), ".xlsx"),
        ("a.jsonl", gzip.compress(b"{}"), "End its name with .gz"),
        ("a.zip", gzip.compress(b"{}"), "compressed with gzip"),
        ("a.parquet", FORMATS["table.parquet"](ROWS)[:-9], "not a whole Parquet file"),
        ("a.tar", FORMATS["archive.tar"](ROWS)[:1024], "cut short"),
        ("a.json", b'{"id": [1, 2], "response": ["x"]}', "different lengths"),
        ("a.json", b'{"humaneval": {"pass@1": 0.5}, "config": {"seed": "x"}}', "only scores"),
        ("a.json", b'["assert f(1)", "assert f(2)"]', "without ids"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_true_cause_is_named(database, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    assert cause in take(database, tmp_path / name).errors[str(tmp_path / name)]
    assert cases(database) == []


def test_a_workbook_says_what_it_leaves_out(database, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this run"])
    for title in ("wren", "heron"):
        sheet = book.create_sheet(title)
        sheet.append(["id", "response"])
        sheet.append([7.0, "x" * 32_767])
    book.save(tmp_path / "all.xlsx")
    warnings = "\n".join(take(database, tmp_path / "all.xlsx").warnings())
    assert "only the sheet 'wren' is read, and not Sheet, heron" in warnings
    assert "32,767 characters" in warnings
    assert [case.sample.key for case in cases(database)] == ["7"]


def test_a_chat_gives_its_last_turn_and_its_question(database, tmp_path):
    asked = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Triple it."}]
    parts = [{"type": "reasoning", "text": "Hm."}, {"type": "text", "text": "x = 3"}]
    rows = [
        {"id": 1, "messages": [*asked, {"role": "assistant", "content": "x = 1"}]},
        {"id": 2, "messages": [{"from": "human", "value": "Triple it."}, {"from": "gpt", "value": "x = 2"}]},
        {"id": 3, "messages": [*asked, {"role": "assistant", "content": parts}]},
    ]
    take(database, write_lines(tmp_path / "wren.jsonl", rows))
    assert [(c.reply.prompt, c.reply.text) for c in cases(database)] == [
        ("Triple it.", f"x = {n}") for n in (1, 2, 3)
    ]
    report = take(database, write_lines(tmp_path / "heron.jsonl", [{"id": 1, "messages": asked}]))
    assert "does not end with a turn of the assistant" in str(report.errors)


def test_a_list_under_a_key_inherits_the_model_and_one_row_with_tests_stays_a_row(database, tmp_path):
    take(database, write_json(tmp_path / "a.json", {"model": "wren", "data": [{"id": 1, "response": "x"}]}))
    take(
        database, write_json(tmp_path / "b.json", {"response": "y", "tests": [{"input": "", "output": "1"}]})
    )
    assert {(case.sample.model, case.reply.text) for case in cases(database)} == {("wren", "x"), ("b", "y")}


def test_nan_is_no_code_and_a_list_in_a_cell_is_several_replies(database, tmp_path):
    (tmp_path / "a.csv").write_text("""id,response\n1,nan\n2,"['x = 1', 'x = 2']"\n3,"[1, 2]"\n""")
    (tmp_path / "b.jsonl").write_text('{"id": 1, "response": [NaN, "y"]}\n{"id": 2, "response": "[\\"z\\"]"}')
    take(database, tmp_path / "a.csv", tmp_path / "b.jsonl")
    assert [case.reply.text for case in cases(database)] == ["", "x = 1", "x = 2", "[1, 2]", "", "y", '["z"]']


def test_an_overlong_reply_is_ungraded_and_the_others_are_graded(database, tmp_path):
    need("python")
    code = fenced("python", "x = 1")
    rows = [{"id": 1, "response": code}, {"id": 2, "response": "Hm. " * limits.TEXT_CHARACTERS + code}]
    report = take(database, write_lines(tmp_path / "wren.jsonl", rows))
    assert "left ungraded: 1 reply, first at entry 2" in report.warnings()[-1]
    assert grade(database) == ["passed", "ungraded"]
    assert cases(database)[1].sample.cause == "reply too long"
    assert len(cases(database)[1].reply.text) < limits.TEXT_CHARACTERS + 100


def test_a_tar_that_announces_too_much_is_refused_unread_and_links_are_not_followed(database, tmp_path):
    (member := tarfile.TarInfo("wren.jsonl")).size = limits.ARCHIVE_BYTES + 1
    (tmp_path / "a.tgz").write_bytes(gzip.compress(member.tobuf()))
    assert "holds more than" in str(take(database, tmp_path / "a.tgz").errors)
    with tarfile.open(tmp_path / "b.tar", "w") as archive:
        link = tarfile.TarInfo("heron.jsonl")
        link.type, link.linkname = tarfile.SYMTYPE, str(write_lines(tmp_path / "secret.jsonl", ROWS))
        archive.addfile(link)
        (inner := tarfile.TarInfo("../../wren.jsonl")).size = len(data := json.dumps(ROWS).encode())
        archive.addfile(inner, io.BytesIO(data))
    report = take(database, tmp_path / "b.tar", benchmark="custom")
    assert [taken.path for taken in report.taken] == [f"{tmp_path}/b.tar/wren.jsonl"]


def test_a_folders_stray_spreadsheet_is_left_and_fails_no_import(database, tmp_path):
    write_lines(tmp_path / "in/wren.jsonl", [{"task_id": "HumanEval/0", "completion": "x"}])
    (tmp_path / "in/notes.csv").write_bytes(b'a,"b\n\xff')
    report = take(database, tmp_path / "in")
    assert (report.errors, list(report.left)) == ({}, [str(tmp_path / "in/notes.csv")])


@pytest.mark.parametrize("head", [1 << 20, 70])
def test_an_object_with_several_lists_loses_none_in_silence(database, tmp_path, monkeypatch, head):
    monkeypatch.setattr(inputs, "_HEAD", head)
    rows = [{"id": number, "response": "x"} for number in range(9)]
    report = take(database, write_json(tmp_path / "a.json", {"wren": rows, "heron": rows}))
    assert "several lists of replies: wren, heron" in str(report.errors)
    report = take(
        database, write_json(tmp_path / "b.json", {"id": "run", "errors": [{"id": 9}], "rows": rows})
    )
    assert (len(cases(database)), "`errors` is not read" in report.warnings()[0]) == (9, True)
    results = {"date": "", "hash": "", "eval": {"HumanEval/0": [{"task_id": "HumanEval/0", "solution": "x"}]}}
    assert take(database, write_json(tmp_path / "c.json", results)).taken[0].benchmark == "human-eval"


def test_an_index_of_pandas_gives_the_ids(database, tmp_path):
    pandas.DataFrame({"response": ["x"]}, index=["a"]).to_json(tmp_path / "a.json", orient="split")
    pandas.DataFrame({"response": ["x"]}, pandas.RangeIndex(5, 6, name="id")).to_parquet(
        tmp_path / "b.parquet"
    )
    take(database, tmp_path / "a.json", tmp_path / "b.parquet")
    assert [case.sample.key for case in cases(database)] == ["a", "5"]
