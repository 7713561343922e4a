"""Each format, saved in each of the ways that people save files, and the limits of an import."""

import gzip
import json
import zipfile

import pytest

from graders.files import limits
from store.database import Database
from tests.cruxeval import PYTHON, write_dataset
from tests.support import GOOD, ROOT, cases, take, write_set

DEMO = ROOT / "tui/demo"


def lines(entries, between="\n"):
    return between.join(json.dumps(entry, ensure_ascii=False) for entry in entries).encode()


def changed(change):
    return lambda entries: json.dumps([change(entry) for entry in entries]).encode()


def other_id(entry):
    number = entry.get("id")
    if not str(number).isdecimal():
        return entry
    return entry | {"id": int(number) if isinstance(number, str) else str(number)}


WAYS = {
    "byte-order mark": (".json", lambda entries: json.dumps(entries).encode("utf-8-sig")),
    "UTF-16": (".json", lambda entries: json.dumps(entries).encode("utf-16")),
    "CRLF": (".json", lambda entries: json.dumps(entries, indent=1).replace("\n", "\r\n").encode()),
    "lines": (".jsonl", lines),
    "blank lines": (".jsonl", lambda entries: b"\r\n" + lines(entries, "\r\n\r\n") + b"\r\n\r\n"),
    "gzip": (".jsonl.gz", lambda entries: gzip.compress(lines(entries))),
    "the other type of id": (".json", changed(other_id)),
    "extra keys": (".json", changed(lambda entry: entry | {"usage": {"tokens": [1]}, "note": None})),
    "upper case": (".JSON", changed(lambda entry: {key.upper(): value for key, value in entry.items()})),
}


def contents(folder, source):
    """All that an import of the source stores."""
    database = Database(folder / "own.db")
    assert take(database, source).errors == {}
    found = [
        (*(getattr(c.sample, name) for name in ("benchmark", "model", "variant", "group", "language", "key")),
         c.reply.text, c.problem and (c.problem.prompt, c.problem.reference, c.problem.details))
        for c in cases(database)
    ]  # fmt: skip
    database.close()
    return found


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    found = contents(tmp_path_factory.mktemp("clean"), DEMO)
    assert len({row[0] for row in found}) >= 3 and all(row[-1] for row in found)
    return found


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS)
def test_a_file_as_people_save_it_imports_as_a_clean_one(clean, tmp_path, way):
    suffix, encode = WAYS[way]
    for file in DEMO.rglob("*.json"):
        (target := tmp_path / "我的 files" / file.relative_to(DEMO)).parent.mkdir(parents=True, exist_ok=True)
        target.with_suffix(suffix).write_bytes(encode(json.loads(file.read_text())))
        (target.parent / "notes.txt").write_text("a stray file")
    assert contents(tmp_path, tmp_path / "我的 files") == clean


def test_a_zip_with_a_folder_and_litter_imports_as_the_folder(clean, tmp_path):
    with zipfile.ZipFile(tmp_path / "结果.ZIP", "w") as archive:
        for file in DEMO.rglob("*.json"):
            archive.write(file, f"all of it/{file.relative_to(DEMO)}")
            archive.writestr(f"__MACOSX/all of it/{file.relative_to(DEMO)}", b"\0\5")
        archive.writestr("all of it/.DS_Store", b"\0")
    assert contents(tmp_path, tmp_path / "结果.ZIP") == clean


def test_repeated_and_unknown_ids_are_kept_and_their_places_named(database, tmp_path):
    write_dataset(tmp_path, [PYTHON] * 2)
    (tmp_path / "PY_Output.jsonl").write_bytes(lines({"id": n, "response": "12"} for n in (0, 1, 0, 9)))
    warnings = "\n".join(take(database, tmp_path).warnings())
    assert "first id 0 at entry 3" in warnings and "matches id 9 at entry 4" in warnings
    assert len(cases(database)) == 4


def test_a_file_cut_off_in_a_line_is_refused_with_the_place(database, tmp_path):
    (file := tmp_path / "py_output.jsonl").write_bytes(
        lines({"id": n, "response": "12"} for n in range(3))[:-5]
    )
    assert "line 3" in take(database, file).errors[str(file)]
    assert cases(database) == []


def refusal(database, path):
    errors = take(database, path).errors
    assert cases(database) == []
    return " ".join(errors.values())


def test_a_file_past_the_limit_is_refused_unread(database, tmp_path):
    with (file := tmp_path / "py_input.json").open("wb") as stream:
        stream.truncate(1 << 40)
    assert "more than 256 GB" in refusal(database, file)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("FILE_BYTES", "holds more than 0 MB"),
        ("STREAMED_BYTES", "MB; split it"),
        ("ARCHIVE_BYTES", "files or 0 MB"),
        ("ARCHIVE_FILES", "files"),
    ],
)
def test_what_unpacks_past_a_limit_is_refused(database, tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 1000 * limit.endswith("BYTES"))
    with zipfile.ZipFile(tmp_path / "wren.zip", "w") as archive:
        archive.writestr("py_input.json.gz", gzip.compress(b" " * 10**8))
    assert cause in refusal(database, tmp_path / "wren.zip")


def test_nesting_has_limits(database, tmp_path):
    (file := tmp_path / "py_input.json").write_text(
        f'[{{"id": 1, "answer": "", "x": {"[" * 200}{"]" * 200}}}]'
    )
    assert "more than 100 levels" in refusal(database, file)
    deep = write_set(tmp_path.joinpath("deep", *"a" * 101), [GOOD])
    assert "folders deep" in refusal(database, deep.parents[100])


def test_a_zip_entry_stays_inside_its_zip(database, tmp_path):
    entries = lines([{"id": 0, "response": "12"}])
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        archive.writestr("../../wren/py_output.json", entries)
    assert [taken.path for taken in take(database, tmp_path / "in.zip").taken] == [
        f"{tmp_path}/in.zip/wren/py_output.json"
    ]
    with zipfile.ZipFile(tmp_path / "in.zip", "a") as archive:
        archive.writestr("/wren/py_output.json", entries)
    assert "two files named wren/py_output.json" in str(take(database, tmp_path / "in.zip").errors)
