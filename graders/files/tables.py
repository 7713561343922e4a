"""Reads tables as spreadsheets save them, such as CSV files."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from graders.files import limits
from graders.files.columns import is_known
from graders.files.entries import Cells
from graders.files.errors import BadFileError

TITLE_LINES = 12
"""The headings are looked for in this many lines."""
_HEADING = re.compile(r"[^\W\d][\w .@-]{0,60}")


def rows(blocks: Iterator[str], note: Callable[[str], None]) -> Iterator[Cells]:
    """Yields each row of a CSV file by its headings, in lower case. Each block of its text is whole lines.

    The delimiter is taken from the headings alone, since code is full of commas, semicolons and tabs.
    """
    top: list[str] = []
    while len(top) < TITLE_LINES and (block := next(blocks, None)) is not None:
        top += _lines_of(block)
    top, rest = top[:TITLE_LINES], "".join(top[TITLE_LINES:])
    hint = re.fullmatch(r"sep=(.)\r?\n", top[0]) if top else None
    delimiters = hint[1] if hint else ",;\t"
    top = ["\n" if hint else line for line in top[:1]] + top[1:]
    skipped = title_lines(list(_rough_cells(top, delimiters)), note)
    first = next((line for line in top[skipped:] if line.strip("\r\n ,;\t")), "")
    delimiter = max(delimiters, key=first.count)
    is_spaced = first.count(f"{delimiter} ") == first.count(delimiter) > 0
    lines = _Lines(chain(["".join(top[skipped:]), rest], blocks))
    csv.field_size_limit(limits.FILE_BYTES)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
    try:
        yield from by_headings(
            map(lines.end_row, reader), is_cut=lambda: not lines.last.endswith(("\n", "\r"))
        )
    except csv.Error as error:
        cause = "it ends inside a quoted cell, so it is cut short or lacks a quote"
        reason = cause if "unexpected end" in str(error) else error
        raise BadFileError(f"not valid CSV at line {reader.line_num + skipped}: {reason}") from error


class _Lines:
    """Feeds lines to the CSV reader, and holds each row to its limit."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self._blocks, self._row_bytes = blocks, 0
        self.last = ""

    def __iter__(self) -> Iterator[str]:
        held_back: list[str] = []
        for block in self._blocks:
            # A block within one quoted cell is held back, so that a cell past the limit is never parsed.
            if self._row_bytes and '"' not in block.replace('""', ""):
                self._count(block)
                held_back.append(block)
                continue
            yield from chain.from_iterable(map(_lines_of, held_back))
            held_back.clear()
            for line in _lines_of(block):
                self._count(line)
                self.last = line
                yield line
        yield from chain.from_iterable(map(_lines_of, held_back))

    def end_row(self, cells: list[str]) -> list[str]:
        self._row_bytes = 0
        return cells

    def _count(self, text: str) -> None:
        self._row_bytes += limits.bytes_in(text)
        limits.check_row(self._row_bytes)


def _lines_of(block: str) -> Iterator[str]:
    return io.StringIO(block, newline="")


def _rough_cells(lines: Iterable[str], delimiters: str) -> Iterator[list[str]]:
    """Splits lines at their commonest delimiter, up to the first that opens a cell of several lines."""
    for line in lines:
        if line.count('"') % 2:
            return
        yield [cell.strip(' \r\n"') for cell in line.split(max(delimiters, key=line.count), 1000)]


def title_lines(top: Sequence[Sequence[str]], note: Callable[[str], None]) -> int:
    """Counts the lines of a title or a comment above the headings."""
    above: list[list[str]] = []
    for number, cells in enumerate(top):
        filled = [cell.strip() for cell in cells if cell.strip()]
        known = sum(map(is_known, filled))
        if not above and known and not filled[0].startswith("#"):
            return 0
        is_below_title = all(len(line) == 1 or line[0].startswith("#") for line in above)
        are_names = len(filled) > 1 and bool(known or all(map(_HEADING.fullmatch, filled)))
        if above and are_names and (known > 1 or is_below_title) and not filled[0].startswith("#"):
            note(f"its headings are taken from line {number + 1}, below the title '{above[0][0][:40]}'")
            return number
        above += [filled] if filled else []
    return 0


def by_headings(lines: Iterable[list[str]], is_cut: Callable[[], bool] = lambda: False) -> Iterator[Cells]:
    """Yields each line below the first as a row, with the first line as its headings.

    `is_cut` says whether the latest line lacks its end.
    """
    written: list[str] = []
    headings: list[str] = []
    for cells in lines:
        if not any(cell.strip() for cell in cells):
            continue
        if not headings:
            written, headings = cells, [cell.strip().lower() for cell in cells]
            if twice := {name for name in headings[:1000] if name and headings.count(name) > 1}:
                raise csv.Error(f"two columns are named '{min(twice)}'")
        elif not any(headings[1:]) and any(cells[1:]):
            advice = "Remove any title or comment above the headings"
            raise csv.Error(f"it has more cells than the first line has headings. {advice}")
        elif any(cells[len(headings) :]):
            raise csv.Error("it has more cells than the first line has headings")
        elif any(headings[len(cells) :]) and is_cut():
            raise csv.Error("the file ends in the middle of this row, so it seems to be cut short")
        else:
            padded = cells + [""] * (len(headings) - len(cells))
            fields = {name: cell for name, cell in zip(headings, padded, strict=False) if name}
            named = {name: cell for name, cell in zip(written, padded, strict=False) if name.strip()}
            yield Cells.of(fields, named)
