import csv
import json
import os

import pytest

from graders.files.atomic import write_files
from graders.model.errors import UserError
from graders.model.text import printable
from graders.workspace.exporting.exports import export, offers
from store.filters import Filter
from tests.support import GOOD, take, write_replies, write_set


def test_the_command_offers_every_export(cli):
    kinds = cli("export", "--help").stdout.split("Kinds:")[1]
    assert set(offers()) <= set(kinds.split()) and len(offers()) == 18


def test_variants_are_never_pooled(database, tmp_path):
    for place in ("single_level/wren", "multi_level/wren", "R1/wren", "single_level/heron"):
        write_replies(tmp_path / place, "syntax", [GOOD])
    take(database, tmp_path)
    export(database, "aggregate", Filter(), tmp_path / "out.json")
    aggregate = json.loads((tmp_path / "out.json").read_text())
    assert set(aggregate) == {"single_level/wren", "multi_level/wren", "R1/wren", "heron"}
    assert aggregate["heron"]["overall"] == {
        "total": 1,
        "matched": 0,
        "score": 0,
        "pending": 1,
        "unpaired": 1,
    }


def test_names_stay_text(database, tmp_path):
    name = "=../../[x](y)|<b>"
    take(database, write_set(tmp_path / "in", [GOOD]), model=name)
    out = tmp_path / "out"
    for kind in ("details", "csv", "markdown"):
        export(database, kind, Filter(), out / kind)
    assert [path.parents[1] for path in tmp_path.rglob("*_compilation.json")] == [out / "details"]
    assert next(csv.DictReader((out / "csv").read_text().splitlines()))["model"] == f"'{name}"
    assert r"=../../\[x\](y)\|\<b\>" in (out / "markdown").read_text()


def test_a_failed_export_leaves_everything_as_it_was(tmp_path):
    (tmp_path / "kept").write_text("old")
    files = {tmp_path / "kept": [b"new"], tmp_path / "a/b": [b"new"], tmp_path / "kept/c": [b"new"]}
    with pytest.raises(UserError, match="kept/c: cannot be written"):
        write_files(files)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept", "old")]


def test_the_database_is_never_overwritten(database, tmp_path):
    take(database, write_set(tmp_path, [GOOD]))
    with pytest.raises(UserError, match="this is the database"):
        export(database, "csv", Filter(), database.path)


def test_the_sanitiser():
    assert printable("a\x1b]52;c;x\x07\x9b\0\r\n\t[/]中\u202e") == "a␛]52;c;x␇\ufffd␀\n\t[/]中\ufffd"


def test_what_a_killed_export_left_goes_with_the_next(tmp_path):
    dead, live = (tmp_path / f".codeeval-{pid}-0.partial" for pid in (2**23, os.getpid()))
    dead.touch(), live.touch()
    write_files({tmp_path / "out": [b"new"]})
    assert set(tmp_path.iterdir()) == {live, tmp_path / "out"}
