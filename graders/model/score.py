"""Scores. Each problem weighs the same, and undecided samples are always counted beside the score."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, NamedTuple

from graders.model import statistics
from graders.model.fingerprint import Fingerprint
from graders.model.graded_by import GradedBy
from graders.model.status import FAILED, UNDECIDED, Status
from graders.model.tries import TryRates

PUBLIC, PRIVATE = "public", "private"
"""The names of the parts of a suite whose publisher shows only some of its tests."""
UNCHECKED = frozenset((*UNDECIDED, Status.NO_CODE))
"""The statuses of samples that no compiler, test or key has judged."""


@dataclass(frozen=True, order=True)
class Cell:
    """The smallest unit that has a score."""

    benchmark: str
    model: str
    variant: str
    group: str
    fixed_language: str

    @property
    def label(self) -> str:
        return f"{self.fixed_language} {self.group}".strip()


class DatasetPart(NamedTuple):
    """The problems of one dataset that have the same group and language."""

    dataset: str
    group: str
    language: str


@dataclass
class Score:
    """The counts of some samples, and the shares that follow from them.

    In every share, a problem weighs 1, and each of its n samples weighs 1/n.
    """

    statuses: Counter[str] = field(default_factory=Counter)
    samples_by_outcome: Counter[tuple[int, int]] = field(default_factory=Counter)
    """Maps (samples, passes) to the number of samples on the problems that have those counts."""
    lenient_weight: Fraction = Fraction()
    harness_weight: Fraction = Fraction()
    """The weight of the samples that the benchmark's own harness would pass."""
    unpaired: int = 0
    """The number of replies that match no problem of a dataset."""
    flawed: int = 0
    """The number of samples on problems that the dataset check has marked as flawed."""
    overridden: int = 0
    """The number of samples whose verdict the user has set."""
    cut_off: int = 0
    """The number of samples whose reply the token limit has cut off."""
    settings: Fingerprint = field(default_factory=Fingerprint)
    checked_by: Counter[str] = field(default_factory=Counter)
    """For each way of grading, the number of samples that have passed or failed it."""
    unchecked_by: Counter[str] = field(default_factory=Counter)
    """For each way of grading, the number of samples that are undecided or have no code."""
    answered: int = 0
    problems: int = 0
    asked: frozenset[DatasetPart] = frozenset()
    """For a cell, the parts of datasets that its `problems` come from."""
    test_weights: defaultdict[tuple[int, int], Fraction] = field(
        default_factory=partial(defaultdict, Fraction)
    )
    tried_suites: Counter[str] = field(default_factory=Counter)
    """For each named part of the tests, the number of samples that have a verdict on it."""
    suite_weights: defaultdict[str, Fraction] = field(default_factory=partial(defaultdict, Fraction))
    """For each named part of the tests, the weight of the samples that pass it."""
    common: "Score | None" = None
    """The same score over only the problems that exist in every language."""
    try_rates: TryRates | None = None
    """The pass rates by try. They are set only for first tries, in a benchmark that counts tries."""
    parts: dict[str, "Score"] = field(default_factory=dict)
    platforms: dict[str, "Score"] = field(default_factory=dict)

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
    def public_only(self) -> int:
        """Returns the number of samples whose problem has only its public tests here."""
        return self.tried_suites[PUBLIC] - self.tried_suites[PRIVATE]

    @property
    def trials(self) -> int:
        """Returns the number of problems that have samples.

        Intervals are based on it, since the samples of one problem are not independent.
        """
        return sum(count // samples for (samples, _), count in self.samples_by_outcome.items())

    @property
    def sizes(self) -> list[int]:
        """Returns the distinct numbers of samples that the problems have, the smallest first."""
        return sorted({samples for samples, _ in self.samples_by_outcome})

    @property
    def tests(self) -> Counter[tuple[int, int]]:
        """Maps (tests passed, tests run) to the number of samples that were built and have those counts.

        The numbers are scaled so that, divided by `total`, they weigh problems equally.
        """
        scaled: dict[tuple[int, int], Any] = {
            counts: float(weight * self.total / self.trials) for counts, weight in self.test_weights.items()
        }
        return Counter(scaled)

    def of_suite(self, name: str) -> float:
        """Returns the score on one named part of the tests."""
        return float(self.suite_weights.get(name, 0) / self.trials)

    @property
    def ways(self) -> Counter[str]:
        """Counts the samples by how they were graded or, if none has been yet, by how they will be."""
        return self.checked_by or self.unchecked_by

    @property
    def graded_by(self) -> GradedBy:
        return GradedBy.common_to(self.ways)

    @property
    def score(self) -> float:
        """Returns the mean of the problems' pass rates."""
        # The sum is taken in whole numbers, so that it rounds as the other shares do.
        scale = math.lcm(*self.sizes)
        outcomes = self.samples_by_outcome.items()
        rates = sum(count // samples * passes * scale // samples for (samples, passes), count in outcomes)
        return rates / (scale * self.trials)

    @property
    def lenient(self) -> float:
        return float(self.lenient_weight / self.trials)

    @property
    def coverage(self) -> str:
        """Returns how many problems have a reply, such as "150/164". It is empty if all of them have one."""
        return f"{self.answered}/{self.problems}" if self.answered < self.problems else ""

    @property
    def leaderboard(self) -> float:
        """Returns pass@1 as the benchmark's own harness counts it, with unanswered problems as failed."""
        return float(self.harness_weight / max(self.problems, self.trials))

    @property
    def most_samples(self) -> int:
        return self.sizes[-1]

    def usual_ks(self) -> list[int]:
        return sorted({k for k in (1, 5, 10, 100, self.most_samples) if k <= self.most_samples})

    def interval(self, share: float) -> tuple[float, float]:
        return statistics.wilson(share, max(1, self.trials))

    def pass_at(self, k: int) -> float | None:
        """Returns the mean pass@k of the answered problems, or None if any has fewer than k samples."""
        if self.sizes[0] < k:
            return None
        if k == 1:
            return self.score  # This is the same figure, and must round the same way.
        chances = (
            count // samples * statistics.pass_at(k, samples, passes)
            for (samples, passes), count in self.samples_by_outcome.items()
        )
        return math.fsum(chances) / self.trials

    def count(self, status: str, graded_by: str, overridden: bool, samples: int) -> None:
        """Counts samples by only the facts that a heat map needs, treating each as a problem of its own."""
        self._count_verdicts(status, graded_by, overridden, samples)
        self.samples_by_outcome[1, status == Status.PASSED] += samples

    def join_repeats(self, samples: int, passes: int, problems: int) -> None:
        """Regroups samples that `count` took one by one into problems with these samples and passes."""
        outcomes = self.samples_by_outcome
        outcomes[samples, passes] += samples * problems
        for single, count in (((1, 1), passes), ((1, 0), samples - passes)):
            outcomes[single] -= count * problems
            if not outcomes[single]:
                del outcomes[single]

    def add(self, count: "ScoreCount") -> None:
        """Counts samples by everything that a score depends on."""
        self._count_verdicts(count.status, count.graded_by, count.overridden, count.samples)
        self.samples_by_outcome[count.tries, count.passes] += count.samples
        weight = Fraction(count.samples, count.tries)
        if count.lenient:
            self.lenient_weight += weight
        if count.harness_pass:
            self.harness_weight += weight
        if count.flawed:
            self.flawed += count.samples
        if count.cut_off:
            self.cut_off += count.samples
        self.settings.asked_with.add(count.asked_with)
        if count.status != Status.PENDING:
            self.settings.graded_with.add(count.graded_with)
        if count.tests_total:
            self.test_weights[count.tests_passed, count.tests_total] += weight
        for name, status in json.loads(count.suites or "{}").items():
            self.tried_suites[name] += count.samples
            if (count.status if count.overridden else status) == Status.PASSED:
                self.suite_weights[name] += weight

    def _count_verdicts(self, status: str, graded_by: str, overridden: bool, samples: int) -> None:
        self.statuses[status] += samples
        self.overridden += samples if overridden else 0
        (self.unchecked_by if status in UNCHECKED else self.checked_by)[graded_by] += samples


class ScoreCount(NamedTuple):
    """A count of samples that are alike in everything that a score depends on."""

    cell: Cell
    level: str
    platform: str
    common: bool
    """Whether their problem exists in every language."""
    status: str
    paired: bool
    tests_passed: int
    tests_total: int
    graded_by: str
    overridden: bool
    suites: str
    cut_off: bool
    asked_with: str
    graded_with: str
    lenient: bool
    harness_pass: bool
    flawed: bool
    tries: int
    """The number of samples that each one's problem has. `passes` is how many of those pass."""
    passes: int
    samples: int


@dataclass(frozen=True)
class Metric:
    """A benchmark's own figure, which stands beside the score."""

    key: str
    """Its name in JSON."""
    label: str
    share: float


@dataclass(frozen=True)
class Metrics:
    figures: Sequence[Metric]
    basis: str = ""
    """A few words on which tests the figures are based on."""


@dataclass(frozen=True, order=True)
class Entrant:
    """One model on one variant of a benchmark. Each entrant has an overall score."""

    benchmark: str
    variant: str
    model: str

    @classmethod
    def of(cls, cell: Cell) -> "Entrant":
        return cls(cell.benchmark, cell.variant, cell.model)

    @property
    def title(self) -> str:
        return " ".join(filter(None, (self.model, "on", self.benchmark, self.variant)))

    @property
    def sheet(self) -> tuple[str, str]:
        """Returns the benchmark and variant. An entrant is ranked only against others that share them."""
        return self.benchmark, self.variant


@dataclass
class Scores:
    cells: dict[Cell, Score] = field(default_factory=dict)
    overall: dict[Entrant, Score] = field(default_factory=dict)

    def of(self, entrant: Entrant) -> dict[Cell, Score]:
        return self._by_entrant.get(entrant, {})

    @cached_property
    def _by_entrant(self) -> dict[Entrant, dict[Cell, Score]]:
        grouped: dict[Entrant, dict[Cell, Score]] = {}
        for cell, score in self.cells.items():
            grouped.setdefault(Entrant.of(cell), {})[cell] = score
        return grouped
