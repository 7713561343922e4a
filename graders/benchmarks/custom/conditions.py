"""Reads the columns in which a row brings its own limits and checker."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from graders.files.entries import Entry
from graders.files.spool import Spool
from graders.languages import names
from graders.model.suite import Checker, Comparison, Suite
from graders.replies.language import resolve
from toolchains import languages

COLUMNS = ("time_limit", "memory_limit", "checker", "checker_language", "generated_checker")
_AMOUNT = re.compile(r"(\d{1,12}(?:\.\d+)?) ?([a-z]*)")
_SECONDS = {"": 1, "s": 1, "sec": 1, "second": 1, "seconds": 1, "ms": 1e-3, "milliseconds": 1e-3}
_MEGABYTES = {"": 1, "mb": 1, "mib": 1, "megabytes": 1, "kb": 2**-10, "gb": 1024, "bytes": 2**-20}


def with_conditions(
    suite: Suite, entry: Entry, columns: Mapping[str, str], spool: Spool, remark: Callable[[str], None]
) -> Suite:
    """Returns the suite with the limits and the checker that its row gives.

    `columns` maps the plain names of the columns to the names that the row uses.
    """

    def cell(plain: str) -> Any:
        return entry.fields.get(columns.get(plain, ""))

    def amount(plain: str, units: Mapping[str, float], least: float, most: float) -> float:
        if cell(plain) in (None, "", 0):
            return 0
        match = _AMOUNT.fullmatch(str(cell(plain)).strip().lower())
        if match and match[2] in units and least <= (value := float(match[1]) * units[match[2]]) <= most:
            return value
        unit = "seconds" if units is _SECONDS else "megabytes"
        remark(f"a `{columns[plain]}` that is not from {least:g} to {most:g} {unit} is not used")
        return 0

    seconds, megabytes = (
        amount("time_limit", _SECONDS, 0.1, 99),
        amount("memory_limit", _MEGABYTES, 16, 16384),
    )
    suite = replace(suite, seconds=seconds, memory_mb=round(megabytes))
    if not suite.stdin_tests:
        return suite
    if "generated_checker" in columns:
        return _of_codeforces(suite, entry, spool)
    if isinstance(code := cell("checker"), str) and "\n" in code.strip():
        label = entry.text(columns.get("checker_language", "")).strip()
        language = names.of_label(label) if label else resolve(code).language
        if not language or language not in languages.BY_NAME or not languages.BY_NAME[language].execution:
            raise entry.error(
                "the language of its checker is unknown. Name it in a column `checker_language`"
            )
        return replace(suite, checker=Checker(language, spool.blob(code)))
    return suite


def _of_codeforces(suite: Suite, entry: Entry, spool: Spool) -> Suite:
    """Applies the rules of open-r1's Codeforces rows to a suite."""
    if entry.text("interaction_format").strip():
        return replace(suite, unsupported="it is interactive")
    if entry.text("input_mode") == "file":
        return replace(suite, unsupported="its programs read and write files, and not stdin and stdout")
    code = entry.text("generated_checker")
    checker = Checker("python", spool.blob(code), prints_score=True) if code.strip() else None
    return replace(suite, comparison=Comparison.CODEFORCES, checker=checker)
