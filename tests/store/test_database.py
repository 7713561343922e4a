import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import create_engine, inspect
from sqlmodel import SQLModel

from store import migrations, queries, queue
from store.database import Database, StoreError, journal_mode, stop_when
from store.filters import Filter
from store.records import AttemptRecord
from store.tables import RunKind
from tests.support import GOOD, ROOT, Cli, statuses, take, write_json, write_set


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


@pytest.mark.parametrize(
    "dump", sorted((ROOT / "tests/store/formats").glob("*.sql")), ids=lambda path: path.stem
)
def test_a_database_of_each_format_opens_whole_after_a_backup(dump, tmp_path):
    def contents(path, like=None):
        with closing(sqlite3.connect(path)) as connection:
            names = [
                name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            ]
            found = {name: connection.execute(f"SELECT * FROM {name}").fetchall() for name in like or names}
        return (
            {name: [row[: len(like[name][0])] for row in rows] for name, rows in found.items()}
            if like
            else found
        )

    with closing(sqlite3.connect(path := tmp_path / "old.db")) as connection:
        connection.executescript(dump.read_text())
    before = contents(path)
    assert [(row["status"], row["tags"]) for row in Cli(path).rows("results")] == [
        ("passed", []),
        ("compile_error", ["seen"]),
        ("pending", []),
    ]
    assert contents(path, like=before) == before
    backups = [contents(backup) for backup in tmp_path.glob("*.bak")]
    assert backups == [before] * (int(dump.stem) < len(migrations.STEPS))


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
            queue.complete(session, [(lease, AttemptRecord(sample_id=lease.sample_id, status=status))])
    assert statuses(database) == ["passed"]


def test_a_query_that_nobody_waits_for_stops_with_an_expected_error(database, tmp_path):
    take(
        database,
        write_json(tmp_path / "wren/py_input.json", [{"id": n, "response": "x"} for n in range(20_000)]),
    )
    with pytest.raises(StoreError, match="interrupted"), database.read() as session:
        stop_when(session, lambda: True)
        queries.sample_ids(session, Filter())
