import json
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import create_engine, event, inspect
from sqlmodel import SQLModel

from graders.model.attempt import Attempt
from graders.model.cause import Cause
from graders.model.status import FAILED, Status
from store import migrations, queries, queue, tallies
from store.database import Database, StoreError, journal_mode, stop_when
from store.filters import Filter, where
from store.run import RunKind
from tests.store.recording import restored
from tests.support import GOOD, ROOT, Cli, statuses, take, write_json, write_set

FORMATS = ROOT / "tests/store/formats"


def schema(engine):
    found = inspect(engine)
    described = {
        table: (
            sorted((c["name"], str(c["type"]), c["nullable"]) for c in found.get_columns(table)),
            sorted((i["name"], i["column_names"], i["unique"]) for i in found.get_indexes(table)),
            sorted((k["constrained_columns"], k["referred_table"]) for k in found.get_foreign_keys(table)),
        )
        for table in found.get_table_names()
    }
    engine.dispose()
    return described


def test_the_migrations_make_the_tables_that_the_code_declares(database):
    declared = create_engine("sqlite://")
    SQLModel.metadata.create_all(declared)
    assert schema(create_engine(f"sqlite:///{database.path}")) == schema(declared)


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA writable_schema = ON")
        return connection.execute(sql).fetchall()


def parsed(cell):
    """A list of steps is compared as JSON, in which 0 and 0.0 are the same."""
    return json.loads(cell) if isinstance(cell, str) and cell.startswith("[{") else cell


def contents(path, like=None):
    """Returns each table's rows; given earlier contents, only their tables and columns."""
    names = like or [name for (name,) in query(path, "SELECT name FROM sqlite_master WHERE type = 'table'")]
    found = {
        name: [tuple(map(parsed, row)) for row in query(path, f"SELECT * FROM {name}")] for name in names
    }
    if like is None:
        return found
    # The tally's last column is the count, and new columns come before it.
    found["tally"] = [(*row[: len(like["tally"][0]) - 1], row[-1]) for row in found["tally"]]
    return {name: [row[: len(like[name][0])] for row in rows] for name, rows in found.items()}


def triggers(path):
    return query(path, "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' ORDER BY name")


@pytest.mark.parametrize("dump", sorted(FORMATS.glob("*.sql")), ids=lambda path: path.stem)
def test_a_database_of_each_format_opens_whole_after_a_backup(dump, database, tmp_path):
    path = restored(dump.read_text(), tmp_path / "old.db")
    before = contents(path)
    assert [(row["status"], row["tags"]) for row in Cli(path).rows("results")] == [
        ("passed", []),
        ("compile_error", ["seen"]),
        ("pending", []),
    ]
    assert contents(path, like=before) == before | {"cached_outcome": []}
    backups = [contents(backup) for backup in tmp_path.glob("*.bak")]
    assert backups == [before] if int(dump.stem) < len(migrations.STEPS) else []
    assert triggers(path) == triggers(database.path)
    assert query(path, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("status", "cause", "kind"),
    [
        ("compile_error", "cannot find symbol", "other"),
        ("compile_error", "missing dependency", "missing library"),
        ("compile_error", "fragment", "fragment"),
        ("compile_error", "reply is Go, not Python", "wrong language"),
        ("runtime_error", "truncated reply", "truncated"),
        ("ungraded", "flawed problem", "flawed problem"),
        *((status, "any", Cause("any").kind_for(status)) for status in (*FAILED, Status.UNGRADED)),
    ],
)
def test_a_released_verdict_gets_its_kind_and_counts_as_older(status, cause, kind, tmp_path):
    path = restored((FORMATS / "3.sql").read_text(), tmp_path / "old.db")
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("PRAGMA writable_schema = ON")
        for table in ("attempt", "sample"):
            connection.execute(f"UPDATE {table} SET status = ?, cause = ? WHERE cause != ''", [status, cause])
    rows = Cli(path).rows("results")
    assert [(row["kind"], row["older_rules"]) for row in rows] == [("", True), (kind, True), ("", False)]
    assert {row["graded_by"] for row in rows} == {"syntax"}
    assert [(row["cause"], row["kind"]) for row in Cli(path).rows("causes")] == [(cause, kind)]


KILLED_UPGRADE = """
import os, signal, sqlite3, sys
from pathlib import Path
from store.database import Database

def connect(*arguments, real=sqlite3.connect, **options):
    connection = real(*arguments, **options)
    connection.set_trace_callback(lambda sql: sys.argv[2] in sql and os.kill(os.getpid(), signal.SIGKILL))
    return connection

sqlite3.connect = connect
Database(Path(sys.argv[1]))
"""


@pytest.mark.slow
@pytest.mark.parametrize("moment", ["journal_mode = OFF", "DROP TRIGGER", "TRIGGER tally_delete", "COMMIT"])
def test_a_killed_upgrade_loses_nothing(moment, tmp_path):
    path = restored((FORMATS / "3.sql").read_text(), tmp_path / "old.db")
    before = contents(path), triggers(path)
    killed = subprocess.run([sys.executable, "-c", KILLED_UPGRADE, path, moment])
    assert killed.returncode == -signal.SIGKILL
    assert (contents(path), triggers(path)) == before
    assert len(Cli(path).rows("results")) == 3
    (backup,) = tmp_path.glob("old.db.*")
    assert (contents(backup), triggers(backup)) == before


def test_too_old_an_sqlite_is_refused_in_one_line(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 0))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.26.0")
    (line,) = Cli(tmp_path / "new.db")("status", expect=1).stderr.splitlines()
    assert "SQLite 3.26.0, and 3.31 or later is needed" in line
    assert not (tmp_path / "new.db").exists()


def test_an_sqlite_without_json_is_refused_in_one_line(tmp_path, monkeypatch):
    def connect(*arguments, real=sqlite3.connect, **options):
        connection = real(*arguments, **options)
        connection.set_authorizer(
            lambda action, *_: sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_FUNCTION else sqlite3.SQLITE_OK
        )
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect)
    (line,) = Cli(tmp_path / "new.db")("status", expect=1).stderr.splitlines()
    assert "without JSON1" in line


def test_a_python_without_sqlite_is_refused_in_one_line(tmp_path):
    program = "import sys; sys.modules['_sqlite3'] = None; from tui.cli.main import main; main()"
    command = [sys.executable, "-c", program, "--db", tmp_path / "new.db", "status"]
    (line,) = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    assert "built without SQLite" in line


def test_a_thousand_samples_fit_the_999_parameters_of_sqlite_3_31(database, tmp_path):
    def limit(connection, *_):
        connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)

    event.listen(database._engine, "checkout", limit)
    keys = [f"\N{BIRD}{n}" for n in range(1100)]
    for text in ("x", "y"):  # the second supersedes the first
        take(
            database, write_json(tmp_path / "wren/py_input.json", [{"id": k, "response": text} for k in keys])
        )
    with database.write() as session:
        run = queue.create(session, RunKind.GRADE, Filter(), {})
        leases = queue.claim(session, run.id, 2000)
        assert len(queries.samples(session, [lease.sample_id for lease in leases])) == 1100
        assert tallies.count(session, where("id", *keys)) == tallies.count(session, Filter()) == 1100


def test_a_failed_migration_changes_nothing(database, tmp_path, monkeypatch):
    step = tmp_path / "999_bad.sql"
    step.write_text("CREATE TABLE half (a);\nNOT SQL;\n")
    with monkeypatch.context() as patch, pytest.raises(StoreError):
        patch.setattr(migrations, "STEPS", (*migrations.STEPS, step))
        Database(database.path)
    assert "half" not in schema(create_engine(f"sqlite:///{database.path}"))
    Database(database.path).close()


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("CREATE TABLE theirs (a)", "another program's"),
        (f"PRAGMA application_id = {migrations.APPLICATION_ID}; PRAGMA user_version = 999", "newer"),
        (None, "not a database"),
    ],
)
def test_other_files_are_refused_untouched(tmp_path, script, cause):
    path = tmp_path / "other.db"
    if script:
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(script)
    else:
        path.write_text("some notes\n" * 50)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=f"other.db: .*{cause}"):
        Database(path)
    assert path.read_bytes() == before


def test_network_file_systems_do_without_wal():
    mounts = "/dev/a / ext4 rw 0 0\nbox:/h /my\\040home nfs4 rw 0 0\n"
    assert journal_mode(Path("/my home/a.db"), mounts) == "delete"
    assert journal_mode(Path("/my homework/a.db"), mounts) == "wal"


def test_a_result_under_an_ended_lease_is_dropped(database, tmp_path):
    take(database, write_set(tmp_path, [GOOD]))
    with database.write() as session:
        run = queue.create(session, RunKind.GRADE, Filter(), {})
        (lost,) = queue.claim(session, run.id, 5)
    with database.write() as session:
        assert queue.claim(session, run.id, 5) == []
        queue.release(session)
        (held,) = queue.claim(session, run.id, 5)
    with database.write() as session:
        for lease, status in ((lost, "timeout"), (held, "passed"), (held, "no_code")):
            queue.complete(
                session,
                [(lease, queue.ItemResult(status, [Attempt(sample_id=lease.sample_id, status=status)]))],
            )
    assert statuses(database) == ["passed"]


def test_a_query_that_nobody_waits_for_stops_with_an_expected_error(database, tmp_path):
    take(
        database,
        write_json(tmp_path / "wren/py_input.json", [{"id": n, "response": "x"} for n in range(20_000)]),
    )
    with pytest.raises(StoreError, match="interrupted"), database.read() as session:
        stop_when(session, lambda: True)
        queries.sample_ids(session, Filter())
