"""Writing the merge's decisions to the database: adding, superseding and moving samples."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from sqlmodel import col, select

from graders.model.rules import NO_RULES
from graders.model.score import Entrant
from graders.model.status import Status
from store import bulk, replies, table_problems
from store.attempts import NO_TEST_RESULTS, OVERRIDABLE
from store.database import Session
from store.filter_keys import among
from store.merging.copying import copy_rows, last_id
from store.merging.files import FileSample
from store.merging.liveness import Decision
from store.sources import Changes, ImportedFile
from store.tables import SampleRow

_NO_VERDICT = {
    **dict.fromkeys(OVERRIDABLE, "''"),
    **{name: repr(value) for name, value in NO_TEST_RESULTS.items()},
    "overridden": "0",
    "status": f"'{Status.PENDING}'",
    "rules": str(NO_RULES),
    "attempt_id": "NULL",
}


class MergeTarget(NamedTuple):
    """The file of ours that receives the samples of one of their files."""

    source: ImportedFile
    groups: Mapping[str, str]
    """Our name for each of the file's groups that is named differently here."""


@dataclass
class StoredChanges:
    """What storing the samples has changed."""

    changed_sources: set[int] = field(default_factory=set)
    """Our files that have gained or lost a live sample."""
    superseded: set[int] = field(default_factory=set)
    revived: set[int] = field(default_factory=set)


class _Numbers:
    """Gives each sample that becomes live a number `n` that no other sample of the same model and problem
    has.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._taken: dict[tuple[str, ...], set[tuple[object, ...]]] = {}
        self._lowest: defaultdict[tuple[str, ...], count[int]] = defaultdict(count)

    def take(self, source: ImportedFile, group: str, language: str, key: str, wanted: int) -> int:
        owner = (source.benchmark, source.model, source.variant)
        if owner not in self._taken:
            self._taken[owner] = replies.identities(self._session, **source.owner)
        place, n = (*owner, group, language, key), wanted
        while (*place, n) in self._taken[owner]:
            n = next(self._lowest[place])
        self._taken[owner].add((*place, n))
        return n


def store(
    session: Session, decisions: list[Decision], destinations: Mapping[int, MergeTarget]
) -> StoredChanges:
    """Adds the samples that we lack, as pending, and fills `sample_map` with every sample that both sides now
    have.

    `destinations` is keyed by their id of each file that adds a sample or takes one over.
    """
    outcome, moving = _take_out(session, decisions)
    numbers, ids = _Numbers(session), count(last_id(session, "sample") + 1)
    session.driver.execute(
        """CREATE TEMP TABLE sample_map (
            theirs INTEGER PRIMARY KEY, ours INTEGER UNIQUE, is_new BOOLEAN, changed BOOLEAN DEFAULT 0,
            source_id INTEGER, "group" VARCHAR, n INTEGER, superseded BOOLEAN
        )"""
    )
    for decision in decisions:
        destination = destinations.get(decision.match.file.source.id)
        _put_back(session, decision, destination, moving, numbers)
        if destination:
            _list_new(session, decision, destination, numbers, ids)
            outcome.changed_sources.add(destination.source.id)
    _copy_new(session)
    _add_published(session)
    return outcome


def _take_out(session: Session, decisions: list[Decision]) -> tuple[StoredChanges, set[int]]:
    """Supersedes the samples that are no longer live.

    Also returns our ids of the samples that need a new position.
    """
    outcome, moving = StoredChanges(), set[int]()
    for decision in decisions:
        outcome.superseded |= decision.dropped
        for row in decision.match.file.rows:
            if row.id not in decision.match.known:
                continue
            holder, our_row = decision.match.known[row.id]
            is_live = row.id in decision.live
            if is_live == bool(our_row.superseded):
                (outcome.revived if is_live else outcome.superseded).add(our_row.id)
                outcome.changed_sources.add(holder.source.id)
            has_moved = decision.prevails and holder is decision.match.twin and _place(row) != _place(our_row)
            if is_live and (our_row.superseded or (has_moved and holder.is_on_disk)):
                moving.add(our_row.id)
    replies.supersede(session, outcome.superseded)
    # These are superseded only for a moment, to free their numbers, so they stay in the queue.
    bulk.update(session, SampleRow, [{"id": number, "superseded": True} for number in moving])
    return outcome, moving - outcome.superseded


def _place(row: FileSample) -> tuple[str, int]:
    return row.key, row.position


def _put_back(
    session: Session, decision: Decision, destination: MergeTarget | None, moving: set[int], numbers: _Numbers
) -> None:
    """Adds the samples that we already have to `sample_map`, and renumbers those that have moved or are live
    again.
    """
    pairs, places, owners = [], [], []
    for row in decision.match.file.rows:
        if row.id not in decision.match.known:
            continue
        holder, our_row = decision.match.known[row.id]
        pairs.append((row.id, our_row.id))
        if our_row.id in moving:
            n = numbers.take(holder.source, our_row.group, our_row.language, row.key, row.n)
            places.append(
                {"id": our_row.id, "key": row.key, "position": row.position, "n": n, "superseded": False}
            )
        if destination and row.id in decision.handed_over and destination.source.owner == holder.source.owner:
            owners.append(our_row.id)
    session.driver.executemany("INSERT INTO sample_map (theirs, ours, is_new) VALUES (?, ?, 0)", pairs)
    bulk.update(session, SampleRow, places)
    if destination:
        replies.hand_over(session, owners, destination.source)


def _list_new(
    session: Session, decision: Decision, destination: MergeTarget, numbers: _Numbers, ids: "count[int]"
) -> None:
    source, new = destination.source, []
    for row in sorted(decision.match.lacking):  # by id, which keeps the order of equal replies
        group, is_live = destination.groups.get(row.group, row.group), row.id in decision.live
        n = numbers.take(source, group, row.language, row.key, row.n) if is_live else row.n
        new.append((row.id, next(ids), source.id, group, n, not is_live))
    session.driver.executemany("INSERT INTO sample_map VALUES (?, ?, 1, 0, ?, ?, ?, ?)", new)


def _copy_new(session: Session) -> None:
    new = "JOIN sample_map map ON map.theirs = theirs.rowid WHERE map.is_new ORDER BY map.ours"
    problem = "(SELECT {} FROM problem_map WHERE problem_map.theirs = theirs.problem_id)"
    copy_rows(
        session,
        "sample",
        new,
        id="map.ours",
        problem_id=problem.format("ours"),
        dataset=f"coalesce({problem.format('dataset')}, '')",
        **{name: f'map."{name}"' for name in ("source_id", "group", "n", "superseded")},
        **{
            name: f"(SELECT {name} FROM main.source WHERE id = map.source_id)"
            for name in ("benchmark", "model", "variant")
        },
        **_NO_VERDICT,
    )
    copy_rows(session, "reply", new, sample_id="map.ours")


def _add_published(session: Session) -> None:
    rows = session.driver.execute(
        """SELECT theirs.published, map.ours FROM sample_map map
        JOIN other.sample theirs ON theirs.id = map.theirs WHERE NOT is_new AND published IS NOT NULL"""
    ).fetchall()
    session.driver.executemany(
        "UPDATE main.sample SET published = ? WHERE id = ? AND published IS NULL", rows
    )


def unpaired_benchmarks(session: Session) -> set[str]:
    """Finds the benchmarks in which a sample that has been added has no problem yet."""
    rows = session.driver.execute(
        """SELECT DISTINCT benchmark FROM sample_map map JOIN main.sample ON sample.id = map.ours
        WHERE is_new AND NOT sample.superseded AND problem_id IS NULL"""
    )
    return {name for (name,) in rows}


def counted(session: Session, outcome: StoredChanges) -> dict[Entrant, Changes]:
    """Counts, for each model, the live samples that were added, changed, kept and lost."""
    session.driver.execute("CREATE TEMP TABLE turned (id INTEGER PRIMARY KEY)")
    session.driver.executemany(
        "INSERT INTO turned VALUES (?)", ([number] for number in outcome.superseded | outcome.revived)
    )
    rows = session.driver.execute(
        """SELECT benchmark, variant, model, total(gained), total(kept AND changed),
            total(kept AND NOT changed), total(lost)
        FROM (
            SELECT benchmark, variant, model, changed,
                NOT sample.superseded AND (is_new OR sample.id IN turned) AS gained,
                NOT sample.superseded AND NOT is_new AND sample.id NOT IN turned AS kept,
                sample.superseded AND sample.id IN turned AS lost
            FROM main.sample LEFT JOIN sample_map map ON map.ours = sample.id
            WHERE sample.id IN (SELECT ours FROM sample_map UNION SELECT id FROM turned)
        ) WHERE gained OR kept OR lost GROUP BY 1, 2, 3"""
    )
    return {Entrant(*row[:3]): Changes(*map(int, row[3:])) for row in rows}


def abandoned_problems(session: Session, outcome: StoredChanges) -> set[int]:
    """Finds the problems that came only in tables of replies, and whose last sample has been superseded."""
    rows = select(SampleRow.problem_id).where(among(col(SampleRow.id), outcome.superseded)).distinct()
    return table_problems.unanswered(session, filter(None, session.exec(rows).all()))
