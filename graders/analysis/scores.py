"""Scores. A variant is never pooled with another, and what is undecided is always counted beside."""

from collections import Counter
from dataclasses import dataclass, field, replace

from sqlmodel import Session

from graders.verdict import FRAGMENT
from store import queries
from store.filters import Filter, where
from store.queries import Cell
from store.status import FAILED, Status


@dataclass
class Score:
    statuses: Counter[str] = field(default_factory=Counter)
    fragments: int = 0
    unpaired: int = 0
    """Replies that match no problem of a dataset."""
    answered: int = 0
    problems: int = 0

    @property
    def total(self) -> int:
        return self.statuses.total()

    @property
    def passed(self) -> int:
        return self.statuses[Status.PASSED]

    @property
    def failed(self) -> int:
        return sum(self.statuses[status] for status in FAILED)

    @property
    def ungraded(self) -> int:
        return self.statuses[Status.UNGRADED]

    @property
    def pending(self) -> int:
        return self.statuses[Status.PENDING]

    @property
    def score(self) -> float:
        return self.passed / self.total

    @property
    def lenient(self) -> float:
        return (self.passed + self.statuses[Status.INVALID_ANSWER] + self.fragments) / self.total

    @property
    def coverage(self) -> str:
        """Empty where every problem has a reply."""
        return f"{self.answered}/{self.problems}" if self.answered < self.problems else ""


@dataclass(frozen=True, order=True)
class Entrant:
    """What an overall score belongs to."""

    benchmark: str
    variant: str
    model: str

    @classmethod
    def of(cls, cell: Cell) -> "Entrant":
        return cls(cell.benchmark, cell.variant, cell.model)

    @property
    def selection(self) -> Filter:
        return (
            where("benchmark", self.benchmark) & where("variant", self.variant) & where("model", self.model)
        )


@dataclass(frozen=True)
class Scores:
    cells: dict[Cell, Score]
    overall: dict[Entrant, Score]

    def of(self, entrant: Entrant) -> dict[Cell, Score]:
        return {cell: score for cell, score in self.cells.items() if Entrant.of(cell) == entrant}


def scores(session: Session, selection: Filter) -> Scores:
    """Coverage describes what was imported, whatever the selection."""
    tallies = queries.tallies(session, selection, [FRAGMENT])
    answered, problems = queries.answered(session), queries.problem_counts(session)

    cells: dict[Cell, Score] = {}
    overall: dict[Entrant, Score] = {}
    for tally in tallies:
        for score in (
            cells.setdefault(tally.cell, Score()),
            overall.setdefault(Entrant.of(tally.cell), Score()),
        ):
            score.statuses[tally.status] += tally.count
            score.fragments += tally.count * (tally.cause == FRAGMENT)
            score.unpaired += tally.count * (not tally.paired)

    datasets: dict[Entrant, set[str]] = {entrant: set() for entrant in overall}
    for cell, by_dataset in answered.items():
        if (entrant := Entrant.of(cell)) in overall:
            overall[entrant].answered += sum(by_dataset.values())
            datasets[entrant].update(by_dataset)
        if cell in cells:
            available = sum(
                problems[cell.benchmark, name, cell.group, cell.fixed_language] for name in by_dataset
            )
            cells[cell] = replace(cells[cell], answered=sum(by_dataset.values()), problems=available)
    for entrant, names in datasets.items():
        overall[entrant].problems = sum(
            count
            for (benchmark, name, *_), count in problems.items()
            if benchmark == entrant.benchmark and name in names
        )
    return Scores(dict(sorted(cells.items())), dict(sorted(overall.items())))
