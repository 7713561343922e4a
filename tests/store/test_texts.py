"""Large texts are stored once, read only when they are needed, and given back by `delete`."""

import hashlib
import zlib

import pytest

from store.database import Database
from store.texts import compressed, decompressed
from tests.support import GOOD, cases, grade, need, take, write_json

MEGABYTE = 1 << 20
NOISE = "".join(f"{hashlib.sha256(str(n).encode()).hexdigest()}\n" for n in range(MEGABYTE // 65))
"""A megabyte that compression can only halve."""
LINES = NOISE.count("\n")
SUITES = {
    "input": ([{"input": NOISE, "output": str(LINES)}], "print(len(open(0).readlines()))"),
    "output": ([{"input": NOISE, "output": NOISE}], "print(open(0).read(), end='')"),
    "code": (f'NOISE = """{NOISE}"""\nassert f(4) == 12', GOOD),
}


def write_ten_replies(path, kind="input"):
    """The replies differ, so that the cache cannot stand in for any of them."""
    tests, code = SUITES[kind]
    return write_json(path, [{"reply": f"{code}  # {n}", "lang": "py", "tests": tests} for n in range(10)])


def size(database):
    """Returns the bytes of the pages in use and of the free ones, wherever the journal has them."""
    return database.look_up("PRAGMA page_count") * database.look_up("PRAGMA page_size")


def size_on_disk(database):
    return sum(file.stat().st_size for file in database.files if file.exists())


@pytest.mark.slow
@pytest.mark.parametrize("kind", SUITES)
def test_a_large_test_is_stored_once_and_deleted_with_its_replies(cli, database, tmp_path, kind):
    need("python")
    empty = size(database)
    take(database, write_ten_replies(tmp_path / "wren.json", kind))
    assert grade(database) == ["passed"] * 10
    assert MEGABYTE / 3 < size(database) - empty < MEGABYTE

    (imported,) = cli.rows("imports")
    cli("delete", imported["import"], "--yes")
    assert size_on_disk(database) < empty + MEGABYTE / 10


def test_a_text_stays_while_another_import_needs_it(cli, database, tmp_path):
    need("python")
    take(database, write_ten_replies(tmp_path / "owl.json"), write_ten_replies(tmp_path / "wren.json"))
    grade(database, "model:wren id:1")
    cli("delete", *(row["import"] for row in cli.rows("imports") if row["model"] == "owl"), "--yes")
    (case,) = cases(database, "id:1")
    assert case.reply.suite.stdin_tests[0].input.read() == case.evidence.inputs[-1].read() == NOISE


def test_listing_and_cached_grading_read_no_large_text(cli, database, tmp_path, monkeypatch):
    need("python")
    take(database, write_ten_replies(tmp_path / "wren.json"))
    grade(database)
    sizes = []

    def text(self, digest, real=Database.text):
        sizes.append(len(found := real(self, digest)))
        return found

    monkeypatch.setattr(Database, "text", text)
    for command in ("results", "scores", "causes", "imports"):
        cli(command)
        cli(command, "--json")
    cli("export", "csv", "--out", tmp_path / "rows.csv")
    take(database, write_ten_replies(tmp_path / "owl.json"))
    assert grade(database) == ["passed"] * 20
    assert all(case.attempt.cached for case in cases(database, "model:owl"))
    assert max(sizes) < MEGABYTE / 100

    cli("export", "jsonl", "--out", tmp_path / "rows.jsonl")
    assert max(sizes) == len(NOISE)


def test_a_text_that_an_earlier_release_compressed_can_be_read():
    text = "naïve \ud800" * 500
    assert decompressed(zlib.compress(text.encode(errors="surrogatepass"))) == text
    assert decompressed(compressed(text)) == text
