"""Summing up an audit in a few sentences."""

from collections import Counter

from graders.model.finding import FindingKind, Strength
from graders.model.text import counted, one_line
from store import findings, problems
from store.database import Session
from store.filters import Filter

_WEAKEST = 3
_HAVING = {
    FindingKind.SURVIVING_MUTANT: "with a surviving mutant",
    FindingKind.TRIVIAL_PROGRAM: "that a trivial program passes",
    FindingKind.UNTESTED_CASE: "with an untested edge case",
    FindingKind.FLAKY: "with flaky tests",
    FindingKind.SUSPECT_ANSWER: "with a suspect answer",
    FindingKind.DUPLICATE: "with a duplicate",
}


def summary(session: Session, selection: Filter) -> list[str]:
    strengths = {number: own for number, own in findings.strengths(session, selection).items() if own.mutants}
    lines = _of_mutants(session, strengths) if strengths else []
    if without := problems.unchecked(session, selection)[1] - len(strengths):
        lines.append(
            f"No mutant was tried on {counted(without, 'problem')}: the tests are missing or flaky,"
            " no solution passes, or it has nothing to mutate."
        )
    if counts := findings.problem_counts(session, selection):
        having = (f"{counted(number, 'problem')} {_HAVING[kind]}" for kind, number in counts.items())
        lines.append(f"Found {', '.join(having)}.")
        lines.append("`codeeval-tui problems` lists the problems, and the app shows the evidence.")
    return lines


def _of_mutants(session: Session, strengths: dict[int, Strength]) -> list[str]:
    caught, total = (
        sum(own.caught for own in strengths.values()),
        sum(own.mutants for own in strengths.values()),
    )
    lines = [f"The tests of {counted(len(strengths), 'problem')} caught {_share(caught, total)}."]
    caught_by_part, tried_by_part = Counter[str](), Counter[str]()
    for own in strengths.values():
        caught_by_part.update(own.caught_by_part)
        tried_by_part.update(dict.fromkeys(own.caught_by_part, own.mutants))
    if len(tried_by_part) > 1:
        lines += (
            f"  Up to the {name} tests: {_share(caught_by_part[name], tried)}."
            for name, tried in tried_by_part.items()
        )
    weak = [
        (own.caught / own.mutants, number) for number, own in strengths.items() if own.caught < own.mutants
    ]
    named = [
        f"{one_line(problem.key, 40)} ({strengths[number].caught} of {strengths[number].mutants})"
        for _, number in sorted(weak)[:_WEAKEST]
        if (problem := problems.get(session, number))
    ]
    return [*lines, f"Weakest: {', '.join(named)}."] if named else lines


def _share(caught: int, total: int) -> str:
    return f"{caught:,} of {counted(total, 'mutant')} ({caught / total:.1%})"
