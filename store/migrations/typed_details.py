"""The part of step 6 that SQL cannot do: what stood in `details` moves to columns, and tests into `text`."""

import json
import re
import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from graders.model.status import Status
from graders.model.suite import StdinTest, Suite
from graders.model.verdict import TestResult
from store import encoding
from store.texts import TextWriter, decompressed
from toolchains.blob import Blob

_BATCH = 500


def convert(connection: sqlite3.Connection) -> None:
    for step in (_convert_problems, _convert_supplements, _convert_replies, _convert_attempts):
        step(connection)


def _rows(connection: sqlite3.Connection, texts: TextWriter, query: str) -> Iterator[Any]:
    """Yields the rows of a query in batches, so that they can be changed meanwhile.

    The query takes the last id and a limit.
    """
    last = 0
    while rows := connection.execute(query, [last, _BATCH]).fetchall():
        yield from rows
        texts.flush(connection)
        last = rows[-1][0]


def _suite(tests: Any, texts: TextWriter) -> str | None:
    """Stores tests of the old format as a suite. They were either code, or a list of {input, output}."""
    if isinstance(tests, list):
        stdin_tests = tuple(StdinTest.of(test["input"], test["output"]) for test in tests)
        return encoding.suite_digest(Suite(stdin_tests=stdin_tests), texts)
    return None if tests is None else encoding.suite_digest(Suite(Blob(tests)), texts)


def _convert_problems(connection: sqlite3.Connection) -> None:
    texts = TextWriter()
    query = "SELECT id, details FROM problem WHERE id > ? AND details != '{}' ORDER BY id LIMIT ?"
    for number, stored in _rows(connection, texts, query):
        details = json.loads(stored)
        if suite := _suite(details.pop("tests", details.pop("test", None)), texts):
            connection.execute(
                "UPDATE problem SET details = ?, suite = ? WHERE id = ?", [json.dumps(details), suite, number]
            )


def _convert_supplements(connection: sqlite3.Connection) -> None:
    texts = TextWriter()
    query = """SELECT id, source_id, benchmark, "group", "key", value FROM former_supplement
        WHERE id > ? ORDER BY id LIMIT ?"""
    for *place, stored in _rows(connection, texts, query):
        match json.loads(stored):
            case {"code": code, "language": language}:
                content = [code, language, None]
            case list() as tests:
                content = ["", "", _suite(tests, texts)]
            case letter:
                content = [letter, "", None]
        connection.execute("INSERT INTO supplement VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [*place, *content])
    connection.execute("DROP TABLE former_supplement")


def _convert_replies(connection: sqlite3.Connection) -> None:
    texts = TextWriter()
    query = """SELECT id, variant, prompt, text, details FROM reply JOIN sample ON id = sample_id
        WHERE sample_id > ? AND details != '{}' ORDER BY sample_id LIMIT ?"""
    for number, variant, prompt, text, stored in _rows(connection, texts, query):
        details = json.loads(stored)
        suite, provenance = _suite(details.pop("tests", None), texts), details.pop("generation", None)
        if provenance is not None:  # both follow from it
            details = {name: value for name, value in details.items() if name not in ("raw", "cut_off")}
        if "signature" in details:
            details |= _stage_of_build(variant)
        columns = {
            "prompt": prompt,
            "text": text,
            "details": details,
            "suite": suite,
            "provenance": provenance,
        }
        connection.execute(
            "UPDATE reply SET details = ?, suite = ?, provenance = ? WHERE sample_id = ?",
            [json.dumps(details), suite, _json(provenance), number],
        )
        connection.execute(
            "UPDATE sample SET digest = ? WHERE id = ?", [encoding.reply_digest(columns), number]
        )


def _stage_of_build(variant: str) -> dict[str, object]:
    """Returns a translation's stage of the build, which the old format gave only in its variant, such as
    round2_R1.
    """
    if match := re.match(r"round([0-9]+)", variant):
        return {"way": "rounds", "round": int(match[1])}
    return {"way": "strong" if variant.startswith("strong") else "repaired" if variant else "translated"}


def _convert_attempts(connection: sqlite3.Connection) -> None:
    texts, fetch = TextWriter(), partial(_fetch, connection)
    suite_of = lru_cache(_BATCH)(partial(encoding.suite_of, fetch=fetch))
    query = """SELECT attempt.id, attempt.details, coalesce(reply.suite, problem.suite),
            code, file_name, NULL, other_files, steps, NULL
        FROM attempt JOIN reply USING (sample_id) JOIN sample ON sample.id = sample_id
        LEFT JOIN problem ON problem.id = problem_id WHERE attempt.id > ? ORDER BY attempt.id LIMIT ?"""
    for number, stored, suite, *former in _rows(connection, texts, query):
        details = json.loads(stored)
        tests = [
            TestResult(Status(test["status"]), StdinTest.of(test["input"], test["expected"]), test["actual"])
            for test in details.pop("tests", ())
        ]
        evidence = replace(
            encoding.evidence_of(former, fetch), tests=tests, test_code=suite and suite_of(suite).code
        )
        columns = encoding.evidence_columns(evidence, texts)
        answer = None
        if "answer" in details:
            answer = {
                "given": details.pop("answer"),
                **{name: details.pop(name, None) for name in ("reference", "line")},
            }
        edited = details.pop("edited", False)
        documents = (
            _json(details.pop("observation", details)),
            _json(answer),
            *(columns[name] for name in encoding.EVIDENCE_COLUMNS[2:]),
        )
        connection.execute(
            """UPDATE attempt SET edited = ?, code = ?, details = ?, answer = ?, test_code = ?,
            other_files = ?, steps = ?, tests = ? WHERE id = ?""",
            [edited, columns["code"], *documents, number],
        )


def _fetch(connection: sqlite3.Connection, digest: str) -> str:
    return decompressed(connection.execute("SELECT data FROM text WHERE digest = ?", [digest]).fetchone()[0])


def _json(value: object) -> str | None:
    return None if value is None else json.dumps(value)
