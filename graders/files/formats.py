"""Writes the file formats that belong to no benchmark. Untrusted text stays plain text in each."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from graders.model.text import printable

_NEGATIVE = re.compile(r"-[0-9]+(?:\.[0-9]+)?")


def json_document(value: object, indent: int = 2) -> list[bytes]:
    return [json.dumps(value, indent=indent, ensure_ascii=False).encode() + b"\n"]


def json_lines(rows: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    return (json.dumps(row).encode() + b"\n" for row in rows)


def csv_lines(rows: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    for number, row in enumerate(rows):
        buffer = io.StringIO()
        csv.writer(buffer).writerows([*([map(_cell, row)] if number == 0 else []), map(_cell, row.values())])
        yield buffer.getvalue().encode()


def _cell(value: object) -> object:
    """Puts a quote before text that starts like a formula, which a spreadsheet would run."""
    if isinstance(value, dict):
        value = [f"{key}={item}" for key, item in value.items()]
    if isinstance(value, list):
        value = " ".join(value)
    if not isinstance(value, str) or _NEGATIVE.fullmatch(value):
        return value
    return ("'" if value.lstrip().startswith(("=", "+", "-", "@")) else "") + printable(value)
