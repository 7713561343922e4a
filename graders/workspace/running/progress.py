"""Puts a run's progress and result into words."""

from collections.abc import Sequence

from graders.llm import adaptations
from graders.llm.adaptations import Adaptation
from graders.model.status import Status
from graders.model.text import counted
from graders.workspace import scoring
from store import queue, tallies
from store.database import Database, Session
from store.filters import where
from store.run import Run, RunKind, RunState


def seconds_left(run: Run) -> float | None:
    """Estimates the time that an active run still needs, or returns None if there is no basis.

    A build has no estimate, since it does not know how much its later steps will ask for.
    """
    if run.state != RunState.ACTIVE or not run.done or run.kind == RunKind.BUILD:
        return None
    return (run.item_seconds or run.busy_seconds / run.done) * (run.total - run.done)


def time_left(runs: Sequence[Run]) -> str:
    """Returns the estimated time left in words, or an empty string if there is no estimate yet."""
    seconds = sum(seconds_left(run) or 0 for run in runs)
    return duration(seconds) if seconds else ""


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60}h {minutes % 60:02}m"
    return f"{minutes}m {rest:02}s" if minutes else f"{rest}s"


def foremost(runs: Sequence[Run]) -> Sequence[Run]:
    """Returns the runs by which progress is measured.

    While replies are arriving, these are the runs that ask for them, since their grading has no known end.
    After that they are the runs that have verdicts to give or, failing those, all of them.
    """
    asking = [run for run in runs if run.asks and run.state == RunState.ACTIVE and run.done < run.total]
    return asking or [run for run in runs if run.gives_verdicts and run.total] or runs


def activity(run: Run) -> str:
    doing: dict[str, str] = {
        RunKind.CHECK: "checking",
        RunKind.GENERATE: "generating",
        RunKind.BUILD: "building",
        RunKind.JUDGE: "judging",
    }
    return doing.get(run.kind, "grading")


def tally(runs: Sequence[Run]) -> str:
    """Sums up the runs' results so far, such as "12 passed, 3 failed, 0 ungraded"."""
    steps = [run.settings["step"] for run in runs if run.settings.get("step")]
    asking = [run for run in runs if not run.gives_verdicts and (run.total or len(runs) == 1)]
    grading = [run for run in runs if run.gives_verdicts]
    judging = [run for run in runs if run.kind == RunKind.JUDGE]
    parts = ((asking, _replies), (grading, _verdicts), (judging, _tokens))
    counts = (describe(its_runs) for its_runs, describe in parts if its_runs)
    preparing = (run.preparing for run in runs if run.preparing and run.state == RunState.ACTIVE)
    return "; ".join([*steps, *dict.fromkeys(preparing), *filter(None, counts)])


def _sums(runs: Sequence[Run], *names: str) -> list[int]:
    return [sum(getattr(run, name) for run in runs) for name in names]


def _replies(runs: Sequence[Run]) -> str:
    replies, cut_off, failed = _sums(runs, "passed", "cut_off", "ungraded")
    parts = [counted(replies, "reply", "replies")]
    if cut_off:
        parts.append(f"{cut_off:,} cut off")
    if failed:
        parts.append(counted(failed, "failed request"))
    return ", ".join(filter(None, [*parts, _tokens(runs)]))


def _tokens(runs: Sequence[Run]) -> str:
    """Says how many tokens the runs have used, or nothing if their server does not count them."""
    sent, received = _sums(runs, "prompt_tokens", "reply_tokens")
    return f"{sent:,} tokens in and {received:,} out" if sent or received else ""


def remarks(run: Run) -> list[str]:
    """Returns the sentences that the user of a check, or of a run that asked a model, should read."""
    if run.kind == RunKind.CHECK and run.state == RunState.DONE:
        return [f"  {reason}" for reason in run.note.splitlines()]
    sentences = adaptations.described(Adaptation(**fields) for fields in run.adaptations)
    if run.cut_off:
        sentences.append(
            f"The token limit cut off {counted(run.cut_off, 'reply', 'replies')}. "
            "Raise --max-tokens (max_tokens in a run file), which must also cover a model's reasoning"
            + ("." if run.kind == RunKind.BUILD else ", and the same command asks for those again.")
        )
    return sentences


def _verdicts(runs: Sequence[Run]) -> str:
    done, passed, ungraded = _sums(runs, "done", "passed", "ungraded")
    if all(run.kind == RunKind.CHECK for run in runs):
        return f"{passed:,} sound, {done - passed - ungraded:,} flawed, {ungraded:,} unchecked"
    return f"{passed:,} passed, {done - passed - ungraded:,} failed, {ungraded:,} ungraded"


def waiting(runs: Sequence[Run]) -> str:
    """Says how much the runs still have to do, such as "40 samples"."""
    nouns: dict[str, str] = {RunKind.CHECK: "problem", RunKind.GENERATE: "request", RunKind.JUDGE: "verdict"}
    return counted(sum(run.total - run.done for run in runs), nouns.get(runs[0].kind, "sample"))


HEADINGS = ("run", "kind", "state", "done", "left", "verdicts", "filter")


def texts(run: Run) -> tuple[str, ...]:
    """Returns a run as a table row, in the order of HEADINGS."""
    left = time_left([run])
    verdicts = ". ".join(filter(None, (tally([run]), run.note)))
    return str(run.id), run.kind, run.state, f"{run.done}/{run.total}", left, verdicts, run.selection


def why_ungraded(database: Database, run_ids: Sequence[int], most: int = 8) -> list[str]:
    with database.read() as session:
        reasons = queue.ungraded_reasons(session, run_ids)
    return [f"  {count:,} ungraded: {summary}" for summary, count in reasons[:most]]


def _left_to_earlier_judges(database: Database, run: Run) -> str:
    kept = 0
    for view in scoring.every(database)[1:]:
        with view.read() as session:
            kept += queue.kept_verdicts(session, run.id)
    return f"An earlier judge's or rubric's verdict stays on {counted(kept, 'sample')}." if kept else ""


def _moves(transitions: Sequence[tuple[str, str, int]], most: int) -> str:
    """Lists the commonest changes of status, or returns nothing if there is none."""
    moved = [(before, after, count) for before, after, count in transitions if before != after]
    parts = [f"{count:,} {before} → {after}" for before, after, count in moved[:most]]
    if rest := sum(count for _, _, count in moved[most:]):
        parts.append(f"{rest:,} changed otherwise")
    if same := sum(count for before, after, count in transitions if before == after):
        parts.append(f"{same:,} unchanged")
    return ", ".join(parts) if moved else ""


def what_changed(session: Session, run: Run, most: int = 4) -> str:
    """Says how a rerun, regrading or trial changed the verdicts, or how many a judge failed to replace."""
    if run.kind == RunKind.JUDGE and run.ungraded:
        return _left_to_earlier_judges(session.database, run)
    if run.kind not in (RunKind.RERUN, RunKind.REGRADE, RunKind.TRIAL):
        return ""
    changes = []
    for view in scoring.every(session.database):
        with view.read() as own_session:
            transitions = queue.transitions(own_session, [run.id])
        if view.scorer:  # A further scorer's first verdict is not a change.
            transitions = [row for row in transitions if row[0] != Status.PENDING]
        if moves := _moves(transitions, most):
            changes.append(f"By {view.scorer}: {moves}" if view.scorer else moves)
    text = ". ".join(changes) or "No verdict changed"
    if run.kind == RunKind.TRIAL:
        return f"{text}. A trial alters no score."
    sentences = [f"{text}."]
    if queue.kept_verdicts(session, run.id):
        sentences.append("What could not be graded keeps its earlier verdict.")
    overridden = where("overridden", "yes")
    if tallies.count(session, overridden) and (
        still_overridden := tallies.count(session, overridden & where("run", run.id))
    ):
        sentences.append(f"Overrides still decide {counted(still_overridden, 'sample')}.")
    return " ".join(sentences)
