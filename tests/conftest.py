import pytest

from store import queue
from store.database import Database
from store.tables import RunState
from tests.support import Cli


@pytest.fixture(autouse=True)
def config_file(tmp_path, monkeypatch):
    """Keeps the user's own config and database out of the tests."""
    monkeypatch.setenv("CODEEVAL_CONFIG", str(tmp_path / ".config.toml"))
    monkeypatch.delenv("CODEEVAL_DB", raising=False)
    return tmp_path / ".config.toml"


@pytest.fixture
def database(tmp_path):
    opened = Database(tmp_path / ".state" / "test.db")
    yield opened
    with opened.write() as session:  # so that no worker outlives its test
        for run in queue.runs(session, queue.UNFINISHED):
            queue.set_state(session, run, RunState.CANCELLED)
    opened.close()


@pytest.fixture
def cli(database):
    return Cli(database.path)
