"""Storing replies as samples, and pairing them with problems. Callers hold one transaction per file."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any, NamedTuple, Protocol

from sqlalchemy import bindparam, exists, false, func, update
from sqlalchemy import select as select_columns
from sqlmodel import col, select
from sqlmodel.sql.expression import SelectOfScalar

from graders.model.finish import Finish
from graders.model.graded_by import GradedBy
from graders.model.problem import Problem
from graders.model.reply import Provenance, Reply
from graders.model.rules import NO_RULES
from graders.model.sample import Sample
from graders.model.status import Status
from store import bulk, encoding, imported_rows, queue
from store.attempts import NO_TEST_RESULTS, OVERRIDABLE
from store.bulk import undecoded
from store.database import Database, Session
from store.filter_keys import Condition, among, among_json
from store.filters import CELL
from store.sources import Changes, ImportedFile, SourceKind
from store.tables import ItemRow, ProblemRow, ReplyRow, SampleRow, SourceRow, TallyRow
from store.texts import TextWriter

IDENTITY = (*CELL, "key", "n")
"""The columns that identify a sample. No two live (not superseded) samples agree in all of them."""
_LIVE = col(SampleRow.superseded) == false()
_NO_VERDICT = dict.fromkeys(OVERRIDABLE, "") | {"status": Status.PENDING}
_NO_ATTEMPT = {**NO_TEST_RESULTS, "attempt_id": None, "rules": NO_RULES}
_BATCH_BYTES = 16 << 20
_PLACE = ("group", "fixed_language", "key", "has_id", "position")
COLUMNS = ("prompt", "text", "details", "suite", "provenance")
"""The columns that `reply_of` takes, in the order in which it expects them."""


@dataclass(frozen=True)
class Pairing:
    """The problem that a reply answers, if that is known, and the columns of the sample that depend on it."""

    problem_id: int | None
    language: str
    language_source: str
    dataset: str
    level: str
    graded_by: str
    needs_problem: bool
    """Whether the verdict depends on anything in the problem other than its language."""

    @property
    def columns(self) -> dict[str, Any]:
        stored = dict(vars(self), paired=self.problem_id is not None)
        del stored["needs_problem"]
        return stored


class FilePairer(Protocol):
    """Finds the problems of one file's replies.

    `pairing` may be slow, so it is skipped for replies that have not changed.
    """

    def problem(self, reply: Reply) -> Problem | None: ...

    def pairing(self, reply: Reply, problem: Problem | None) -> Pairing: ...


class SampleNumber(NamedTuple):
    """A sample's number among those of its id, and whether an earlier sample answers the same problem."""

    n: int
    is_extra: bool = False


class Stored(NamedTuple):
    """The fields of a stored sample that show whether a row of a re-imported file is the same sample, and
    what has changed.
    """

    id: int
    source_id: int
    group: str
    fixed_language: str
    key: str
    has_id: bool
    position: int
    n: int
    digest: str
    superseded: bool
    published: bool | None
    problem_id: int | None
    paired: bool
    language: str
    graded_by: str


def digest(reply: Reply) -> str:
    """Returns a hash that is equal for replies with the same content."""
    return encoding.reply_digest(encoding.reply_columns(reply, TextWriter()))


def reply_of(sample: Sample, row: Sequence[Any], database: Database) -> Reply:
    prompt, text, details, suite, provenance = row
    return Reply(
        group=sample.group,
        fixed_language=sample.fixed_language,
        key=sample.key,
        has_id=bool(sample.has_id),
        n=sample.n,
        position=sample.position,
        prompt=prompt,
        text=text,
        suite=database.suite(suite) if suite else None,
        provenance=Provenance.model_validate_json(provenance) if provenance else None,
        details={} if details == "{}" else json.loads(details),
        published=sample.published,
        needs_tests=not suite and sample.graded_by == GradedBy.TESTS,
    )


def live(session: Session, source: ImportedFile) -> Iterator[list[tuple[Stored, Reply]]]:
    """Yields a file's live samples with their replies, in batches between which they may be changed."""
    rows = {row.id: row for row in stored(session, source.id) if not row.superseded}
    for ids in _chunks(rows):
        yield [(rows[number], reply) for number, reply in _read(session, col(SampleRow.id).in_(ids))]


def _read(session: Session, condition: Condition) -> Iterator[tuple[int, Reply]]:
    columns = [*undecoded(SampleRow, Sample._fields), *undecoded(ReplyRow, COLUMNS)]
    rows = select_columns(*columns).select_from(SampleRow).join(ReplyRow).where(condition)
    for row in session.connection().execute(rows):
        sample = Sample._make(row[: len(Sample._fields)])
        yield sample.id, reply_of(sample, row[len(Sample._fields) :], session.database)


def stored(session: Session, source_id: int) -> list[Stored]:
    """Lists a file's samples: the live ones in the file's order, and then the superseded, newest first."""
    rows = select_columns(*undecoded(SampleRow, Stored._fields)).filter_by(source_id=source_id)
    session.flush()
    once: dict[str, str] = {}  # most texts repeat, and a copy for each row would double the memory
    samples = [
        Stored._make(once.setdefault(value, value) if type(value) is str else value for value in row)
        for row in session.connection().execute(rows)
    ]
    return sorted(samples, key=lambda row: (1, -row.id) if row.superseded else (0, row.position, row.n))


def save(
    session: Session,
    source: ImportedFile,
    records: Iterable[Reply],
    pairer: FilePairer,
    repeats: Mapping[int, int] | None = None,
) -> Changes:
    """Updates a file's samples to match the replies that it now has. No other file's sample is removed or
    replaced.

    A reply that the file had before stays the same sample, even if it has moved. A sample whose reply has
    left the file is superseded. `repeats` maps the position of each reply that only repeats another file's
    sample to that sample's id. `records` is iterated twice.
    """
    existing, repeats = stored(session, source.id), repeats or {}
    matches = _matches(records, existing)
    gone = {row.id: row for row in existing if not row.superseded}
    for row in matches.values():
        gone.pop(row.id, None)
    supersede(session, gone)
    vacant = {(row.group, row.fixed_language, row.key, row.n) for row in gone.values()}
    cells = {(row.group, row.fixed_language) for row in gone.values()}
    new = changed = total = 0
    for batch in _batches(records):
        total += len(batch)
        kept = [(matches[place], record) for place, record in batch if place in matches]
        unmatched = [(place, record) for place, record in batch if place not in matches]
        fresh = [record for place, record in unmatched if place not in repeats]
        cells |= _update(session, source, kept, pairer)
        imported_rows.save(session, "sample", [(row.id, record.row) for row, record in kept])
        _publish(session, [(repeats[place], record) for place, record in unmatched if place in repeats])
        add(session, source, fresh, [pairer.pairing(record, pairer.problem(record)) for record in fresh])
        arrived = [*fresh, *(record for row, record in kept if row.superseded)]
        replacing = sum(record.identity in vacant for record in arrived)
        new, changed = new + len(arrived) - replacing, changed + replacing
    for group, language in cells:
        mark_extra(session, **source.owner, group=group, fixed_language=language)
    return Changes(new, changed, total - new - changed, len(gone) - changed)


def _matches(records: Iterable[Reply], existing: Sequence[Stored]) -> dict[int, Stored]:
    """Maps the position of each record to the stored sample that it is.

    A sample of the same group and language is preferred.
    """
    waiting: defaultdict[tuple[str, str], list[Stored]] = defaultdict(list)
    for row in reversed(existing):
        waiting[row.digest, row.key if row.has_id else ""].append(row)
    matched: dict[int, Stored] = {}
    strays = []
    for place, record in enumerate(records) if existing else ():
        content = digest(record)
        rows = waiting.get((content, record.key if record.has_id else ""), [])
        cell = record.group, record.fixed_language
        in_cell = (n for n in reversed(range(len(rows))) if (rows[n].group, rows[n].fixed_language) == cell)
        if (index := next(in_cell, None)) is not None:
            matched[place] = rows.pop(index)
        else:
            strays.append((place, content, record.key, record.has_id))
    for place, content, key, has_id in strays:
        # An earlier release did not record whether an id was only the row's number.
        if (rows := waiting.get((content, key if has_id else "")) or waiting.get((content, key), [])) or (
            (rows := waiting.get((content, ""), [])) and rows[-1].key == key
        ):
            matched[place] = rows.pop()
    return matched


def _batches(records: Iterable[Reply]) -> Iterator[list[tuple[int, Reply]]]:
    batch, size = [], 0
    for place, record in enumerate(records):
        batch.append((place, record))
        if (size := size + record.size) > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def pair_again(
    session: Session,
    source: ImportedFile,
    batches: Iterable[Sequence[tuple[Stored, Reply]]],
    pairer: FilePairer,
    changed_problems: Collection[int] = (),
) -> None:
    """Pairs the samples that `live` has yielded anew. Their replies may have been put in other groups."""
    cells = {cell for batch in batches for cell in _update(session, source, batch, pairer, changed_problems)}
    for group, language in cells:
        mark_extra(session, **source.owner, group=group, fixed_language=language)


def _update(
    session: Session,
    source: ImportedFile,
    kept: Sequence[tuple[Stored, Reply]],
    pairer: FilePairer,
    changed_problems: Collection[int] = (),
) -> set[tuple[str, str]]:
    """Makes samples live, and updates their positions and problems from their replies.

    A verdict is cleared only if it no longer applies. Returns the pairs of a group and a language that
    changed.
    """
    moved, shifted, pairings, stale, cells = [], [], [], [], set[tuple[str, str]]()
    for row, record in kept:
        cell = record.group, record.fixed_language
        is_moved = row.superseded or (row.group, row.fixed_language, row.key) != (*cell, record.key)
        if is_moved:
            moved.append((row, record))
        elif (row.position, row.has_id) != (record.position, record.has_id):
            shifted.append({"id": row.id, "position": record.position, "has_id": record.has_id})
        problem = pairer.problem(record)
        has_other_problem = (problem.id if problem else None) != row.problem_id or row.paired != bool(problem)
        if is_moved or has_other_problem or row.problem_id in changed_problems:
            pairing = pairer.pairing(record, problem)
            pairings.append(pairing.columns | {"id": row.id})
            cells |= {cell, (row.group, row.fixed_language)}
            is_graded_otherwise = (pairing.language, pairing.graded_by) != (row.language, row.graded_by)
            if is_graded_otherwise or (has_other_problem and pairing.needs_problem):
                stale.append(row.id)
    bulk.update(session, SampleRow, [{"id": row.id, "n": -row.id} for row, _ in moved])  # frees their numbers
    numbers = _free_numbers(session, source, [record for _, record in moved])
    places = [
        {name: getattr(record, name) for name in _PLACE} | {"id": row.id, "n": n, "superseded": False}
        for (row, record), n in zip(moved, numbers, strict=True)
    ]
    for rows in (places, shifted, pairings):
        bulk.update(session, SampleRow, rows)
    _publish(session, [(row.id, record) for row, record in kept if row.published != record.published])
    make_pending(session, stale)
    return cells


def _publish(session: Session, samples: Iterable[tuple[int, Reply]]) -> None:
    """Gives samples the published verdicts of these replies, where they have any."""
    rows = [{"id": number, "published": r.published} for number, r in samples if r.published is not None]
    bulk.update(session, SampleRow, rows)


def _free_numbers(session: Session, source: ImportedFile, records: Sequence[Reply]) -> list[int]:
    """Returns each reply's `n`: its own or, if another sample of its id has that, the lowest free one."""
    taken: defaultdict[tuple[str, str, str], set[int]] = defaultdict(set)
    keys: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for record in records:
        keys[record.group, record.fixed_language].add(record.key)
    for (group, language), group_keys in keys.items():
        rows = select(SampleRow.key, SampleRow.n).filter_by(
            **source.owner, group=group, fixed_language=language
        )
        for key, n in session.connection().execute(rows.where(_LIVE, among(col(SampleRow.key), group_keys))):
            taken[group, language, key].add(n)
    numbers, lowest = [], defaultdict[tuple[str, str, str], int](int)
    for record in records:
        place, n = (record.group, record.fixed_language, record.key), record.n
        while n in taken[place]:
            n = lowest[place]
            lowest[place] += 1
        taken[place].add(n)
        numbers.append(n)
    return numbers


def add(
    session: Session, source: ImportedFile, records: Sequence[Reply], pairings: Sequence[Pairing]
) -> list[int]:
    """Stores replies as new samples, each with its pairing, and returns their ids."""
    if not records:
        return []
    turns = [SampleNumber(n) for n in _free_numbers(session, source, records)]
    ids = insert(session, source, records, pairings, turns)
    problems = json.dumps(list({pairing.problem_id for pairing in pairings} - {None}))
    parameters = {
        **source.owner,
        "problems": problems,
        "keys": json.dumps([record.key for record in records]),
    }
    for group, language in {(record.group, record.fixed_language) for record in records}:
        cell = {"group": group, "fixed_language": language}
        _flip_extra(session, session.connection().scalars(_wrongly_marked_rivals(), parameters | cell).all())
    return ids


@cache
def _wrongly_marked_rivals() -> SelectOfScalar[int]:
    """Builds `_wrongly_marked` for the rivals of new samples, once, since it costs more than running it."""
    in_cell: dict[str, Any] = {
        name: bindparam(name) for name in ("benchmark", "model", "variant", "group", "fixed_language")
    }
    # Each half of the union has an index. With OR, SQLite would read all of the model's samples.
    answering = select(SampleRow.id).filter_by(model=in_cell["model"])
    answering = answering.where(among_json(col(SampleRow.problem_id), bindparam("problems")))
    unpaired = select(SampleRow.id).filter_by(**in_cell).where(_LIVE, ~col(SampleRow.paired))
    unpaired = unpaired.where(among_json(col(SampleRow.key), bindparam("keys")))
    return _wrongly_marked(col(SampleRow.id).in_(answering.union_all(unpaired)))


def insert(
    session: Session,
    source: ImportedFile,
    records: Sequence[Reply],
    pairings: Sequence[Pairing],
    turns: Sequence[SampleNumber],
) -> list[int]:
    """Stores replies as new samples, like `add`, for a caller that already knows each one's number."""
    flags = dict.fromkeys(("superseded", "overridden"), False)
    shared = {**source.owner, **_NO_VERDICT, **_NO_ATTEMPT, **flags, "source_id": source.id}
    first = (session.exec(select(func.max(SampleRow.id))).one() or 0) + 1
    numbered = zip(records, pairings, turns, strict=True)
    samples: list[dict[str, Any]] = []
    replies = []
    with session.writing_texts() as texts:
        for number, (record, pairing, turn) in enumerate(numbered, first):
            columns = encoding.reply_columns(record, texts)
            own = {name: getattr(record, name) for name in (*_PLACE, "published")}
            own["cut_off"] = record.finish is Finish.CUT_OFF
            own["asked_with"] = record.provenance.asked_with if record.provenance else ""
            samples.append(
                own
                | turn._asdict()
                | {"id": number, "digest": encoding.reply_digest(columns)}
                | pairing.columns
            )
            replies.append(columns | {"sample_id": number})
    bulk.insert(session, SampleRow, samples, **shared)
    bulk.insert(session, ReplyRow, replies)
    imported_rows.save(session, "sample", enumerate((record.row for record in records), first))
    return [sample["id"] for sample in samples]


def identities(session: Session, **scope: object) -> set[tuple[object, ...]]:
    """Returns the IDENTITY columns of the live samples that have the column values in `scope`."""
    columns = (getattr(SampleRow, name) for name in IDENTITY)
    return set(
        map(tuple, session.connection().execute(select_columns(*columns).filter_by(**scope).where(_LIVE)))
    )


def id_of(session: Session, **identity: object) -> int | None:
    """Finds the live sample that has these IDENTITY columns."""
    return session.exec(select(SampleRow.id).filter_by(**identity).where(_LIVE)).first()


def by_problem(session: Session, benchmark: str, model: str, variant: str) -> dict[int | None, int]:
    """Counts a model's live samples of each problem."""
    rows = select(SampleRow.problem_id, func.count()).filter_by(
        benchmark=benchmark, model=model, variant=variant
    )
    return dict(session.exec(rows.where(_LIVE).group_by(col(SampleRow.problem_id))).all())


def sources_with(
    session: Session, source: ImportedFile, cell: tuple[str, str], keys: Collection[str]
) -> set[int]:
    """Finds the model's other files that have a live sample of one of these ids, in a group and language."""
    rows = select(SampleRow.source_id).filter_by(**source.owner, group=cell[0], fixed_language=cell[1])
    return set(session.exec(rows.where(_LIVE, among(col(SampleRow.key), keys)).distinct())) - {source.id}


def _distinct(session: Session, source: ImportedFile, *names: str, condition: Condition) -> Sequence[Any]:
    rows = select_columns(*undecoded(SampleRow, names)).filter_by(source_id=source.id).where(condition)
    return session.connection().execute(rows.distinct()).all()


def datasets(session: Session, source: ImportedFile) -> dict[tuple[str, str], str]:
    """Returns the dataset that most of a file's samples answer, for each group and language."""
    place = undecoded(SampleRow, ("group", "fixed_language", "dataset"))
    rows = select_columns(*place).filter_by(source_id=source.id, paired=True).where(_LIVE)
    result = session.connection().execute(rows.group_by(*place).order_by(func.count()))
    return {(group, language): dataset for group, language, dataset in result}


def datasets_answered(session: Session, source: ImportedFile) -> list[str]:
    """Lists the datasets whose tests grade a table's replies, which have no tests of their own."""
    untested = exists().where(col(ReplyRow.sample_id) == SampleRow.id, col(ReplyRow.suite).is_(None))
    is_joined = _LIVE & (col(SampleRow.graded_by) == GradedBy.TESTS) & untested
    return [name for (name,) in _distinct(session, source, "dataset", condition=is_joined)]


def problem_ids(session: Session, source: ImportedFile) -> set[int]:
    return {number for (number,) in _distinct(session, source, "problem_id", condition=_LIVE) if number}


def own_group(session: Session, source: ImportedFile) -> str:
    """Returns the group that a table's samples had before they were paired with a dataset."""
    declared = select(ProblemRow.id).join(SourceRow).where(SourceRow.kind == SourceKind.PROBLEMS)
    is_joined = exists(
        declared.where(ProblemRow.id == SampleRow.problem_id, ProblemRow.group == SampleRow.group)
    )
    rows = select(SampleRow.group).filter_by(source_id=source.id).where(~is_joined)
    return session.exec(rows.order_by(col(SampleRow.superseded)).limit(1)).first() or ""


def groups(session: Session, source: ImportedFile) -> Sequence[str]:
    """Lists the groups in which a file's model has samples."""
    return session.exec(select(TallyRow.group).filter_by(**source.owner).distinct()).all()


def has_published(session: Session, source: ImportedFile) -> bool:
    return bool(_distinct(session, source, "published", condition=col(SampleRow.published).is_not(None)))


def hand_over(session: Session, sample_ids: Iterable[int], source: ImportedFile) -> None:
    """Moves samples to another imported file."""
    bulk.update(session, SampleRow, [{"id": number, "source_id": source.id} for number in sample_ids])


def outdate(session: Session, problem_ids: Collection[int], is_affected: Callable[[Reply], bool]) -> None:
    """Clears the verdicts on problems that have changed, including those of superseded samples."""
    answering = _read(session, among(col(SampleRow.problem_id), problem_ids)) if problem_ids else ()
    make_pending(session, [number for number, reply in answering if is_affected(reply)])


def mark_extra(session: Session, *conditions: Condition, **scope: str) -> None:
    """Sets `is_extra` on all but the first of the samples in a cell that answer the same problem."""
    _flip_extra(session, session.exec(_wrongly_marked(*conditions, **scope)).all())


def _wrongly_marked(*conditions: Condition, **scope: str) -> SelectOfScalar[int]:
    problem = func.coalesce(SampleRow.problem_id, "id " + col(SampleRow.key))
    cell = [getattr(SampleRow, name) for name in CELL if name not in scope]
    order = [col(SampleRow.n), col(SampleRow.position), col(SampleRow.id)]
    rank = func.row_number().over(partition_by=[*cell, problem], order_by=order)
    is_wrong = (col(SampleRow.is_extra) != (rank > 1)).label("is_wrong")
    ranked = select(SampleRow.id, is_wrong).filter_by(**scope).where(_LIVE, *conditions).subquery()
    return select(ranked.c.id).where(ranked.c.is_wrong)


def _flip_extra(session: Session, sample_ids: Iterable[int]) -> None:
    for ids in _chunks(sample_ids):
        session.connection().execute(
            update(SampleRow).where(col(SampleRow.id).in_(ids)).values(is_extra=~col(SampleRow.is_extra))
        )


def count(session: Session, source: ImportedFile) -> int:
    return session.exec(select(func.count()).where(SampleRow.source_id == source.id, _LIVE)).one()


def unpaired(session: Session, source: ImportedFile) -> int:
    lone = select(func.count()).where(
        SampleRow.source_id == source.id, col(SampleRow.problem_id).is_(None), _LIVE
    )
    return session.exec(lone).one()


def unknown_ids(session: Session, source: ImportedFile) -> Sequence[tuple[str, int]]:
    """Returns the id and position of each unpaired sample whose group does have problems."""
    has_problems = exists().where(
        col(ProblemRow.benchmark) == SampleRow.benchmark,
        col(ProblemRow.group) == SampleRow.group,
        col(ProblemRow.language) == SampleRow.fixed_language,
    )
    rows = select(SampleRow.key, SampleRow.position).filter_by(source_id=source.id, paired=False)
    return session.exec(rows.where(_LIVE, has_problems).order_by(col(SampleRow.position))).all()


def supersede(session: Session, samples: Iterable[int]) -> None:
    """Marks samples as replaced. They keep their history, but leave the queue and every selection."""
    for ids in _chunks(samples):
        queue.withdraw(session, col(ItemRow.sample_id).in_(ids))
        session.connection().execute(
            update(SampleRow).where(col(SampleRow.id).in_(ids)).values(superseded=True)
        )


def make_pending(session: Session, samples: Iterable[int]) -> None:
    """Clears the grader's verdicts on samples, and ends any lease under which one is being graded.

    Overrides stay.
    """
    for ids in _chunks(samples):
        chosen = update(SampleRow).where(col(SampleRow.id).in_(ids))
        session.exec(chosen.values(_NO_ATTEMPT))
        session.exec(chosen.where(~col(SampleRow.overridden)).values(_NO_VERDICT))
        queue.release(session, col(ItemRow.sample_id).in_(ids))


def _chunks(ids: Iterable[int]) -> Iterable[list[int]]:
    remaining = iter(ids)
    return iter(lambda: list(islice(remaining, bulk.MOST_PARAMETERS)), [])
