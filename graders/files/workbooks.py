"""Reads Excel workbooks."""

import re
import warnings
from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from itertools import chain, islice
from typing import IO, Any

import openpyxl

from graders.files import limits, tables
from graders.files.columns import is_known, is_of_replies
from graders.files.compression import zipfile
from graders.files.entries import Cells, Converted, Valued
from graders.files.errors import BadFileError

_FULL_CELL = 32_767
_MOST_EXACT = 10**15
_NUMBER = re.compile(r"(?P<thousands>#,##)?(?P<digits>0+)(?:\.(?P<places>0+))?(?P<percent>%?)")
_DATES = {
    "yyyy-mm-dd": "%Y-%m-%d",
    "yyyy-mm-dd hh:mm:ss": "%Y-%m-%d %H:%M:%S",
    "hh:mm": "%H:%M",
    "hh:mm:ss": "%H:%M:%S",
    "h:mm": "%-H:%M",
    "h:mm:ss": "%-H:%M:%S",
}
_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")
"""The escape in which Excel writes a control character, such as a carriage return."""


def rows(file: IO[bytes], note: Callable[[str], None]) -> Iterator[Cells]:
    """Yields the rows of the first sheet with a heading for replies, or else with any known heading."""
    try:
        limits.check(
            sum(member.file_size for member in zipfile.ZipFile(file).infolist()), limits.WORKBOOK_BYTES
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            books = [openpyxl.load_workbook(file, read_only=True, data_only=only) for only in (True, False)]
        tops = {
            sheet.title: list(islice(_lines(books, sheet.title), tables.TITLE_LINES))
            for sheet in books[0].worksheets
        }
        filled = [title for title, top in tops.items() if any(map(any, top))]
        if not filled:
            raise BadFileError("the file is empty")
        chosen = max(filled, key=lambda title: _likeness(list(chain(*tops[title]))))
        if unread := [title for title in filled if title != chosen]:
            note(f"only the sheet '{chosen}' is read, and not {', '.join(unread)}. Save each as its own file")
        skipped = tables.title_lines(tops[chosen], note)
        for row in tables.by_headings(islice(_lines(books, chosen), skipped, None)):
            if any(len(cell) == _FULL_CELL for cell in row.values()):
                note(f"a cell has {_FULL_CELL:,} characters, where Excel cuts a longer text short")
            yield row
    except BadFileError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise BadFileError(f"not a valid workbook: {error}") from error


def _likeness(top: list[str]) -> tuple[bool, bool]:
    return any(map(is_of_replies, top)), any(map(is_known, top))


def _lines(books: list[Any], title: str) -> Iterator[list[str]]:
    """Yields the rows of a sheet as texts.

    Text that starts with `=` is saved as a formula without a value, so such a cell gives its formula.
    """
    sheets = [book[title] for book in books]
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs state them wrongly
    for cells, formulas in zip(sheets[0].rows, sheets[1].values, strict=True):
        limits.check_row(limits.bytes_in([cell.value for cell in cells]))
        yield [
            _text(formula) if cell.value is None else _cell(cell)
            for cell, formula in zip(cells, formulas, strict=True)
        ]


def _cell(cell: Any) -> str:
    value = cell.value
    if cell.data_type == "e":
        return Converted.of(str(value), "a formula's error")
    shown = _as_shown(value, cell.number_format)
    if not isinstance(value, int | float):
        return shown
    valued = shown if isinstance(shown, Valued) else Valued(shown)
    valued.value = value
    return valued


def _as_shown(value: object, number_format: str) -> str:
    """Returns a cell's text. It is `Converted` if how it is shown depends on the spreadsheet's settings."""
    if isinstance(value, bool):
        return Converted.of(str(value), "a truth value")
    if isinstance(value, datetime | time) and (
        pattern := _DATES.get(number_format.lower().replace("\\", ""))
    ):
        return value.strftime(pattern)
    if isinstance(value, date | time | timedelta):
        return Converted.of(str(value), "a date or a time")
    if not isinstance(value, int | float):
        return _text(value)
    if number_format in ("General", "@"):
        is_exact = abs(value) < _MOST_EXACT and "e" not in _text(value)
        return _text(value) if is_exact else Converted.of(_text(value), "a number that it may have rounded")
    if not (match := _NUMBER.fullmatch(number_format)):
        return Converted.of(_text(value), "a formatted number")
    number = Decimal(str(value)) * (100 if match["percent"] else 1)
    places = len(match["places"] or "")
    width = len(match["digits"]) + (places and places + 1) + (number < 0)
    with localcontext(rounding=ROUND_HALF_UP):
        return f"{number:0{width}{',' if match['thousands'] else ''}.{places}f}{match['percent']}"


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else _CONTROL.sub(lambda match: chr(int(match[1], 16)), str(value))
