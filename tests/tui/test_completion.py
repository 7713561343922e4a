"""What Tab completes in a shell."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from click.testing import CliRunner

from graders.benchmarks import registry
from graders.model.sample import MAIN_SCORER
from graders.workspace import selection
from graders.workspace.exporting.exports import offers
from store import stored_names
from store.database import Database
from store.filter_glossary import GLOSSARY
from store.filter_keys import WAYS
from tests.support import take, write_lines
from tui.cli import data
from tui.cli.main import main

HOSTILE = ["a$(touch x)", "a`id`", "a;b", "a*", "a b", "a'b", "a,b", "a\x1b[2J", "a\nplain,b", "a!", "--yes"]


def request(*words, shell="bash"):
    """The variables by which Click's script asks to complete the last word. Bash's joins them by newlines."""
    line = ("\n" if shell == "bash" else " ").join(["codeeval-tui", *map(str, words)])
    position = words[-1] if shell == "fish" else str(len(words))
    return {"_CODEEVAL_TUI_COMPLETE": f"{shell}_complete", "COMP_WORDS": line, "COMP_CWORD": position}


def answer(*words, shell="bash"):
    variables = request(*words, shell=shell)
    return CliRunner().invoke(main, prog_name="codeeval-tui", env=variables, catch_exceptions=False).stdout


def offered(*words):
    return [line.removeprefix("plain,") for line in answer(*words).splitlines() if line]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("completion")
    models = ["wren", "qwen:7b", *HOSTILE]
    rows = [{"id": "a", "model": model, "language": "python", "reply": "x = 1"} for model in models]
    with closing(Database(folder / "names.db")) as database:
        take(database, write_lines(folder / "replies.jsonl", rows))
    return database.path


def test_commands_and_their_arguments(stored):
    cases = {
        "re": ["results", "repair", "rerun", "reproduce", "regrade", "rename"],
        "rename w": ["wren"],
        "compare wren q": ["qwen:7b"],
        "generate --model w": ["wren"],
        "datasets get mbpp-p": ["mbpp-plus"],
        "export pa": ["parquet"],
        "scores --scorer m": [MAIN_SCORER],
    }
    assert {line: offered("--db", stored, *line.split()) for line in cases} == cases


def test_filters_as_bash_breaks_them_into_words(stored):
    cases = {
        "--where|fla": ["flawed:", "flaky:"],
        "--where|mod": ["model:qwen:7b", "model:wren"],
        "--where|model|:": ["qwen:7b", "wren"],
        "--where|model|:|qwen|:|7": ["7b"],
        "--where|model|:|wren,q": ["wren,qwen:7b"],
        "--where|=|language|:|p": ["python"],
        "--where|-status|:|pa": ["passed"],
        "--where|kind|:|missing_i": ["missing_import"],
        "--where|'model:wren -cut_off:y": ["model:wren -cut_off:yes"],
        "--where|model|:|wren|--js": ["--json"],
        "--where|nothing|:": [],
    }
    assert {line: offered("--db", stored, "results", *line.split("|")) for line in cases} == cases


@pytest.mark.parametrize(
    ("shell", "expected"), [("zsh", "plain\nmodel:wren\n_\n"), ("fish", "plain,model:wren\n")]
)
def test_other_shells(stored, shell, expected):
    assert answer("--db", stored, "results", "--where", "model:w", shell=shell) == expected


def test_a_name_that_needs_quoting_is_not_offered(stored):
    assert len(stored_names.values_of(stored, "model")) > len(HOSTILE)
    assert offered("--db", stored, "rename", "") == ["qwen:7b", "wren"]


def test_every_query_for_names_fits_the_schema(stored):
    with closing(sqlite3.connect(stored)) as connection:
        for key, query in stored_names._QUERIES.items():
            assert key in GLOSSARY and len(connection.execute(query).description) == 1


def test_every_value_of_the_glossary_is_accepted():
    for name, key in GLOSSARY.items():
        for word in (name, *key.aliases):
            for value in key.values:
                assert selection.parse(f"{word}:{value.replace(' ', '_')}").mentions(name)
    assert GLOSSARY["graded_by"].values == WAYS


def test_the_list_of_exports_is_whole():
    assert (set(data.BUILT_IN_EXPORTS), data.PLUG_INS) == (set(offers()), registry.ENTRY_POINT)


def test_no_database_is_created_or_changed(tmp_path):
    folder = tmp_path / "databases"
    folder.mkdir()
    (folder / "text.db").write_text("not a database")
    with closing(sqlite3.connect(folder / "old.db")) as connection:
        connection.executescript(
            "PRAGMA journal_mode = WAL; CREATE TABLE tally (model); INSERT INTO tally VALUES ('wren')"
        )
    before = {path: path.read_bytes() for path in folder.iterdir()}
    names = ("new/missing.db", "text.db", "old.db", ".")
    assert [offered("--db", folder / name, "rename", "") for name in names] == [[], [], ["wren"], []]
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.slow
def test_completing_loads_no_slow_library(stored):
    words = ["--db", stored, "export", "csv", "--where", "lang:py", "--scorer", "main", "--where", "model:w"]
    done = subprocess.run(
        [sys.executable, "-P", "-X", "importtime", "-m", "tui"],
        env=os.environ | request(*words),
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.stdout == "plain,model:wren\n"
    assert loaded & {"click", "sqlalchemy", "pydantic", "toolchains.languages"} == {"click"}
