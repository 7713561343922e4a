"""How a problem has fared with the models, and in audits."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from graders.model.finding import FindingKind
from graders.model.status import FAILED, Status


class Solver(NamedTuple):
    """A model in one variant, such as a round of repair."""

    model: str
    variant: str


class ProblemFigures(NamedTuple):
    """The few numbers by which problems are counted and sorted. A listing holds them for every problem."""

    id: int
    pass_rate: float | None
    """None until a sample has passed or failed."""
    gap: float | None
    """The best model's pass rate less the worst one's."""
    is_flawed: bool
    mutants: int | None
    mutants_caught: int | None
    findings: int


@dataclass(frozen=True, kw_only=True)
class ProblemResults:
    """A problem without its texts, with the verdicts on its samples and what audits have found."""

    id: int
    benchmark: str
    dataset: str
    group: str
    language: str
    key: str
    level: str
    flaw: str
    flaky: bool | None
    mutants: int | None
    mutants_caught: int | None
    statuses: dict[Solver, Counter[Status]] = field(default_factory=dict)
    causes: Counter[str] = field(default_factory=Counter)
    """Of the samples that have failed."""
    findings: Counter[FindingKind] = field(default_factory=Counter)

    @property
    def all_statuses(self) -> Counter[Status]:
        total = Counter[Status]()
        for own in self.statuses.values():
            total.update(own)
        return total

    @property
    def commonest_cause(self) -> str:
        return min(self.causes, key=lambda cause: (-self.causes[cause], cause), default="")


def failures(statuses: Counter[Status]) -> int:
    return sum(count for status, count in statuses.items() if status in FAILED)


def pass_rate(statuses: Counter[Status]) -> float | None:
    """The share of passes among the samples that have passed or failed, if there are any."""
    decided = statuses[Status.PASSED] + failures(statuses)
    return statuses[Status.PASSED] / decided if decided else None
