"""How a problem has fared with the models, and in audits."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from graders.model.finding import FindingKind


class Solver(NamedTuple):
    """A model in one variant, such as a round of repair."""

    model: str
    variant: str


class Verdicts(NamedTuple):
    """How many samples of a problem have each sort of verdict."""

    passed: int = 0
    failed: int = 0
    ungraded: int = 0
    pending: int = 0

    @property
    def pass_rate(self) -> float | None:
        """Returns the share of passes among the samples that have passed or failed, if there are any."""
        return self.passed / (self.passed + self.failed) if self.passed or self.failed else None


class ProblemFigures(NamedTuple):
    """The few numbers by which problems are counted and sorted. A listing holds them for every problem."""

    id: int
    pass_rate: float | None
    """The share of samples that pass. It is None until a sample has passed or failed."""
    gap: float | None
    """The best model's pass rate minus the worst one's."""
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
    by_solver: dict[Solver, Verdicts] = field(default_factory=dict)
    causes: Counter[str] = field(default_factory=Counter)
    """The number of failed samples with each cause."""
    findings: Counter[FindingKind] = field(default_factory=Counter)

    @property
    def verdicts(self) -> Verdicts:
        return Verdicts(*map(sum, zip(*self.by_solver.values(), strict=True)))

    def pass_rate_of(self, solver: Solver) -> float | None:
        return self.by_solver.get(solver, Verdicts()).pass_rate

    @property
    def commonest_cause(self) -> str:
        return min(self.causes, key=lambda cause: (-self.causes[cause], cause), default="")
