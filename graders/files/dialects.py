"""Converts the rows of trainers and harnesses to the usual columns. `dialects.toml` has the mappings."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from graders.files import literals, nested
from graders.files.columns import ROLES
from graders.files.entries import REPLY_FIELDS

_SYNONYMS = {**ROLES, "task_id": ROLES["id"], "response": REPLY_FIELDS}
_KODCODE_TRIAL = {"solution_code", "test_code", "test_result"}


@dataclass(frozen=True)
class RowDialect:
    marks: Sequence[str]
    columns: Mapping[str, Sequence[str]]
    needs: Sequence[str] = ()
    spent: Sequence[str] = ()
    language: str = ""


@cache
def _by_mark() -> dict[str, RowDialect]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    dialects = [RowDialect(**table) for table in tables.values()]
    return {mark: dialect for dialect in dialects for mark in dialect.marks}


def usual_rows(row: Any, kept: Sequence[str] = (), origins: dict[str, str] | None = None) -> Iterator[Any]:
    """Yields a row with the usual columns or, if it holds KodCode's trials, one for each of those.

    `kept` has the columns that the user has named, which stay as they are. Those may be dotted paths.
    `origins` receives the path from which each usual column has been filled, or nothing if from no cell.
    """
    row = nested.with_paths(row, (name for name in kept if "." in name)) if kept else row
    if not isinstance(row, dict) or _by_mark().keys().isdisjoint(row):
        yield row
        return
    usual, origins = row.copy(), {} if origins is None else origins
    for dialect in {
        id(candidate): candidate for mark, candidate in _by_mark().items() if mark in row
    }.values():
        if all(name in row for name in dialect.needs):
            _apply(dialect, usual, kept, origins)
    yield from _trials(usual, origins) if "trials" in row and not kept else [usual]


def _apply(dialect: RowDialect, row: dict[str, Any], kept: Sequence[str], origins: dict[str, str]) -> None:
    """Moves each value to its usual column, unless the row has such a column already."""
    spent = list(dialect.spent)
    for column, paths in dialect.columns.items():
        if any(name in row and name not in paths for name in (column, *_SYNONYMS.get(column, ()))):
            continue
        cells = ((path, nested.at(row, path)) for path in paths if path not in kept)
        if first := next(((path, value) for path, value in cells if value not in (None, "")), None):
            path, row[column] = first
            origins[column] = path
            spent += (path, path.partition(".")[0]) if column == "tests" else (path,)
    if dialect.language and row.keys().isdisjoint(ROLES["language"]):
        row["language"], origins["language"] = dialect.language, ""
    for name in set(spent) - set(kept):
        row.pop(name, None)


def _trials(row: dict[str, Any], origins: dict[str, str]) -> Iterator[dict[str, Any]]:
    """Yields a row for each of KodCode's trials, or the row itself if it has none.

    Each trial has tests of its own, which the row's solution was not written for.
    """
    trials = literals.parsed(row["trials"]) if isinstance(row["trials"], str) else row["trials"]
    trials = [trial for trial in trials.values() if trial] if isinstance(trials, dict) else []
    if not (trials and all(isinstance(trial, dict) and trial.keys() >= _KODCODE_TRIAL for trial in trials)):
        yield row
        return
    shared = {name: row[name] for name in row if name not in ("trials", "reference", "test", "test_code")}
    origins |= {"response": "trials.*.solution_code", "tests": "trials.*.test_code"}
    for trial in trials:
        of_trial = {"response": trial["solution_code"], "tests": trial["test_code"]}
        yield shared | of_trial | {"passed": trial["test_result"] == "Pass"}
