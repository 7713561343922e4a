"""Writes Markdown in which untrusted text stays plain text."""

import re
from collections.abc import Iterable, Sequence

from graders.model.text import one_line


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    body = [[escaped(text) for text in row] for row in rows]
    return [f"| {' | '.join(cells)} |" for cells in (headings, ["---"] * len(headings), *body)]


def escaped(text: str) -> str:
    # An underscore between two letters or digits is never emphasis.
    return re.sub(
        r"[\\`*\[\]<>|&#~!$@]|:(?=//)|(?<=www)\.|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(text)
    )


def fenced(code: str) -> str:
    """Returns the code in a fence that nothing in it can close."""
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", code)))
    return f"{fence}\n{code.rstrip()}\n{fence}"
