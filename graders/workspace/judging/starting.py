"""Starts and resumes a judge's run, for both the app and the commands."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graders.benchmarks import registry
from graders.benchmarks.scoring import scorers_of
from graders.llm.settings import Generation
from graders.model.errors import UserError
from graders.model.sample import MAIN_SCORER
from graders.model.text import counted
from graders.scorers.scorer import require_name
from graders.workspace import scoring
from graders.workspace.generating.starting import Started, require_url
from graders.workspace.generating.wanted_replies import MAX_REQUESTS, require_model
from graders.workspace.judging.judge import ModelJudge
from graders.workspace.running import control, process_locks
from store import cases, generating, judging, runs, scorers
from store.database import Database, Session
from store.filters import Filter
from store.judging import Item
from store.run import UNFINISHED, Run, RunKind, RunState

_BATCH = 200


class _Plan(NamedTuple):
    judge: ModelJudge
    items: list[Item]
    """The verdicts that this judge has not given yet."""
    given: int
    """How many it has given already."""


def candidates(database: Database, selection: Filter, scorer: str, *, has_rubric: bool) -> list[Item]:
    """Lists the selected verdicts that may be the judge's, without reading a reply.

    The filter reads the verdicts of the scorer that is named. With a rubric, it reads the main ones.
    """
    if has_rubric:
        with database.main.read() as session:
            _require_free(session, scorer)
            return judging.by_rubric(session, selection, scorer)
    if scorer == MAIN_SCORER:
        raise UserError("No judge gives a sample's main verdict. Name another scorer, or none.")
    with scoring.through(database, scorer).read() as session:
        return judging.left_open(session, selection, scorer)


def _plan(database: Database, selection: Filter, settings: Generation, rubric: str) -> _Plan:
    """Finds the verdicts to ask for. Without a rubric, a scorer that was made from one uses its last."""
    with database.write() as session:
        scoring.enrol(session)
    every = candidates(database, selection, settings.scorer, has_rubric=bool(rubric))
    if len(every) > MAX_REQUESTS:
        raise UserError(f"That is more than {MAX_REQUESTS:,} verdicts. Select fewer samples.")
    with database.read() as session:
        judge = ModelJudge(settings, rubric or _last_rubric(session, settings.scorer))
        keyed = list(_with_keys(session, judge, every))
    items = [item for item, is_given in keyed if not is_given]
    return _Plan(judge, items, len(keyed) - len(items))


def start(database: Database, selection: Filter, settings: Generation, rubric: str = "") -> Started:
    """Starts a judge's run. An unfinished one for the same verdicts is resumed, under these settings."""
    require_url(settings.base_url)
    require_model(settings)
    database = database.main
    planned = _plan(database, selection, settings, rubric)
    with database.write() as session:
        identity = planned.judge.identity
        alike = [
            run for run in _runs(session, UNFINISHED) if ModelJudge.of(run.settings).identity == identity
        ]
        run = next(
            (candidate for candidate in alike if _has_aim(candidate, selection, settings.scorer)), None
        )
        if run and _is_under_way(database, run):
            return Started([run], settings.stored_name, [])
        items, notes = _not_queued(session, run, planned.items), []
        for rival in (candidate for candidate in alike if _is_under_way(database, candidate)):
            before, items = len(items), _not_queued(session, rival, items)
            if shared := before - len(items):
                notes.append(f"Run {rival.id} is asking for {counted(shared, 'verdict')} of these.")
        if not (run or items):
            return Started([], settings.stored_name, notes or [_nothing_to_do(planned)])
        run_id = (
            run.id if run else runs.create(session, RunKind.JUDGE, str(selection), {}, state=RunState.PAUSED)
        )
        run = _queue(session, runs.get(session, run_id), planned.judge, items)
    control.set_state(database, [run.id], RunState.ACTIVE)
    return Started([run], settings.stored_name, notes)


def scorers_in(judging_runs: Iterable[Run]) -> list[str]:
    """Lists the scorers whose verdicts these runs ask for."""
    return sorted({name for run in judging_runs for name in run.settings.get("scorers", ())})


def _queue(session: Session, run: Run, judge: ModelJudge, items: list[Item]) -> Run:
    """Adds items to a run. They include those that have failed in it, which no longer count as done."""
    names = sorted({*scorers_in([run]), *(item.scorer for item in items)})
    runs.increase(session, run.id, total=-run.ungraded, done=-run.ungraded)
    runs.change(session, run.id, settings=judge.stored() | {"scorers": names}, ungraded=0, cut_off=0)
    scorers.leave_to_judge(session, judging.still_there(session, items))
    generating.add_requests(session, run.id, [item._asdict() for item in items])
    runs.finish_if_done(session, run.id)
    return runs.get(session, run.id)


def _nothing_to_do(planned: _Plan) -> str:
    if planned.given:
        name, given = planned.judge.settings.stored_name, counted(planned.given, "verdict")
        return f"Nothing is left to ask: {name} has already given {given} here."
    if planned.judge.rubric:
        return "No sample matches."
    return "No verdict here waits for a judge. For a question of your own, give a rubric and a scorer."


def _with_keys(session: Session, judge: ModelJudge, items: list[Item]) -> Iterator[tuple[Item, bool]]:
    """Yields the items that are the judge's, each with whether it has given that very verdict."""
    for first in range(0, len(items), _BATCH):
        batch = items[first : first + _BATCH]
        ids = {item.sample_id for item in batch}
        by_id, keys = cases.by_id(session, ids), judging.keys(session, ids)
        for item in batch:
            if (case := by_id.get(item.sample_id)) and (wanted := judge.wanted(case, item.scorer)):
                yield item, keys.get((item.sample_id, item.scorer)) == wanted.key


def _require_free(session: Session, name: str) -> None:
    if not name:
        raise UserError("A rubric needs a name for its scorer, such as `readable`.")
    require_name(name)
    built_in = {scorer_name for benchmark in registry.every() for scorer_name in scorers_of(benchmark, None)}
    if name in built_in or name in scoring.versions(session) or judging.has_rules(session, name):
        raise UserError(f"A benchmark or a plug-in has a scorer '{name}'. Give the rubric another name.")


def _last_rubric(session: Session, name: str) -> str:
    if not name or name in scoring.versions(session):
        return ""
    # A merge brings runs too, so the highest number need not be the newest.
    for run in sorted(_runs(session, tuple(RunState)), key=lambda run: run.created_at, reverse=True):
        judge = ModelJudge.of(run.settings)
        if judge.rubric and judge.settings.scorer == name:
            return judge.rubric
    raise UserError(f"This database does not have the rubric of '{name}'. Give its file again.")


def _runs(session: Session, states: tuple[RunState, ...]) -> list[Run]:
    return [run for run in runs.listed(session, states) if run.kind == RunKind.JUDGE]


def _has_aim(run: Run, selection: Filter, scorer: str) -> bool:
    return (run.selection, run.settings["scorer"]) == (str(selection), scorer)


def _is_under_way(database: Database, run: Run) -> bool:
    return run.state == RunState.ACTIVE and process_locks.is_generating(database, run.id)


def _not_queued(session: Session, run: Run | None, items: list[Item]) -> list[Item]:
    requests = generating.requests(session, run.id, 0, run.total) if run else ()
    queued = {Item(**fields) for _, fields in requests}
    return [item for item in items if item not in queued]
