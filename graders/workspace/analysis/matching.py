"""Groups samples by problem, and finds the problems that two sides of a comparison share."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from graders.benchmarks.registry import TABLES
from graders.model.errors import UserError
from graders.model.graded_by import GradedBy
from graders.model.score import UNCHECKED
from graders.model.status import UNDECIDED, Status
from store.queries import Judged

Problems = dict[Hashable, list[Judged]]
"""One side's samples of each problem."""


class Tally(NamedTuple):
    """The counts of one side's samples of one problem."""

    passed: int = 0
    failed: int = 0
    undecided: int = 0
    ways: frozenset[str] = frozenset()
    """The ways of grading of the samples that have passed or failed a check."""

    @staticmethod
    def of(samples: Collection[Judged]) -> "Tally":
        return _tally(tuple((sample.status, sample.graded_by) for sample in samples))

    @property
    def total(self) -> int:
        return self.passed + self.failed + self.undecided

    @property
    def bounds(self) -> tuple[float, float]:
        """The lowest and the highest that the problem's pass rate can turn out to be."""
        total = self.total
        return (self.passed / total, (self.passed + self.undecided) / total) if total else (0, 1)


class Matched(NamedTuple):
    """The problems of both sides. A problem that they share has the same key on both."""

    a: Problems
    b: Problems
    other_tests: int
    """How many ids are on both sides, but with other tests, so that they are two problems."""


def problem_of(sample: Judged) -> Hashable:
    """Returns a key for a sample's problem. Without a dataset that is its id, never its row's place."""
    if sample.problem_id is not None:
        return sample.problem_id
    name = sample.key if sample.has_id else sample.id
    return sample.benchmark, sample.group, sample.fixed_language, name, sample.tests


def match(a: Sequence[Judged], b: Sequence[Judged]) -> Matched:
    """Groups each side's samples by problem, whatever the groups are called.

    Raises UserError if a side is ambiguous.
    """
    owner = attrgetter("benchmark", *_owner_keys(a, b))

    def by_problem(samples: Sequence[Judged]) -> Problems:
        problems: Problems = {}
        for sample in samples:
            problems.setdefault((owner(sample), problem_of(sample)), []).append(sample)
        return problems

    before, after = by_problem(a), by_problem(b)
    has_one_group = all(len({sample.group for sample in samples}) == 1 for samples in (a, b))

    def left_over(side: Problems, opposite: Problems) -> dict[Hashable, list[Hashable]]:
        by_id: defaultdict[Hashable, list[Hashable]] = defaultdict(list)
        for key, (first, *_) in side.items():
            if key not in opposite and first.has_id:
                group = "" if has_one_group and first.benchmark == TABLES.name else first.group
                by_id[owner(first), group, first.fixed_language, first.key].append(key)
        return by_id

    in_a, in_b = left_over(before, after), left_over(after, before)
    other_tests = 0
    for name in in_a.keys() & in_b.keys():
        (key_a, *more_a), (key_b, *more_b) = in_a[name], in_b[name]
        firsts = before[key_a][0], after[key_b][0]
        is_in_two_datasets = firsts[0].tests is not None and firsts[0].tests == firsts[1].tests
        if all(map(_has_tests, firsts)) and not is_in_two_datasets:
            other_tests += 1
        elif firsts[0].benchmark == TABLES.name and not (more_a or more_b):
            before[key_b] = before.pop(key_a)
    return Matched(before, after, other_tests)


def _has_tests(sample: Judged) -> bool:
    return bool(sample.tests or (sample.problem_id is not None and sample.graded_by == GradedBy.TESTS))


def _owner_keys(a: Sequence[Judged], b: Sequence[Judged]) -> list[str]:
    """Returns which of model and variant must match. The one that is being compared need not."""
    keys = []
    for name in ("model", "variant"):
        first, second = ({getattr(sample, name) for sample in samples} for samples in (a, b))
        if len(first) > 1 or len(second) > 1:
            if not first & second:
                several = sorted(first if len(first) > 1 else second)
                raise UserError(f"A side has several {name}s ({', '.join(several)}). Name one.")
            keys.append(name)
    return keys


# Most problems have one of a few tallies, and a copy for each would take much memory.
@lru_cache(maxsize=1024)
def _tally(verdicts: tuple[tuple[str, str], ...]) -> Tally:
    statuses = [status for status, _ in verdicts]
    passed, undecided = statuses.count(Status.PASSED), sum(map(statuses.count, UNDECIDED))
    ways = frozenset(way for status, way in verdicts if status not in UNCHECKED)
    return Tally(passed, len(statuses) - passed - undecided, undecided, ways)
