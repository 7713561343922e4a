"""Setting verdicts by hand, and taking that back."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from graders.benchmarks import registry
from graders.model.attempt import Action, Attempt
from graders.model.cause import Cause
from graders.model.errors import UserError
from graders.model.sample import Sample
from graders.model.status import Blame, Status
from graders.model.text import counted, one_line, storable
from graders.workspace.selection import require_known_columns
from store import overrides, queries
from store.database import Database
from store.filters import Filter

_CAUSE = Cause("overridden")
_MAX_REASON = 2000


class OverrideError(UserError):
    """An override that lacks something, or contradicts itself."""


@dataclass(frozen=True)
class Override:
    """The verdict that the user wants some samples to have. Without a status, each sample keeps its own."""

    status: Status | None
    blame: Blame | None
    reason: str

    def __post_init__(self) -> None:
        if self.status is None and self.blame is None:
            raise OverrideError("Give a status, a blame or both.")
        if self.status is Status.PASSED and self.blame:
            raise OverrideError("A sample that passed has no blame. Leave the blame out.")
        if not self.reason.strip():
            raise OverrideError("Give a reason. It is kept with the override.")
        if len(self.reason) > _MAX_REASON:
            raise OverrideError(f"A reason can have at most {_MAX_REASON:,} characters.")


def override(database: Database, selection: Filter, wanted: Override) -> str:
    """Sets the verdicts of the selected samples, and returns a sentence on what was done.

    An override of the blame alone leaves out the samples that passed or are pending.
    """
    status, blame, reason = wanted.status, wanted.blame, storable(wanted.reason).strip()
    with database.write() as session:
        require_known_columns(session, selection)
        samples = queries.oldest_first(session, selection)
        if not samples:
            raise UserError(f"No sample matches '{selection}'.")
        _require_no_build(samples)
        chosen = [sample for sample in samples if status or sample.blame]
        if not chosen:
            raise UserError("Only a sample that failed or is ungraded has a blame. Give a status as well.")
        attempts = [_attempt(sample, status or sample.status, blame, reason) for sample in chosen]
        overrides.put(session, [(s.status, attempt) for s, attempt in zip(chosen, attempts, strict=True)])
    change = " and ".join(filter(None, (status and f"status {status}", blame and f"blame {blame}")))
    message = f"Gave {counted(len(chosen), 'sample')} the {change}. Before: {_by_status(chosen)}."
    left_out = len(samples) - len(chosen)
    return f"{message} Left out {left_out:,} that passed or had no verdict." if left_out else message


def undo(database: Database, selection: Filter) -> str:
    """Returns the selected samples to the grader's verdicts, and returns a sentence on what was done."""
    with database.write() as session:
        undone = overrides.undo(session, selection)
    if not undone:
        return "No sample here is overridden."
    return f"Took back {counted(len(undone), 'override')}. Now: {_by_status(undone)}."


def _require_no_build(samples: Iterable[Sample]) -> None:
    """Refuses a build's samples, since the build makes its problems from what their grading observed."""
    of_builds = {benchmark.name for benchmark in registry.every()} - registry.importable().keys()
    if built := sorted(of_builds & {sample.benchmark for sample in samples}):
        raise UserError(
            f"A build's samples cannot be overridden. Add -benchmark:{','.join(built)} to the filter."
        )


def _attempt(sample: Sample, status: Status, blame: Blame | None, reason: str) -> Attempt:
    """Makes one sample's override. While its status stays the same, so does its cause."""
    attempt = Attempt(
        sample_id=sample.id,
        action=Action.OVERRIDE,
        status=status,
        summary=one_line(f"Overridden: {reason}", 160),
        message=reason,
    )
    if status is Status.PASSED:
        return attempt
    if status is sample.status:
        return replace(
            attempt,
            blame=blame or sample.blame,
            cause=sample.cause,
            cause_id=sample.cause_id,
            kind=sample.kind,
            name=sample.name,
        )
    usual = Blame.MACHINE if status is Status.UNGRADED else Blame.MODEL
    return replace(attempt, blame=blame or usual, cause=_CAUSE.text, kind=_CAUSE.kind_for(status))


def _by_status(verdicts: Iterable[Sample | Attempt]) -> str:
    counts = Counter(verdict.status for verdict in verdicts)
    return ", ".join(f"{count:,} {status}" for status, count in counts.most_common())
