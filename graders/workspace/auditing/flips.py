"""Marks a problem as flaky when an identical program has had different verdicts on it."""

from collections.abc import Iterable, Iterator, Sequence

from graders.engine.settings import Settings
from graders.model.attempt import Attempt
from graders.model.finding import Finding, FindingKind, is_plain_failure
from graders.workspace.auditing import chance
from store import findings, flips, problems, runs
from store.database import Session
from store.filters import Filter
from store.queue import Lease

_SHOWN = 2000


def found_among(session: Session, selection: Filter) -> dict[int, Finding]:
    """Returns a finding for each selected problem that is flaky and not yet marked as such."""
    return dict(_confirmed(session, flips.of_problems(session, selection)))


def mark_after(session: Session, leases: Sequence[Lease]) -> None:
    """Marks the problems that the results of these items show to be flaky.

    Only a run that goes past the cache can give an identical program another verdict.
    """
    settings = {
        run_id: Settings.of(runs.get(session, run_id).settings)
        for run_id in {lease.run_id for lease in leases}
    }
    uncached = {run_id for run_id, chosen in settings.items() if chosen.no_cache or chosen.cold}
    if not (
        sample_ids := [lease.sample_id for lease in leases if lease.sample_id and lease.run_id in uncached]
    ):
        return
    for problem_id, finding in dict(_confirmed(session, flips.of_samples(session, sample_ids))).items():
        findings.mark_flaky(session, problem_id, finding)


def _confirmed(session: Session, candidates: Iterable[flips.Flip]) -> Iterator[tuple[int, Finding]]:
    """Yields a finding for each flip that counts against its problem.

    The two runs must have behaved differently, or else it was only the judging that changed.
    """
    for flip in candidates:
        passed, failed = flip.passed, flip.failed
        is_plain = is_plain_failure(failed.status, failed.cause_id, failed.evidence.steps)
        if not is_plain or _behaviour(passed) == _behaviour(failed):
            continue
        problem = problems.get(session, flip.problem_id)
        if problem and not chance.is_due_to_reply(flip, problem):
            summary = f"an identical reply passed {flip.passes} of {flip.runs} runs"
            evidence = (
                f"Sample {passed.sample_id} passed in run {passed.run_id}, "
                f"and sample {failed.sample_id} failed in run {failed.run_id}.\n"
                "The program, tests, limits, toolchain and libraries were the same."
                f"\n\nThe failure:\n{failed.message[:_SHOWN]}"
            )
            yield flip.problem_id, Finding(FindingKind.FLAKY, summary, evidence)


def _behaviour(attempt: Attempt) -> list[tuple[object, ...]]:
    return [(step.ending, step.code, step.stdout, step.reports) for step in attempt.evidence.steps[-1:]]
