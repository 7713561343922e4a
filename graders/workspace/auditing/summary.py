"""Sums up an audit in a few sentences."""

from collections import Counter

from graders.model.finding import FindingKind, Strength
from graders.model.text import counted, one_line
from store import findings, problems
from store.database import Session
from store.filters import Filter

_MAX_WEAKEST_SHOWN = 3
_PHRASES = {
    FindingKind.SURVIVING_MUTANT: "with a surviving mutant",
    FindingKind.TRIVIAL_PROGRAM: "that a trivial program passes",
    FindingKind.UNTESTED_CASE: "with an untested edge case",
    FindingKind.FLAKY: "with flaky tests",
    FindingKind.SUSPECT_ANSWER: "with a suspect answer",
    FindingKind.DUPLICATE: "with a duplicate",
}


def summary(session: Session, selection: Filter) -> list[str]:
    strengths = {
        number: strength
        for number, strength in findings.strengths(session, selection).items()
        if strength.mutants
    }
    lines = _mutant_lines(session, strengths) if strengths else []
    if without := problems.unchecked(session, selection)[1] - len(strengths):
        lines.append(
            f"No mutant was tried on {counted(without, 'problem')}: the tests are missing or flaky,"
            " no solution passes, or it has nothing to mutate."
        )
    if counts := findings.problem_counts(session, selection):
        having = (f"{counted(number, 'problem')} {_PHRASES[kind]}" for kind, number in counts.items())
        lines.append(f"Found {', '.join(having)}.")
        lines.append("`codeeval-tui problems` lists the problems, and the app shows the evidence.")
    return lines


def _mutant_lines(session: Session, strengths: dict[int, Strength]) -> list[str]:
    caught, total = (
        sum(strength.caught for strength in strengths.values()),
        sum(strength.mutants for strength in strengths.values()),
    )
    lines = [f"The tests of {counted(len(strengths), 'problem')} caught {_share(caught, total)}."]
    caught_by_part, tried_by_part = Counter[str](), Counter[str]()
    for strength in strengths.values():
        caught_by_part.update(strength.caught_by_part)
        tried_by_part.update(dict.fromkeys(strength.caught_by_part, strength.mutants))
    if len(tried_by_part) > 1:
        lines += (
            f"  Up to the {name} tests: {_share(caught_by_part[name], tried)}."
            for name, tried in tried_by_part.items()
        )
    weak = [
        (strength.caught / strength.mutants, number)
        for number, strength in strengths.items()
        if strength.caught < strength.mutants
    ]
    named = [
        f"{one_line(problem.key, 40)} ({strengths[number].caught} of {strengths[number].mutants})"
        for _, number in sorted(weak)[:_MAX_WEAKEST_SHOWN]
        if (problem := problems.get(session, number))
    ]
    return [*lines, f"Weakest: {', '.join(named)}."] if named else lines


def _share(caught: int, total: int) -> str:
    return f"{caught:,} of {counted(total, 'mutant')} ({caught / total:.1%})"
