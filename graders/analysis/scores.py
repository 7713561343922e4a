"""Scores. A variant is never pooled with another, and what is undecided is always counted beside."""

from collections import Counter
from dataclasses import dataclass, field

from sqlmodel import Session

from graders import benchmarks
from graders.analysis import statistics
from graders.verdict import FRAGMENT
from store import tallies
from store.filters import Filter, where
from store.status import FAILED, SUCCEEDED, Status
from store.tallies import Cell, Tally


@dataclass
class Score:
    statuses: Counter[str] = field(default_factory=Counter)
    lenient_passes: int = 0
    unpaired: int = 0
    """Replies that match no problem of a dataset."""
    flawed: int = 0
    """Samples on problems that the dataset check has marked."""
    answered: int = 0
    problems: int = 0
    outcomes: Counter[tuple[int, int, int]] = field(default_factory=Counter)
    """How many problems have each (samples, passes, lenient passes)."""
    tests: Counter[tuple[int, int]] = field(default_factory=Counter)
    """How many samples were built and have each (tests passed, tests run)."""
    common: "Score | None" = None
    """Over the problems that every language has."""
    parts: dict[str, "Score"] = field(default_factory=dict)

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
    def decided(self) -> int:
        return self.passed + self.failed

    @property
    def score(self) -> float:
        return self.passed / self.total

    @property
    def lenient(self) -> float:
        return self.lenient_passes / self.total

    @property
    def coverage(self) -> str:
        """Empty where every problem has a reply."""
        return f"{self.answered}/{self.problems}" if self.answered < self.problems else ""

    @property
    def leaderboard(self) -> float:
        """Lenient pass@1, with every unanswered problem counted as failed."""
        passes = sum(count * lenient / samples for (samples, _, lenient), count in self.outcomes.items())
        return passes / max(self.problems, self.outcomes.total())

    @property
    def most_samples(self) -> int:
        return max(samples for samples, _, _ in self.outcomes)

    def usual_ks(self) -> list[int]:
        return sorted({k for k in (1, 5, 10, 100, self.most_samples) if k <= self.most_samples})

    def interval(self, share: float) -> tuple[float, float]:
        """Samples of one problem are not independent, so the trials are the problems."""
        return statistics.wilson(share, self.outcomes.total())

    def pass_at(self, k: int) -> float | None:
        """The mean over answered problems. None unless each of them has k samples."""
        if any(samples < k for samples, _, _ in self.outcomes):
            return None
        chances = (
            count * statistics.pass_at(k, n, passed) for (n, passed, _), count in self.outcomes.items()
        )
        return sum(chances) / self.outcomes.total()

    def test_metrics(self) -> dict[str, float]:
        """CodeApex's four, as shares of all samples."""
        counts = self.tests.items()
        return {
            "compilable": self.tests.total() / self.total,
            "ac@1": sum(count for (passed, _), count in counts if passed) / self.total,
            "ac@all": sum(count for (passed, run), count in counts if passed == run) / self.total,
            "ac_rate": sum(count * passed / run for (passed, run), count in counts) / self.total,
        }

    def add(self, tally: Tally) -> None:
        self.statuses[tally.status] += tally.count
        self.lenient_passes += tally.count * tally.lenient
        self.unpaired += tally.count * (not tally.paired)
        self.flawed += tally.count * tally.flawed
        if tally.tests_total:
            self.tests[tally.tests_passed, tally.tests_total] += tally.count
        self.outcomes[1, tally.status == Status.PASSED, tally.lenient] += tally.count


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


@dataclass
class Scores:
    cells: dict[Cell, Score] = field(default_factory=dict)
    overall: dict[Entrant, Score] = field(default_factory=dict)

    def of(self, entrant: Entrant) -> dict[Cell, Score]:
        return {cell: score for cell, score in self.cells.items() if Entrant.of(cell) == entrant}

    def holding(self, cell: Cell, level: str, common: bool) -> list[Score]:
        """Every score that such a sample counts in."""
        found = [self.cells.setdefault(cell, Score()), self.overall.setdefault(Entrant.of(cell), Score())]
        for score in found[:] if common else ():
            score.common = score.common or Score()
            found.append(score.common)
        if benchmarks.BY_NAME[cell.benchmark].level_name(cell.group, level):
            found.append(self.cells[cell].parts.setdefault(level, Score()))
        return found


def scores(session: Session, selection: Filter) -> Scores:
    common = {
        b.name: tallies.common_keys(session, b.name, b.languages) for b in benchmarks.ALL if b.languages
    }
    counting = tallies.Counting(
        selection, common, lenient=where("status", *SUCCEEDED), lenient_cause=FRAGMENT
    )
    found = Scores()
    for tally in tallies.by_verdict(session, counting):
        for score in found.holding(tally.cell, tally.level, tally.common):
            score.add(tally)
    # So far each sample has counted as a problem of its own.
    for repeat in tallies.repeats(session, counting):
        for score in found.holding(repeat.cell, repeat.level, repeat.common):
            singles = {(1, 1, 1): repeat.passed, (1, 0, 1): repeat.lenient - repeat.passed}
            singles[1, 0, 0] = repeat.samples - repeat.lenient
            score.outcomes -= Counter({outcome: number * repeat.count for outcome, number in singles.items()})
            score.outcomes[repeat.samples, repeat.passed, repeat.lenient] += repeat.count
    _cover(session, found, {name: len(keys) for name, keys in common.items()})
    return Scores(dict(sorted(found.cells.items())), dict(sorted(found.overall.items())))


def _cover(session: Session, found: Scores, common: dict[str, int]) -> None:
    """Coverage describes what was imported, whatever the selection."""
    problems = tallies.problem_counts(session)
    datasets: dict[Entrant, set[str]] = {entrant: set() for entrant in found.overall}
    for cell, by_dataset in tallies.answered(session).items():
        if (entrant := Entrant.of(cell)) in found.overall:
            found.overall[entrant].answered += sum(by_dataset.values())
            datasets[entrant].update(by_dataset)
        if score := found.cells.get(cell):
            score.answered = sum(by_dataset.values())
            score.problems = sum(
                problems[cell.benchmark, name, cell.group, cell.fixed_language] for name in by_dataset
            )
    for (benchmark, dataset, *_), count in problems.items():
        for entrant, names in datasets.items():
            found.overall[entrant].problems += count * (benchmark == entrant.benchmark and dataset in names)
    for cell, score in found.cells.items():
        if score.common and (whole := found.overall[Entrant.of(cell)].common):
            score.common.answered, score.common.problems = (
                score.common.outcomes.total(),
                common[cell.benchmark],
            )
            whole.answered += score.common.answered
            whole.problems += score.common.problems
