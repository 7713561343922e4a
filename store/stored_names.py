"""The names in a database file, such as its models, read for a shell's completion.

Pressing Tab must be quick and change nothing. So this module loads no ORM, and never creates, migrates or
waits for a database. A file that it cannot read has no names.
"""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from graders.model.kind import Kind

_LONGEST_SECONDS = 1
_MOST_NAMES = 2000
_SCORERS = "SELECT DISTINCT scorer FROM verdict_tally"
_QUERIES = {
    **{
        key: f'SELECT DISTINCT "{key}" FROM tally'
        for key in ("benchmark", "model", "variant", "group", "dataset", "level", "cause", "name")
    },
    "lang": "SELECT DISTINCT language FROM tally",
    "library": f"SELECT DISTINCT name FROM tally WHERE kind = '{Kind.MISSING_LIBRARY}'",
    "test": "SELECT DISTINCT failed_test FROM sample",
    "platform": "SELECT DISTINCT platform FROM problem",
    "tag": "SELECT DISTINCT value FROM annotation, json_each(tags)",
    "passes": _SCORERS,
    "fails": _SCORERS,
}


def values_of(path: Path, key: str) -> list[str]:
    """Returns, in order, the values that a filter key has in the database at `path`."""
    if key not in _QUERIES:
        return []
    deadline = time.process_time() + _LONGEST_SECONDS
    try:
        if not path.is_file():
            return []
        with closing(_open_for_reading(path.resolve())) as connection:
            connection.set_progress_handler(lambda: time.process_time() > deadline, 10_000)
            rows = connection.execute(_QUERIES[key]).fetchmany(_MOST_NAMES)
    except (OSError, sqlite3.Error):
        return []
    return sorted(value for (value,) in rows if value and isinstance(value, str))


def _open_for_reading(path: Path) -> sqlite3.Connection:
    # Even a read-only connection leaves -wal and -shm files behind, unless the file counts as immutable.
    is_in_use = any(Path(f"{path}{suffix}").exists() for suffix in ("-wal", "-journal"))
    access = "mode=ro" if is_in_use else "mode=ro&immutable=1"
    return sqlite3.connect(f"{path.as_uri()}?{access}", uri=True, timeout=0.1)
