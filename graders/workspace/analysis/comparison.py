"""Compares two models, rounds or runs on the problems that they share."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from graders.model import fingerprint, statistics
from graders.model.errors import UserError
from graders.model.graded_by import GradedBy
from graders.model.status import UNDECIDED, Status
from graders.model.text import counted, printable
from graders.workspace import selection
from graders.workspace.analysis.matching import Tally, match
from store import filter_keys, queries
from store.database import Session
from store.filter_keys import Value
from store.filters import Filter, Term, where
from store.queries import Judged
from store.tallies import count_by


class Change(StrEnum):
    BROKEN = "broken"
    FIXED = "fixed"
    BOTH_FAIL = "both_fail"
    BOTH_PASS = "both_pass"
    UNDECIDED = "undecided"


class SamplePair(NamedTuple):
    a: Judged
    b: Judged


class RateDifference(NamedTuple):
    """B's pass rate minus A's, over all samples, with each problem weighing the same."""

    mean: float
    interval: tuple[float, float]
    problems: int
    samples: int

    @property
    def text(self) -> str:
        low, high = (f"{100 * end:+.1f}" for end in self.interval)
        return f"B is {100 * self.mean:+.1f} points from A (95%: {low} to {high})"


class KindChange(NamedTuple):
    """How many samples of the shared problems fail with a kind of cause, on each side."""

    kind: str
    a: int
    b: int
    a_share: float
    b_share: float
    """Each share is a fraction of that side's graded samples, since one side may have more of them."""


@dataclass(frozen=True)
class ModelComparison:
    a: Filter
    b: Filter
    pairs: dict[Change, list[SamplePair]]
    only_a: int
    only_b: int
    other_tests: int
    """How many of the unshared problems have an id that is on both sides, but with different tests."""
    tallies: Sequence[tuple[Tally, Tally]]
    """The counts of A's samples and of B's, for each problem that either side has."""
    kinds: Sequence[KindChange]
    """The failures of each kind on both sides. The kind that has grown most comes first."""
    by_rate: dict[Change, list[SamplePair]]
    """The problems by how their pass rate has changed, each with two samples that show it."""
    settings: Sequence[fingerprint.SettingDifference]
    """The settings that differ, on the problems that both sides have."""

    @property
    def settings_note(self) -> str:
        return (
            "settings differ: " + ", ".join(setting.text for setting in self.settings)
            if self.settings
            else ""
        )

    @cached_property
    def has_repeats(self) -> bool:
        return any(tally.total > 1 for pair in self.tallies for tally in pair)

    @cached_property
    def difference(self) -> RateDifference | None:
        """The paired difference over the decided samples, or None if no problem has several samples."""
        if not (self.has_repeats and (differences := self._differences())):
            return None
        samples = sum(tally.passed + tally.failed for pair in self._decided() for tally in pair)
        return RateDifference(
            sum(differences) / len(differences),
            statistics.mean_interval(differences),
            len(differences),
            samples,
        )

    def _decided(self) -> list[tuple[Tally, Tally]]:
        return [pair for pair in self.tallies if all(tally.passed + tally.failed for tally in pair)]

    def _differences(self) -> list[float]:
        return [
            b.passed / (b.passed + b.failed) - a.passed / (a.passed + a.failed) for a, b in self._decided()
        ]

    @property
    def is_significant_drop(self) -> bool:
        """Whether B is significantly worse, by the paired difference or, without one, by McNemar's test."""
        if self.difference:
            return self.difference.interval[1] < 0
        return statistics.is_significant_drop(self.count(Change.FIXED), self.count(Change.BROKEN))

    @property
    def drop_p_value(self) -> float:
        """The p-value of the test that `is_significant_drop` uses.

        It is 1 if there is no significant drop.
        """
        if not self.is_significant_drop:
            return 1
        return statistics.mean_p_value(self._differences()) if self.difference else self.p_value

    @property
    def grown(self) -> list[KindChange]:
        return [change for change in self.kinds if change.b_share > change.a_share]

    def count(self, *changes: Change) -> int:
        return sum(len(self.pairs[change]) for change in changes)

    @property
    def unchanged(self) -> int:
        return self.count(Change.BOTH_PASS, Change.BOTH_FAIL)

    @property
    def shared(self) -> int:
        """The number of problems that have a verdict on both sides."""
        return self.unchanged + self.count(Change.FIXED, Change.BROKEN)

    @property
    def p_value(self) -> float:
        return statistics.mcnemar(self.count(Change.FIXED), self.count(Change.BROKEN))

    @property
    def graded_by(self) -> GradedBy:
        """How the samples were graded. If any problems have a verdict on both sides, only those count."""
        decided = [pair for change in Change if change is not Change.UNDECIDED for pair in self.pairs[change]]
        pairs = decided or self.pairs[Change.UNDECIDED]
        ways = [row.graded_by for pair in pairs for row in pair if row.status != Status.NO_CODE]
        return GradedBy.common_to(ways or [pair.a.graded_by for pair in pairs])

    @property
    def overridden(self) -> tuple[int, int]:
        """How many of A's verdicts and of B's the user has set, on the problems that both sides have."""
        pairs = [pair for changed in self.pairs.values() for pair in changed]
        return sum(pair.a.overridden for pair in pairs), sum(pair.b.overridden for pair in pairs)

    def summary(self) -> list[str]:
        fixed, broken, both = (
            self.count(change) for change in (Change.FIXED, Change.BROKEN, Change.BOTH_PASS)
        )
        scores = (
            f"A {(both + broken) / self.shared:.1%} → B {(both + fixed) / self.shared:.1%} on "
            if self.shared
            else ""
        )
        p_value = "p < 0.0001" if self.p_value < 0.0001 else f"p = {self.p_value:.2g}"
        apart = {
            "undecided": self.count(Change.UNDECIDED),
            "only in A": self.only_a,
            "only in B": self.only_b,
        }
        left_out = ", ".join(f"{number:,} {name}" for name, number in apart.items() if number)
        if self.other_tests:
            left_out += f" ({self.other_tests:,} have the same id, but other tests)"
        (in_a, in_b), whole = self.overridden, self.difference
        overridden = f"; overridden: {in_a:,} in A, {in_b:,} in B" if in_a or in_b else ""
        return [
            f"{scores}{self.shared:,} shared problems" + (f"; left out: {left_out}" if left_out else ""),
            f"{fixed:,} fixed, {broken:,} broken, {self.unchanged:,} unchanged; exact McNemar {p_value}",
            f"graded by: {self.graded_by}{overridden}",
            *([f"those are first samples; over all {whole.samples:,}, {whole.text}"] if whole else []),
            *([self.settings_note] if self.settings else []),
        ]


def side(session: Session, text: str) -> Filter:
    """Parses one side of a comparison into a filter.

    It is written as a filter in which a bare word is a model, a variant, `R2/model`, or the number of a run.
    """
    owners = count_by(session, Filter(), "model", "variant")
    names = {key: {getattr(row, key) for row in owners} - {""} for key in ("model", "variant")}

    def named(word: str) -> Filter | None:
        for key, known in names.items():
            if (
                matches := [word]
                if word in known
                else sorted(n for n in known if printable(n).lower() == word.lower())
            ):
                return where(key, *matches)
        return where("run", word) if re.fullmatch(r"[0-9]{1,18}", word) else None

    def resolved(term: Term) -> Filter:
        word = term.values[0].text
        parts = [named(word)] if named(word) else [named(part) for part in word.split("/", 1)]
        if not all(parts) or len(term.values) > 1:
            known = ", ".join(sorted(names["model"] | names["variant"]))
            raise UserError(f"'{term}' is no model, variant or run. There are: {known}")
        return Filter(
            tuple(replace(inner, negated=term.negated) for part in parts if part for inner in part.terms)
        )

    if whole := named(text.strip()):
        return whole
    if not text.strip():
        raise UserError("Name a model, a round or a run for each side.")
    terms = selection.parse(text).terms
    return Filter(tuple(inner for term in terms for inner in ((term,) if term.key else resolved(term).terms)))


def side_text(chosen: Filter) -> str:
    """Writes a filter's model and variant as bare words, as a user would type them for `side`."""
    values = [
        value
        for key in ("model", "variant")
        for term in chosen.terms
        if term.key == key
        for value in term.values
    ]
    return " ".join(str(Value.typed(value.text)) for value in values if value.text)


def compare(session: Session, a: Filter, b: Filter, within: Filter) -> ModelComparison:
    """Compares the verdicts of two selections. Raises UserError if they have no problem in common."""
    return of_verdicts(a, b, *(_verdicts(session, chosen, within) for chosen in (a, b)))


def of_verdicts(a: Filter, b: Filter, in_a: Sequence[Judged], in_b: Sequence[Judged]) -> ModelComparison:
    """Pairs two sides' verdicts by problem, and sorts the pairs by how they changed.

    A pair has the first sample of each side, so that the pairs are independent.
    """
    before, after, other_tests = match(in_a, in_b)
    shared = [key for key in after if key in before]
    if not shared:
        why = f" They share {counted(other_tests, 'id')}, but with other tests." if other_tests else ""
        raise UserError(f"'{a}' and '{b}' have no problem in common.{why}")
    pairs = by_rate = _by_change(SamplePair(_first(before[key]), _first(after[key])) for key in shared)
    if any(len(by_key[key]) > 1 for by_key in (before, after) for key in shared):
        by_rate = _by_change(_example_pair(before[key], after[key]) for key in shared)
    tallies = [(Tally.of(before.get(key, ())), Tally.of(after.get(key, ()))) for key in before | after]
    of_a, of_b = ([row for key in shared for row in by_key[key]] for by_key in (before, after))
    kinds, settings = _kinds(of_a, of_b), _settings(of_a).differences(_settings(of_b))
    only_a, only_b = len(before) - len(shared), len(after) - len(shared)
    return ModelComparison(a, b, pairs, only_a, only_b, other_tests, tallies, kinds, by_rate, settings)


def runs_of(side: Filter) -> list[int]:
    """Returns the runs that a side names. Such a side has the verdicts that those runs gave."""
    terms = (term for term in side.only("run").terms if not term.negated)
    return [number for term in terms for number in filter_keys.numbers(term.values)]


def _by_change(pairs: Iterable[SamplePair]) -> dict[Change, list[SamplePair]]:
    by_change: dict[Change, list[SamplePair]] = {change: [] for change in Change}
    for pair in pairs:
        by_change[_change(pair.a.status, pair.b.status)].append(pair)
    return by_change


def _example_pair(before: Sequence[Judged], after: Sequence[Judged]) -> SamplePair:
    """Picks two samples that show how a problem's pass rate has changed.

    They are a pass from the better side and a failure from the worse one or, on a tie, two that agree.
    """
    a, b = Tally.of(before), Tally.of(after)
    lead = a.passed * (b.passed + b.failed) - b.passed * (a.passed + a.failed)

    def pick(samples: Sequence[Judged], *, passed: bool) -> Judged:
        return min(
            samples,
            key=lambda row: (row.status in UNDECIDED, (row.status == Status.PASSED) != passed),
        )

    return SamplePair(pick(before, passed=lead >= 0), pick(after, passed=lead <= 0))


def _first(samples: Sequence[Judged]) -> Judged:
    return min(samples, key=attrgetter("is_extra"))


def _kinds(before: Sequence[Judged], after: Sequence[Judged]) -> list[KindChange]:
    a, b = (Counter(row.kind for row in rows if row.kind) for rows in (before, after))
    in_a, in_b = (sum(row.status != Status.PENDING for row in rows) or 1 for rows in (before, after))
    changes = (KindChange(kind, a[kind], b[kind], a[kind] / in_a, b[kind] / in_b) for kind in a | b)
    return sorted(changes, key=lambda change: (change.a_share - change.b_share, change.kind))


def _settings(samples: Sequence[Judged]) -> fingerprint.Fingerprint:
    return fingerprint.Fingerprint(
        asked_with={row.asked_with for row in samples},
        graded_with={row.graded_with for row in samples if row.status != Status.PENDING},
    )


def _verdicts(session: Session, chosen: Filter, within: Filter) -> Sequence[Judged]:
    if rows := queries.verdicts(session, chosen & within, runs_of(chosen)):
        return rows
    raise UserError(f"No sample matches '{chosen & within}'.")


def _change(before: str, after: str) -> Change:
    if before in UNDECIDED or after in UNDECIDED:
        return Change.UNDECIDED
    if before == Status.PASSED:
        return Change.BOTH_PASS if after == Status.PASSED else Change.BROKEN
    return Change.FIXED if after == Status.PASSED else Change.BOTH_FAIL
