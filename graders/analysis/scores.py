"""Scores. A variant is never pooled with another, and what is undecided is always counted beside."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from sqlmodel import Session, col

from graders import benchmarks
from graders.analysis import statistics
from graders.verdict import FRAGMENT
from store import tallies
from store.filters import CELL, Filter, where
from store.status import FAILED, SUCCEEDED, Status
from store.tables import Sample
from store.tallies import AnyRow


@dataclass(frozen=True, order=True)
class Cell:
    """The smallest unit that has a score."""

    benchmark: str
    model: str
    variant: str
    group: str
    fixed_language: str

    @classmethod
    def of(cls, row: AnyRow) -> "Cell":
        """Of a count whose first columns are CELL."""
        return cls(*row[: len(CELL)])

    @property
    def label(self) -> str:
        return f"{self.fixed_language} {self.group}".strip()


@dataclass
class Score:
    statuses: Counter[str] = field(default_factory=Counter)
    trials: int = 0
    """Samples of one problem are not independent, so only each problem's first counts here."""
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
    def expected_passes(self) -> float:
        """Of one lenient try at each problem."""
        return sum(count * lenient / samples for (samples, _, lenient), count in self.outcomes.items())

    @property
    def leaderboard(self) -> float:
        """Lenient pass@1, with every unanswered problem counted as failed."""
        return self.expected_passes / max(self.problems, self.outcomes.total())

    @property
    def most_samples(self) -> int:
        return max(samples for samples, _, _ in self.outcomes)

    def usual_ks(self) -> list[int]:
        return sorted({k for k in (1, 5, 10, 100, self.most_samples) if k <= self.most_samples})

    def interval(self, share: float) -> tuple[float, float]:
        return statistics.wilson(share, max(1, self.trials))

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

    def count(self, status: str, further: bool, samples: int) -> None:
        """All that a heat map needs."""
        self.statuses[status] += samples
        self.trials += 0 if further else samples

    def add(self, row: AnyRow) -> None:
        """A row of `tallies.for_scores`."""
        self.count(row.status, row.further, row.samples)
        self.lenient_passes += row.samples * row.lenient
        self.unpaired += row.samples * (not row.paired and benchmarks.BY_NAME[row.benchmark].has_problems)
        self.flawed += row.samples * row.flawed
        if row.tests_total:
            self.tests[row.tests_passed, row.tests_total] += row.samples
        self.outcomes[1, row.status == Status.PASSED, row.lenient] += row.samples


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
    def sheet(self) -> tuple[str, str]:
        """Entrants can be ranked only against those with the same."""
        return self.benchmark, self.variant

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

    def ranking(self) -> list[tuple[Entrant, Score, float]]:
        """Best first, by the leaderboard's figure over the cells that any rival has, answered or not."""
        sizes: defaultdict[tuple[str, str], dict[str, int]] = defaultdict(dict)
        for cell, score in self.cells.items():
            counted, known = score.common or score, sizes[Entrant.of(cell).sheet]
            known[cell.label] = max(known.get(cell.label, 0), counted.problems, counted.outcomes.total())
        ranked = [
            (entrant, score, (score.common or score).expected_passes / sum(sizes[entrant.sheet].values()))
            for entrant, score in self.overall.items()
        ]
        return sorted(ranked, key=lambda entry: (entry[0].sheet, -entry[2]))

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
    present = [
        benchmarks.BY_NAME[row.benchmark] for row in tallies.count_by(session, selection.coarse, "benchmark")
    ]
    common = {b.name: tallies.common_keys(session, b.name, b.languages) for b in present if b.languages}
    lenient = col(Sample.status).in_(SUCCEEDED) | (col(Sample.cause) == FRAGMENT)
    found, counts = Scores(), tallies.for_scores(session, selection, common, lenient)
    for row in counts:
        for score in found.holding(Cell.of(row), row.level, row.common):
            score.add(row)
    # So far each sample has counted as a problem of its own.
    for row in (
        tallies.repeats(session, selection, common, lenient) if any(row.further for row in counts) else ()
    ):
        singles = {
            (1, 1, 1): row.passed,
            (1, 0, 1): row.lenient - row.passed,
            (1, 0, 0): row.tries - row.lenient,
        }
        for score in found.holding(Cell.of(row), row.level, row.common):
            score.outcomes -= Counter({outcome: number * row.problems for outcome, number in singles.items()})
            score.outcomes[row.tries, row.passed, row.lenient] += row.problems
    covered = coverage(session, found.overall)
    owned: list[tuple[Cell | Entrant, Score]] = [*found.cells.items(), *found.overall.items()]
    for owner, score in owned:
        score.answered, score.problems = covered.get(owner, (0, 0))
    for cell, score in found.cells.items():
        if score.common and (whole := found.overall[Entrant.of(cell)].common):
            score.common.answered, score.common.problems = (
                score.common.outcomes.total(),
                len(common[cell.benchmark]),
            )
            whole.answered += score.common.answered
            whole.problems += score.common.problems
    return Scores(dict(sorted(found.cells.items())), dict(sorted(found.overall.items())))


def coverage(session: Session, entrants: Collection[Entrant]) -> dict[Cell | Entrant, tuple[int, int]]:
    """How many problems have a reply, and how many there are. No filter changes that."""
    names = sorted({entrant.benchmark for entrant in entrants})
    theirs = where("benchmark", *names) & where("model", *{entrant.model for entrant in entrants})
    problems = tallies.problem_counts(session, names)
    answered, known = Counter[Cell | Entrant](), Counter[Cell | Entrant]()
    datasets = set[tuple[Entrant, str]]()
    for row in tallies.count_by(session, theirs, *CELL, "dataset", "paired", "further") if entrants else ():
        if row.paired and not row.further:
            cell = Cell.of(row)
            answered[cell] += row.samples
            answered[Entrant.of(cell)] += row.samples
            known[cell] += problems[cell.benchmark, cell.group, cell.fixed_language, row.dataset]
            datasets.add((Entrant.of(cell), row.dataset))
    for entrant, dataset in datasets:
        known[entrant] += sum(
            n for key, n in problems.items() if (key[0], key[3]) == (entrant.benchmark, dataset)
        )
    return {owner: (number, known[owner]) for owner, number in answered.items()}
