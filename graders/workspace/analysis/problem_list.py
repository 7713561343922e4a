"""Lists problems by how the models have done on them, and by how good their tests are."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from graders.model.finding import FindingKind
from graders.model.problem import TABLES
from graders.model.problem_results import ProblemFigures, ProblemResults, Solver
from graders.model.rounds import is_round
from graders.model.text import natural
from store import findings, problem_results, tallies
from store.database import Session
from store.filters import Filter, where

WIDE_GAP = 0.5
"""A problem tells two models apart if their pass rates on it differ by this much."""
_BATCH = 1000
_BRIEF = {
    FindingKind.SURVIVING_MUTANT: "weak",
    FindingKind.TRIVIAL_PROGRAM: "trivial",
    FindingKind.UNTESTED_CASE: "untested",
    FindingKind.FLAKY: "flaky",
    FindingKind.SUSPECT_ANSWER: "suspect",
    FindingKind.DUPLICATE: "duplicate",
}
_PLACE_KEYS = ("benchmark", "dataset", "group")


class SortKey(StrEnum):
    PLACE = "place in the dataset"
    PASS_RATE = "pass rate"
    GAP = "gap"
    STRENGTH = "test strength"
    FINDINGS = "findings"


class Order(NamedTuple):
    key: SortKey = SortKey.PASS_RATE
    solvers: tuple[Solver, ...] = ()
    """The model whose pass rate is sorted by, or the two whose gap is. By default it is all models."""
    is_reversed: bool = False


@dataclass(frozen=True)
class Overview:
    """The figures of all the selected problems."""

    problems: Sequence[ProblemFigures]
    solvers: Sequence[Solver]
    places: Sequence[str]
    findings: dict[FindingKind, int]
    """The number of problems that have each kind of finding."""

    def solving(self) -> list[str]:
        """Says how many problems nobody solves, everybody solves, and only some do."""
        rates = [problem.pass_rate for problem in self.problems]
        if rates.count(None) == len(rates):
            return ["no verdicts yet"]
        phrases = [f"{rates.count(0):,} never solved", f"{rates.count(1):,} always solved"]
        if len(self.solvers) > 1:
            apart = sum(round(problem.gap or 0, 9) >= WIDE_GAP for problem in self.problems)
            phrases.append(f"{apart:,} {'tells' if apart == 1 else 'tell'} models apart")
        else:
            phrases.append(f"{sum(rate not in (0, 1, None) for rate in rates):,} sometimes solved")
        return phrases + ([f"{rates.count(None):,} without a verdict"] if None in rates else [])

    def auditing(self) -> list[str]:
        """Says what the checks have found. The list is empty if none has run."""
        mutants = sum(problem.mutants or 0 for problem in self.problems)
        caught = sum(problem.mutants_caught or 0 for problem in self.problems)
        flawed = sum(problem.is_flawed for problem in self.problems)
        phrases = [f"{percent(caught / mutants)} of mutants caught"] if mutants else []
        phrases += [f"{flawed:,} flawed"] if flawed else []
        return phrases + [f"{count:,} {_BRIEF[kind]}" for kind, count in self.findings.items()]


def overview(session: Session, selection: Filter) -> Overview:
    problems = problem_results.figures(session, selection)
    parts = problem_results.parts(session, selection.only(*_PLACE_KEYS))
    places = [_place(part) for part in parts]
    kinds = (
        findings.problem_counts(session, selection) if any(problem.findings for problem in problems) else {}
    )
    return Overview(problems, solvers(session, selection), places, kinds)


def solvers(session: Session, selection: Filter) -> list[Solver]:
    """Returns the models that have answered in the selected benchmarks and groups, in natural order."""
    chosen = (selection.scope & selection.only(*_PLACE_KEYS)).coarse & where("paired", "yes")
    every = (Solver(*row) for row in tallies.distinct(session, chosen, "model", "variant"))
    return sorted(every, key=lambda solver: (natural(solver.model), natural(solver.variant)))


@lru_cache(1024)
def label(solver: Solver) -> str:
    if is_round(solver.variant):
        return f"{solver.variant} {solver.model}"
    return f"{solver.model} {solver.variant}".rstrip()


def described(order: Order) -> str:
    whose = f" of {' and '.join(map(label, order.solvers))}" if order.solvers else ""
    return f"by {order.key}{whose}{', reversed' if order.is_reversed else ''}"


def selection_of(solver: Solver) -> Filter:
    return where("model", solver.model) & where("variant", solver.variant)


def ordered(session: Session, problems: Sequence[ProblemFigures], scope: Filter, order: Order) -> list[int]:
    """Returns the problems' ids in an order. Those that lack the figure come last, in either direction."""
    figure, sign = _figure(session, scope, order), -1 if order.is_reversed else 1
    known = [problem for problem in problems if figure(problem) is not None]
    known.sort(key=lambda problem: sign * (figure(problem) or 0))
    if order == Order(SortKey.PLACE, is_reversed=True):
        known.reverse()
    return [problem.id for problem in (*known, *(problem for problem in problems if figure(problem) is None))]


def _figure(session: Session, scope: Filter, order: Order) -> Callable[[ProblemFigures], float | None]:
    """Returns the function that gives the figure to sort a problem by, lowest first."""
    rates = [problem_results.pass_rates(session, scope & selection_of(solver)) for solver in order.solvers]

    def gap(problem: ProblemFigures) -> float | None:
        if not rates:
            return None if problem.gap is None else -problem.gap
        first, second = (by_problem.get(problem.id) for by_problem in rates)
        return None if first is None or second is None else -abs(first - second)

    figures: dict[SortKey, Callable[[ProblemFigures], float | None]] = {
        SortKey.PLACE: lambda problem: 0,
        SortKey.PASS_RATE: lambda problem: rates[0].get(problem.id) if rates else problem.pass_rate,
        SortKey.GAP: gap,
        SortKey.STRENGTH: lambda problem: strength(problem.mutants, problem.mutants_caught),
        SortKey.FINDINGS: lambda problem: float("-inf") if problem.is_flawed else -problem.findings,
    }
    return figures[order.key]


def strength(mutants: int | None, caught: int | None) -> float | None:
    """Returns the share of the mutants that a problem's tests have caught, if any were tried."""
    return (caught or 0) / mutants if mutants else None


def selected(session: Session, selection: Filter) -> Iterator[ProblemResults]:
    """Yields the results of the selected problems, reading only a batch at a time."""
    ids = problem_results.ids(session, selection)
    for start in range(0, len(ids), _BATCH):
        batch = ids[start : start + _BATCH]
        results = problem_results.read(session, batch, selection.scope)
        yield from (results[problem_id] for problem_id in batch)


def row(problem: ProblemResults) -> dict[str, Any]:
    """Returns a problem as `problems --json` prints it."""
    verdicts = problem.verdicts
    return {
        **{name: getattr(problem, name) for name in ("benchmark", "dataset", "group", "language")},
        "id": problem.key,
        "level": problem.level,
        "samples": sum(verdicts),
        "passed": verdicts.passed,
        "failed": verdicts.failed,
        "pass_rate": verdicts.pass_rate,
        "pass_rates": {label(solver): counts.pass_rate for solver, counts in problem.by_solver.items()},
        "cause": problem.commonest_cause,
        **{name: getattr(problem, name) for name in ("flaw", "flaky", "mutants", "mutants_caught")},
        "findings": dict(problem.findings),
        "problem_id": problem.id,
    }


def percent(rate: float | None) -> str:
    """Formats a rate as a percentage, but never rounds to 0% or 100%."""
    if rate is None:
        return "-"
    return f"{rate:.0%}" if rate in (0, 1) else f"{min(max(rate, 0.01), 0.99):.0%}"


def caught(problem: ProblemResults) -> str:
    return f"{problem.mutants_caught}/{problem.mutants}" if problem.mutants else "-"


def place(problem: ProblemResults) -> str:
    """Names the part of a benchmark that a problem is in."""
    return _place((problem.benchmark, problem.dataset, problem.group, problem.language))


def _place(names: Sequence[str]) -> str:
    return " ".join(dict.fromkeys(name for name in names if name not in ("", TABLES)))
