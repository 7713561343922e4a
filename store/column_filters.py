"""What a table's own columns, as in `column.source:leetcode`, are in SQL."""

import re
from typing import Any

from sqlalchemy import ColumnElement, Numeric, and_, case, cast, exists, func, literal, or_, select, true
from sqlmodel import col

from graders.model.imported_row import COLUMN_PREFIX
from store.filter_keys import Condition, FilterError, Values, text
from store.tables import ProblemCellsRow, ProblemRow, SampleCellsRow, SampleRow

_NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_RANGE = re.compile(rf"(?P<least>{_NUMBER})?(?:(?P<open>\.\.)(?P<most>{_NUMBER})?)?")


def is_column(key: str | None) -> bool:
    return key is not None and key.startswith(COLUMN_PREFIX)


def of_sample(key: str) -> ColumnElement[str]:
    """Builds a sample's value in a column: that of its own row, or else of its problem's, or else nothing."""
    in_reply_row = select(_facet(SampleCellsRow, key)).where(col(SampleCellsRow.sample_id) == SampleRow.id)
    in_problem_row = select(_facet(ProblemCellsRow, key)).where(
        col(ProblemCellsRow.problem_id) == SampleRow.problem_id
    )
    return func.coalesce(
        *(rows.correlate(SampleRow).scalar_subquery() for rows in (in_reply_row, in_problem_row)), ""
    )


def of_problem(key: str) -> ColumnElement[Any]:
    """Builds a problem's value in a column, which is NULL if its row has none."""
    rows = select(_facet(ProblemCellsRow, key)).where(col(ProblemCellsRow.problem_id) == ProblemRow.id)
    return rows.correlate(ProblemRow).scalar_subquery()


def matches(value: ColumnElement[Any], values: Values) -> Condition:
    """Builds the condition that a value, or an item of one that is a list, is among these."""
    whole = func.json_each(func.json_array(value)).table_valued("value")  # so that it is looked up once
    is_list = and_(whole.c.value.startswith("["), func.json_valid(whole.c.value) == 1)
    item = func.json_each(case((is_list, whole.c.value), else_="[]")).table_valued("value")
    in_list = exists(select(true()).select_from(item).where(_is_among(item.c.value, values)))
    return exists(select(true()).select_from(whole).where(_is_among(whole.c.value, values) | in_list))


def _facet(table: type[SampleCellsRow | ProblemCellsRow], key: str) -> ColumnElement[Any]:
    return func.json_extract(table.facets, f'$."{key.removeprefix(COLUMN_PREFIX)}"')


def _is_among(cell: ColumnElement[Any], values: Values) -> Condition:
    """Builds the condition on one cell. A value that is not quoted may also be a number or a range."""
    conditions, number = [text(cell, values)], cast(cell, Numeric)
    for value in values:
        bounds = None if value.exact else _RANGE.fullmatch(value.text)
        if bounds and (bounds["least"] or bounds["most"]):
            least = _number(bounds["least"] or "-inf")
            most = _number(bounds["most"] or "inf") if bounds["open"] else least
            if least > most:
                raise FilterError(f"The range {value.text} is empty. Write the lower number first.")
            # SQLite finds a text equal to its cast only if all of it is a number.
            is_number = number == cell
            # A float cannot tell longer ids apart, and those match as text.
            if bounds["open"] or isinstance(least, int) or abs(least) < 1 << 53:
                conditions.append(and_(is_number, number.between(literal(least), literal(most))))
    return or_(*conditions)


def _number(written: str) -> int | float:
    """Reads an integer exactly if SQLite can hold it, as it can a time in nanoseconds."""
    is_integer = re.fullmatch(r"[-+]?[0-9]{1,19}", written) and abs(int(written)) < 1 << 63
    return int(written) if is_integer else float(written)
