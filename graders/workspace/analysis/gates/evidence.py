"""Gathers the samples that a gate judges, and those that its filter would hide from it.

`SAFE_KEYS` are the filter keys that choose problems and models, whatever the replies are. The samples that
any other key leaves out are examined one by one, so a key that is added later is safe from the start.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from graders.model.graded_by import GradedBy
from graders.model.kind import Kind
from graders.model.resolution import Decider
from graders.model.score import UNCHECKED, Entrant
from graders.model.status import Blame, Status
from graders.model.text import counted
from store import queries, tallies
from store.database import Session
from store.filters import CELL, Filter
from store.queries import Judged

SAFE_KEYS = (*tallies.ENTRANT, "group", "dataset", "level", "id", "platform", "date", "flawed", "import")
TESTED = frozenset((GradedBy.TESTS, GradedBy.KEY, GradedBy.RULE, GradedBy.JUDGE))
"""The ways of grading that tell a right reply from a wrong one. The others only compile it."""

_SET_BY_THE_TASK = (Decider.DATASET, Decider.LABEL, Decider.REFERENCE, Decider.PROMPT)
_cell_of = attrgetter(*CELL)


@dataclass
class GateEvidence:
    selection: Filter
    shown: list[Judged] = field(default_factory=list)
    """The samples that the filter selects."""
    hidden: list[Judged] = field(default_factory=list)
    """The samples that the filter leaves out for a reason that may depend on how well they did."""
    set_aside: list[Judged] = field(default_factory=list)
    """The samples that are left out for a harmless reason. They only show that a problem has a reply."""

    @property
    def samples(self) -> list[Judged]:
        """The samples to judge. The hidden ones are included as ungraded."""
        return [*self.shown, *(sample._replace(status=Status.UNGRADED) for sample in self.hidden)]

    def by_entrant(self) -> dict[Entrant, "GateEvidence"]:
        """Splits the evidence by entrant, leaving out the entrants that have nothing to judge."""
        parts: dict[tuple[str, ...], GateEvidence] = {}
        for name in ("shown", "hidden", "set_aside"):
            for sample in getattr(self, name):
                if (owner := (sample.benchmark, sample.variant, sample.model)) not in parts:
                    parts[owner] = GateEvidence(self.selection)
                getattr(parts[owner], name).append(sample)
        return {Entrant(*owner): part for owner, part in sorted(parts.items()) if part.shown or part.hidden}

    def obstacles(self) -> list[str]:
        """Says what keeps these samples from passing any gate."""
        sentences = []
        if self.hidden:
            statuses = Counter(sample.status for sample in self.hidden).most_common()
            sentences.append(
                f"The filter {self.selection.without(*SAFE_KEYS)} hides {counted(len(self.hidden), 'sample')}"
                f" ({', '.join(f'{count:,} {status}' for status, count in statuses)})."
                " Choose problems by group, dataset or id instead."
            )
        if pending := sum(sample.status == Status.PENDING for sample in self.shown):
            sentences.append(f"{counted(pending, 'sample')} pending. Run `codeeval-tui grade`.")
        ways = ways_of(self.shown)
        if ways.keys() & TESTED and ways.keys() - TESTED:
            compiled = sum(count for way, count in ways.items() if way not in TESTED)
            sentences.append(
                f"{counted(compiled, 'sample')} only compiled, beside {ways.total() - compiled:,} tested."
                " Give them tests, or leave them out with graded_by:tests."
            )
        return sentences

    def ungraded(self) -> list[str]:
        """Says how many samples could not be graded.

        They block a gate only if they could change its answer.
        """
        count = sum(sample.status == Status.UNGRADED for sample in self.shown)
        return [f"{counted(count, 'sample')} ungraded. `codeeval-tui causes` says why."] if count else []


def ways_of(samples: Iterable[Judged]) -> Counter[str]:
    """Counts the samples that have passed or failed a check, by how they were graded."""
    return Counter(sample.graded_by for sample in samples if sample.status not in UNCHECKED)


def gather(session: Session, selection: Filter, run_ids: Sequence[int] = ()) -> GateEvidence:
    """Reads the selected samples, and those that are left out by a key that is not safe.

    If runs are given, the verdicts are those that these runs gave.
    """
    evidence = GateEvidence(selection, queries.verdicts(session, selection, run_ids))
    if (scope := selection.only(*SAFE_KEYS)) == selection:
        return evidence
    shown = {sample.id for sample in evidence.shown}
    left_out = [sample for sample in queries.verdicts(session, scope) if sample.id not in shown]
    # A run only has to cover the groups that it has samples in.
    if any(not term.negated for term in selection.only("run").terms):
        cells = {row[: len(CELL)] for row in tallies.count_by(session, scope & selection.only("run"), *CELL)}
        left_out = [sample for sample in left_out if _cell_of(sample) in cells]
    is_harmless = _harmless_reason_test(session, selection)
    for sample in left_out:
        (evidence.set_aside if is_harmless(sample) else evidence.hidden).append(sample)
    return evidence


def depth_terms(selection: Filter) -> Filter:
    """Returns the terms on `graded_by` whose result no reply can influence.

    `graded_by:syntax` is not one of them, since it depends on the language that the reply is in.
    """
    terms = selection.only("graded_by").terms
    return Filter(tuple(term for term in terms if {value.text.lower() for value in term.values} <= TESTED))


def _harmless_reason_test(session: Session, selection: Filter) -> Callable[[Judged], bool]:
    """Returns a function that says whether a sample is left out for a harmless reason.

    That is a property of its task, or a failure that is a dependency's or the problem's fault.
    """
    scope = selection.only(*SAFE_KEYS)

    def fails(terms: Filter) -> Callable[[Judged], bool]:
        kept = set(queries.sample_ids(session, scope & terms)) if terms else None
        return lambda sample: kept is not None and sample.id not in kept

    fails_depth, fails_language = fails(depth_terms(selection)), fails(selection.only("lang"))
    fails_blame = fails(Filter(tuple(term for term in selection.only("blame").terms if term.negated)))
    return lambda sample: (
        fails_depth(sample)
        or (fails_language(sample) and sample.language_source in _SET_BY_THE_TASK)
        or (fails_blame(sample) and (sample.blame == Blame.DEPENDENCY or sample.kind == Kind.FLAWED_PROBLEM))
    )
