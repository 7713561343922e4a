"""Finds what the previous checkpoint was judged on, so that a gate can require the same of the next."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import pairwise

from graders.benchmarks.registry import TABLES
from graders.model.rounds import is_round
from graders.model.score import UNCHECKED, Cell, Entrant
from graders.workspace.analysis.coverage import Coverage
from graders.workspace.analysis.gates.evidence import SAFE_KEYS, TESTED, depth_terms
from graders.workspace.analysis.series import Member, renumbered, series
from store import tallies
from store.database import Session
from store.filters import CELL, Filter, where


@dataclass
class Predecessor:
    """What the previous checkpoint has been judged on, within the filter's selection."""

    model: str
    lacking: Counter[Cell] = field(default_factory=Counter)
    """The cells that the later checkpoint lacks altogether, each with its number of problems."""
    tested: set[tuple[str, str]] = field(default_factory=set)
    """The benchmarks and variants on which it has samples that were tested, and not only compiled."""


def predecessors(
    session: Session, selection: Filter, models: Collection[str], coverage: Coverage
) -> dict[str, Predecessor]:
    """Returns the predecessor of each of these models that has one in its series."""
    cells: defaultdict[str, list[Cell]] = defaultdict(list)
    for *place, _ in tallies.count_by(session, Filter(), *CELL):
        cells[Cell(*place).model].append(Cell(*place))
    steps = {
        before.model: (before, after)
        for one_series in series(cells)
        for before, after in pairwise(one_series.members)
        if after.model in models
    }
    if not steps:
        return {}
    by_model = {after.model: Predecessor(before.model) for before, after in steps.values()}
    scope = selection.only(*SAFE_KEYS, "lang", "run").without("model") & depth_terms(selection)
    datasets: defaultdict[Cell, Counter[str]] = defaultdict(Counter)
    facets = (*CELL, "dataset", "is_extra", "graded_by", "status")
    for row in tallies.count_by(session, scope & where("model", *steps), *facets):
        cell = Cell(*row[: len(CELL)])
        datasets[cell][row.dataset] += 0 if row.is_extra else row.samples
        if row.graded_by in TESTED and row.status not in UNCHECKED:
            by_model[steps[cell.model][1].model].tested.add(Entrant.of(cell).sheet)
    for before, after in steps.values():
        groups = {_group(cell) for cell in cells[after.model]}
        new_groups = groups - {_group(cell) for cell in cells[before.model]}
        whole = {
            (cell.variant, name) for cell in cells[after.model] for name in _whole_tables(cell, coverage)
        }
        for cell in cells[before.model]:
            if cell not in datasets or is_round(cell.variant) or _group(cell) in groups:
                continue
            # A table's problems may be there under another group name, or under the same with the next
            # number.
            is_renamed = cell.benchmark == TABLES.name and (
                all((cell.variant, name) in whole for name in datasets[cell])
                or _group_at_next_step(cell, before, after) in new_groups
            )
            if not is_renamed:
                by_model[after.model].lacking[cell] = datasets[cell].total()
    return by_model


def _group(cell: Cell) -> tuple[str, ...]:
    """Returns a key that two models' cells of one group share.

    A table's omits the language, which may vary.
    """
    language = "" if cell.benchmark == TABLES.name else cell.fixed_language
    return cell.benchmark, cell.variant, cell.group, language


def _group_at_next_step(cell: Cell, before: Member, after: Member) -> tuple[str, ...]:
    return cell.benchmark, cell.variant, renumbered(cell.group, before, after), ""


def _whole_tables(cell: Cell, coverage: Coverage) -> set[str]:
    return coverage.whole_datasets(cell) if cell.benchmark == TABLES.name else set()
