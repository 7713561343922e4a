"""The file formats that belong to no benchmark. Untrusted text stays text in each."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from graders.analysis import wording
from graders.analysis.scores import Scores
from graders.text import one_line, printable


def json_document(value: object, indent: int = 2) -> list[bytes]:
    return [json.dumps(value, indent=indent, ensure_ascii=False).encode() + b"\n"]


def json_lines(rows: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    return (json.dumps(row).encode() + b"\n" for row in rows)


def csv_lines(rows: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    for number, row in enumerate(rows):
        buffer = io.StringIO()
        csv.writer(buffer).writerows([*([list(row)] if number == 0 else []), map(_cell, row.values())])
        yield buffer.getvalue().encode()


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(value, str):
        return value
    return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + printable(value)


def markdown(scores: Scores) -> Iterator[bytes]:
    lines = ["# Scores", ""]
    overall = [
        (e.benchmark, e.variant, e.model, *wording.texts(score)) for e, score in scores.overall.items()
    ]
    lines += _table(("benchmark", "variant", "model", *wording.HEADINGS), overall)
    for entrant in scores.overall:
        heading = " · ".join(filter(None, (entrant.model, entrant.benchmark, entrant.variant)))
        rows = wording.lines(scores, entrant)
        lines += ["", f"## {_escaped(heading)}", "", *_table(("group", *wording.HEADINGS), rows)]
    return (f"{line}\n".encode() for line in lines)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    body = [[_escaped(text) for text in row] for row in rows]
    return [f"| {' | '.join(cells)} |" for cells in (headings, ["---"] * len(headings), *body)]


def _escaped(text: str) -> str:
    # An underscore between two letters or digits is never emphasis.
    return re.sub(
        r"[\\`*\[\]<>|&#~!$@]|:(?=//)|(?<=www)\.|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(text)
    )
