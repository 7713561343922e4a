"""Arranges scores on a board, which is a table with two axes.

Benchmarks, variants and models are never pooled.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from graders.benchmarks import registry
from graders.files.columns import is_known
from graders.model.imported_row import COLUMN_PREFIX
from graders.model.rounds import is_round
from graders.model.score import Cell, Entrant, Score
from graders.model.text import by_value, natural
from graders.workspace.analysis.coverage import Coverage
from graders.workspace.analysis.file_groups import file_cells
from graders.workspace.analysis.wording import OVERALL
from store import imported_rows, tallies
from store.column_filters import is_column
from store.database import Session
from store.filters import CELL, Filter, where

_SELF_REPAIR = "self_repair"
_MOST_HEADINGS = 100


class Axis(StrEnum):
    GROUP = "group"
    LANGUAGE = "language"
    LEVEL = "level"
    ROUND = "round"
    BENCHMARK = "benchmark"
    MODEL = "model"


@dataclass(frozen=True)
class Pivot:
    """The two axes of a board. Each is an `Axis`, or the filter key of a column of an imported table."""

    rows: str = Axis.GROUP
    columns: str = Axis.MODEL

    def __contains__(self, axis: str) -> bool:
        return axis in (self.rows, self.columns)


class Heading(NamedTuple):
    label: str
    terms: tuple[tuple[str, str], ...] = ()
    """The filter keys and values that select its samples."""

    @property
    def selection(self) -> Filter:
        return Filter(tuple(term for key, value in self.terms for term in where(key, value).terms))


WHOLE = Heading(OVERALL)


@dataclass(frozen=True)
class Sheet:
    """The entrants that share a board. They differ only in what the board's axes show."""

    title: str
    entrants: Sequence[Entrant]
    by_model: bool

    @property
    def selection(self) -> Filter:
        keys = ("benchmark", "variant", *(("model",) if self.by_model else ()))
        values = ((key, sorted({getattr(entrant, key) for entrant in self.entrants})) for key in keys)
        return Filter(tuple(term for key, names in values for term in where(key, *names).terms))


@dataclass
class Board:
    """One sheet's scores by row and column, with the list of all the sheets."""

    sheets: Sequence[Sheet]
    sheet: Sheet
    rows: list[Heading] = field(default_factory=list)
    columns: list[Heading] = field(default_factory=list)
    scores: dict[tuple[Heading, Heading], Score] = field(default_factory=dict)
    """The score at each (row, column).

    Only statuses, outcomes and coverage are filled in; `scores.scores` computes the rest.
    """

    @property
    def has_one_row(self) -> bool:
        """Whether the board has only one row besides the overall one, and that row has all the samples."""
        totals = Counter[Heading]()
        for (row, _), score in self.scores.items():
            totals[row] += score.total
        return len(totals) == 2 and WHOLE in totals and len(set(totals.values())) == 1

    def selection(self, row: Heading, column: Heading) -> Filter:
        crossing = column.selection & row.selection
        return self.sheet.selection.without(*(term.key for term in crossing.terms if term.key)) & crossing


def column_axes(session: Session) -> list[str]:
    """Lists the imported columns that have few enough values to be an axis, the one with the fewest first."""
    sizes = {name: len(values) for name, values in imported_rows.columns(session).items()}
    fitting = (name for name, size in sizes.items() if 1 < size <= _MOST_HEADINGS and not is_known(name))
    return [COLUMN_PREFIX + name for name in sorted(fitting, key=sizes.__getitem__)]


def board(session: Session, selection: Filter, pivot: Pivot, title: str = "") -> Board | None:
    """Builds the board for the sheet with this title, or else for the first sheet.

    Returns None if no sample matches.
    """
    owners = tallies.count_by(session, selection, "benchmark", "model", "variant")
    sheets = _sheets([Entrant(row.benchmark, row.variant, row.model) for row in owners], pivot)
    if not sheets:
        return None
    sheet = next((sheet for sheet in sheets if sheet.title == title), sheets[0])
    scores = _scores(session, selection & sheet.selection, pivot, set(sheet.entrants))
    rows, columns = (sorted({pair[index] for pair in scores}, key=_order) for index in (0, 1))
    return Board(sheets, sheet, rows, columns, scores)


def _scores(
    session: Session, selection: Filter, pivot: Pivot, entrants: set[Entrant]
) -> dict[tuple[Heading, Heading], Score]:
    """Counts the selected samples of these entrants into the score at each row and column."""
    finer = [str(axis) for axis in (Axis.LANGUAGE, Axis.LEVEL) if axis in pivot]
    finer += filter(is_column, (pivot.rows, pivot.columns))
    names = (*CELL, *finer)
    counted = tallies.count_by(session, selection, *names, "status", "graded_by", "overridden")
    verdicts = _by_place(counted, len(names))
    files = file_cells(Cell(*place) for place in verdicts) if pivot == Pivot() else set()
    with_overall = pivot.rows in (Axis.GROUP, *finer)
    coverage = Coverage(session, entrants)
    scores: defaultdict[tuple[Heading, Heading], Score] = defaultdict(Score)

    def headings(facets: Mapping[str, str]) -> tuple[Heading, Heading]:
        cell = _cell(facets)
        row, column = (_heading(axis, pivot, cell, facets) for axis in (pivot.rows, pivot.columns))
        if cell in files:  # A row for each model's file would only repeat its overall score.
            language = cell.fixed_language
            row = Heading(language, (("lang", language),)) if language else WHOLE
        return row, column

    for place, counts in verdicts.items():
        facets = dict(zip(names, place, strict=True))
        if Entrant.of(cell := _cell(facets)) not in entrants:
            continue
        row, column = headings(facets)
        for heading in {row, WHOLE} if with_overall else {row}:
            keys = {key for key, _ in (*heading.terms, *column.terms)} - set(tallies.ENTRANT)
            is_cell = "group" in keys and not (
                finer and keys != {"group", "lang" if cell.fixed_language else "group"}
            )
            is_new, score = (heading, column) not in scores, scores[heading, column]
            if is_new and (is_cell or not keys):
                coverage.fill(score, cell if is_cell else Entrant.of(cell))
            for count in counts:
                score.count(*count)

    for is_overall in (False, True) if with_overall else (False,):
        axes = [pivot.columns] if is_overall else [pivot.rows, pivot.columns]
        splitting = [name for axis in axes for name in _facets(axis, pivot)]
        by = (*tallies.ENTRANT, *splitting)
        for place, counts in _by_place(tallies.repeats(session, selection, *splitting), len(by)).items():
            facets = dict.fromkeys(names, "") | dict(zip(by, place, strict=True))
            row, column = headings(facets)
            if Entrant.of(_cell(facets)) in entrants and (is_overall or row != WHOLE):
                score = scores[WHOLE if is_overall else row, column]
                for count in counts:
                    score.join_repeats(*count)
    return dict(scores)


def _by_place(rows: tallies.Counts, width: int) -> dict[tuple[str, ...], list[Sequence[Any]]]:
    """Groups rows by their first `width` columns, and keeps the rest of each."""
    grouped: defaultdict[tuple[str, ...], list[Sequence[Any]]] = defaultdict(list)
    for row in rows:
        grouped[row[:width]].append(row[width:])
    return grouped


def _cell(facets: Mapping[str, str]) -> Cell:
    return Cell(*(facets[name] for name in CELL))


def _facets(axis: str, pivot: Pivot) -> tuple[str, ...]:
    """Returns the facets by which an axis splits one entrant's samples."""
    if axis is Axis.GROUP:
        return ("group",) if Axis.LANGUAGE in pivot else ("group", "fixed_language")
    return (str(axis),) if axis in (Axis.LANGUAGE, Axis.LEVEL) or is_column(axis) else ()


def name_of(entrant: Entrant) -> str:
    """Returns an entrant's label.

    It includes the round of self-repair, so that rounds stand side by side as if they were models.
    """
    return f"{entrant.variant} {entrant.model}" if is_round(entrant.variant) else entrant.model


def _sheets(entrants: Sequence[Entrant], pivot: Pivot) -> list[Sheet]:
    by_sheet: defaultdict[str, list[Entrant]] = defaultdict(list)
    by_model = Axis.MODEL not in pivot
    for entrant in sorted(
        entrants,
        key=lambda member: (
            _benchmark_rank(member.benchmark),
            _rank(member.variant, member.benchmark),
            natural(member.model),
        ),
    ):
        variant = _SELF_REPAIR if is_round(entrant.variant) and not by_model else entrant.variant
        parts = (
            entrant.benchmark if Axis.BENCHMARK not in pivot else "",
            variant if Axis.BENCHMARK not in pivot and Axis.ROUND not in pivot else "",
            entrant.model if by_model else "",
        )
        by_sheet[" ".join(filter(None, parts)) or "everything"].append(entrant)
    return [Sheet(title, members, by_model) for title, members in by_sheet.items()]


def _heading(axis: str, pivot: Pivot, cell: Cell, facets: Mapping[str, str]) -> Heading:
    variant = ("variant", cell.variant)
    match axis:
        case Axis.GROUP if cell.fixed_language and Axis.LANGUAGE not in pivot:
            return Heading(cell.label, (("group", cell.group), ("lang", cell.fixed_language)))
        case Axis.GROUP:
            return Heading(cell.group, (("group", cell.group),))
        case Axis.LANGUAGE:
            return Heading(facets[axis] or "(none)", (("lang", facets[axis]),))
        case Axis.LEVEL:
            name = registry.get(cell.benchmark).level_name(cell.group, facets[axis])
            return Heading(name or facets[axis] or "(none)", (("level", facets[axis]),))
        case Axis.ROUND:
            return Heading(cell.variant or "(none)", (variant,))
        case Axis.BENCHMARK if Axis.ROUND in pivot:
            return Heading(cell.benchmark, (("benchmark", cell.benchmark),))
        case Axis.BENCHMARK:
            return Heading(
                f"{cell.benchmark} {cell.variant}".strip(), (("benchmark", cell.benchmark), variant)
            )
        case Axis.MODEL if Axis.ROUND in pivot or Axis.BENCHMARK in pivot:
            return Heading(cell.model, (("model", cell.model),))
        case Axis.MODEL:
            return Heading(name_of(Entrant.of(cell)), (variant, ("model", cell.model)))
    return Heading(facets[axis] or "(none)", ((axis, facets[axis]),))


def _order(heading: Heading) -> tuple[object, ...]:
    terms = dict(heading.terms)
    benchmark = terms.get("benchmark", "")
    owner = (natural(terms.get("model", "")), benchmark, _rank(terms.get("variant", ""), benchmark))
    return heading != WHOLE, *owner, *by_value(terms.get("level", heading.label))


def _benchmark_rank(name: str) -> tuple[object, ...]:
    """Returns a sort key that puts benchmarks with problems of their own first, then in registry order."""
    known = registry.names()
    return not registry.get(name).has_problems, (*known, name).index(name), name


def _rank(variant: str, benchmark_name: str) -> tuple[object, ...]:
    benchmarks = [registry.get(benchmark_name)] if benchmark_name else registry.every()
    known = (name for benchmark in benchmarks for name in benchmark.variant_order)
    return (*known, variant).index(variant), natural(variant)
