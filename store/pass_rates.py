"""Computes a problem's pass rate in SQL: its passes as a share of its samples that have passed or failed."""

import re
from fractions import Fraction
from typing import Any

from sqlalchemy import Integer, Select, Subquery, cast, func, literal, or_, select, union_all
from sqlmodel import col

from graders.model.status import UNDECIDED, Status
from store.filter_keys import Condition, FilterError, Values
from store.tables import ProblemTallyRow, SampleRow

_SHARE = r"(?:[0-9]{1,3}(?:\.[0-9]{1,20})?|\.[0-9]{1,20})%?"
_RANGE = re.compile(rf"(?P<low>{_SHARE})?(?:(?P<open>\.\.)(?P<high>{_SHARE})?)?")


def counts_from_samples(samples: Condition) -> Subquery:
    """Selects `problem_id`, `model`, `variant`, `passed` and `decided`, which are yet to be summed."""
    passed = cast(col(SampleRow.status) == Status.PASSED, Integer)
    return _of_samples(samples & col(SampleRow.status).not_in(UNDECIDED), passed, 1).subquery()


def counts_from_tallies(tallies: Condition, undecided: Condition) -> Subquery:
    """Selects the same columns from the tallies, and subtracts the pending and ungraded samples."""
    problem_id = cast(col(ProblemTallyRow.problem), Integer)  # 0 for unpaired samples
    tallied: Select[*tuple[Any, ...]] = select(
        problem_id.label("problem_id"),
        col(ProblemTallyRow.model),
        col(ProblemTallyRow.variant),
        col(ProblemTallyRow.passed),
        col(ProblemTallyRow.samples).label("decided"),
    ).where(col(ProblemTallyRow.is_overall), problem_id > 0, tallies)
    return union_all(tallied.correlate(None), _of_samples(undecided, literal(0), -1)).subquery()


def problems_within(ranges: Values, counts: Subquery) -> Select[Any]:
    """Selects the ids of the problems whose pass rate is in any of the ranges."""
    rate = func.total(counts.c.passed).op("/")(func.total(counts.c.decided))  # NULL if none is decided
    is_within = or_(*(rate.between(*_bounds(value.text)) for value in ranges))
    return select(counts.c.problem_id).group_by(counts.c.problem_id).having(is_within)


def _of_samples(samples: Condition, passed: Any, decided: int) -> Select[*tuple[Any, ...]]:
    owner = (col(SampleRow.problem_id), col(SampleRow.model), col(SampleRow.variant))
    rows = select(*owner, passed.label("passed"), literal(decided).label("decided"))
    # IS NOT NULL would make SQLite use the index on problems, which is slower than reading in order.
    return rows.where(samples, func.coalesce(SampleRow.problem_id, 0) > 0).correlate(None)


def _bounds(text: str) -> tuple[float, float]:
    match = _RANGE.fullmatch(text)
    if match and (match["low"] or match["high"]):
        low = _share(match["low"] or "0")
        high = _share(match["high"] or "1") if match["open"] else low
        if low > 1 and text.count("%") == 1 and match["high"] and match["high"].endswith("%"):  # 10..90%
            low /= 100
        if low <= high <= 1:
            return float(low), float(high)
    raise FilterError(f"'{text}' is no pass rate. Write 0, 0.1..0.9, 10%..90% or ..0.5, from 0 to 1.")


def _share(text: str) -> Fraction:
    return Fraction(text[:-1]) / 100 if text.endswith("%") else Fraction(text)
