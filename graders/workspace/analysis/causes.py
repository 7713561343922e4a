"""Groups the samples that did not pass by kind, cause, name or failing test."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from graders.model.cause import CauseCount
from graders.model.status import Blame, Status
from store import tallies
from store.database import Session
from store.filters import Filter, where

NOT_PASSED = where("status", "failed", Status.UNGRADED)
BLAMES = {
    Blame.MODEL: "the model's",
    Blame.EXTRACTION: "extraction's",
    Blame.DEPENDENCY: "a missing dependency",
    Blame.MACHINE: "this machine's",
    Blame.DATASET: "the dataset's",
}


class Grouping(StrEnum):
    """What failures can be grouped by. The first three go from coarse to fine. Each is also a filter key."""

    KIND = "kind"
    CAUSE = "cause"
    NAME = "name"
    TEST = "test"
    """The first test that failed."""

    @property
    def column(self) -> str:
        return "failed_test" if self is Grouping.TEST else self.value


class FailureCount(NamedTuple):
    """A count of samples that did not pass, and that agree in all the other fields here."""

    kind: str
    cause: str
    name: str
    blame: str
    status: str
    model: str
    language: str
    samples: int
    test: str = ""


def failures(session: Session, selection: Filter, *, by_test: bool = False) -> list[FailureCount]:
    """Counts the selected samples that did not pass. `by_test` is slower, since no tally has the tests."""
    facets = [*FailureCount._fields[:-2], *([Grouping.TEST.column] if by_test else [])]
    counts = tallies.count_by(session, selection & NOT_PASSED, *facets)
    if by_test:
        return [FailureCount._make((*count[:-2], count.samples, count.failed_test)) for count in counts]
    return [FailureCount(*count) for count in counts]


def grouped(counts: Iterable[FailureCount], by: Grouping) -> list[CauseCount]:
    """Groups failures, with the largest group first."""
    groups: dict[str, CauseCount] = {}
    for count in counts:
        text, samples = getattr(count, by), count.samples
        group = groups.get(text) or groups.setdefault(text, CauseCount(text))
        group.count += samples
        group.kinds[count.kind] += samples
        group.causes[count.cause] += samples
        group.names[count.name] += samples
        group.blames[count.blame] += samples
        group.statuses[count.status] += samples
        group.models[count.model] += samples
        group.languages[count.language] += samples
    return sorted(groups.values(), key=lambda group: (-group.count, group.text))


def causes(session: Session, selection: Filter, by: Grouping = Grouping.CAUSE) -> list[CauseCount]:
    """Groups the selected samples that did not pass. By name or test, those that have none are left out."""
    groups = grouped(failures(session, selection, by_test=by is Grouping.TEST), by)
    return [group for group in groups if group.text or by not in (Grouping.NAME, Grouping.TEST)]


def finer(group: CauseCount, by: Grouping) -> Grouping | None:
    """Returns the next grouping that would split a group, or None if there is none."""
    if by is Grouping.TEST:
        return None
    if by is Grouping.KIND and len(group.causes) > 1:
        return Grouping.CAUSE
    return Grouping.NAME if len(group.names) > 1 else None


def named(group: CauseCount) -> Counter[str]:
    """Counts the names that a group's failures involve."""
    return Counter({name: count for name, count in group.names.items() if name})


def spread(counts: Counter[str], most: int = 6) -> str:
    """Lists the commonest names with their counts, such as "go 12, rust 3"."""
    parts = [f"{name or 'unknown'} {count:,}" for name, count in counts.most_common(most)]
    return ", ".join(parts + (["…"] if len(counts) > most else []))


def headings(by: Grouping) -> tuple[str, ...]:
    return "samples", by, "blame", "models", "languages", "names" if by is Grouping.KIND else "kind"


def texts(group: CauseCount, by: Grouping) -> tuple[str, ...]:
    """Returns a group as a table row, in the order of `headings`."""
    if by is Grouping.KIND:
        last = spread(named(group))
    else:
        last = spread(group.kinds) if len(group.kinds) > 1 else group.kind
    return f"{group.count:,}", group.text, group.blame, spread(group.models), spread(group.languages), last
