"""Finds or creates the problem of each row of a table.

Rows have the same problem if they have the same id and tests, or the same id and prompt and no tests. Without
an id, the prompt and the tests must both be the same. A row's place never counts.
"""

import io
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from pathlib import PurePosixPath

from graders.benchmarks.registry import TABLES
from graders.files import checkpoints
from graders.files.locations import Location, stem_of
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.workspace.joining import Joining, is_same_language
from graders.workspace.pairing import paired
from store import encoding, problems, replies, sources
from store import table_problems as stored
from store.database import Session
from store.replies import Pairing
from store.sources import Changes, ImportedFile, SourceKind
from store.table_problems import Known
from store.texts import TextWriter

_KEY_LENGTH = 12
_LOOKED_AT = 200
"""How many of a file's rows are looked at to tell whether a model has answered its problems before."""


class TablePairer:
    """Finds the problem of each of a file's rows, and stores those that are new."""

    def __init__(self, session: Session, source: ImportedFile, joining: Joining | None = None) -> None:
        self._session, self._source, self._joining = session, source, joining
        self._size = cache(partial(stored.size, session))
        self._dataset_name = cache(partial(stored.dataset_name, session, source))

    def problem(self, reply: Reply) -> Problem | None:
        if self._joining and (joined := self._joining.problem(reply)):
            return joined
        if reply.needs_tests:
            return None
        suite, digest = _content(reply, self._source)
        known = _find(self._session, reply, suite, digest, self._size) or self._add(reply, suite, digest)
        may_set = known.source_id == self._source.id or not (known.reference and reply.reference)
        if may_set and not known.is_declared and reply.reference not in (None, known.reference):
            stored.set_reference(self._session, known.id, reply.reference or "")
        return Problem(
            id=known.id, dataset=known.dataset, group=known.group, key=known.key, prompt=reply.prompt
        )

    def pairing(self, reply: Reply, problem: Problem | None) -> Pairing:
        return paired(TABLES, problem, reply)

    def _add(self, reply: Reply, suite: str | None, digest: str) -> Known:
        return stored.add(
            self._session,
            self._source,
            dataset=self._dataset_name(reply.group),
            group=reply.group,
            language=reply.fixed_language,
            key=reply.key if reply.has_id else digest[:_KEY_LENGTH],
            prompt=reply.prompt,
            reference=reply.reference or "",
            suite=suite,
            digest=digest,
        )


def _content(reply: Reply, source: ImportedFile | None = None) -> tuple[str | None, str]:
    """Returns the digest of a row's tests, and that of its problem.

    A row's number identifies a problem only within its file. An id with neither prompt nor tests identifies
    one only within its group, or among the tables whose group is only their model's name.
    """
    suite = encoding.suite_digest(reply.suite, TextWriter())
    if reply.prompt or suite or source is None:
        return suite, encoding.problem_digest(reply.prompt, suite)
    group = "" if reply.group == source.plain_name else reply.group
    return None, encoding.problem_digest(f"\0{group}" if reply.has_id else f"\0{source.id} {reply.key}", None)


def _find(
    session: Session,
    reply: Reply,
    suite: str | None,
    digest: str,
    size: Callable[[int], int] = lambda source_id: 0,
) -> Known | None:
    def fitting(known_problems: Iterable[Known]) -> list[Known]:
        language = reply.fixed_language
        in_language = [
            known
            for known in known_problems
            if known.language == language
            or (known.is_declared and is_same_language(known.language, language))
        ]
        return [known for known in in_language if known.is_declared] or in_language

    without_id = digest[:_KEY_LENGTH]
    if reply.has_id:
        candidates = fitting(stored.with_id(session, TABLES.name, reply.key, suite, digest))
        if not candidates and reply.prompt:
            candidates = fitting(stored.with_id(session, TABLES.name, without_id, suite, digest))
    else:
        twins = stored.with_content(session, TABLES.name, digest)
        candidates = fitting(twins)
        if len({known.key for known in candidates}) > 1:  # problems that differ only in their ids
            candidates = fitting(twin for twin in twins if twin.key == without_id)
    if (
        len(candidates) > 1
    ):  # several datasets have it: take the one that the file is named for, or the largest
        candidates.sort(key=lambda known: (known.group not in reply.group.split("/"), -size(known.source_id)))
    return candidates[0] if candidates else None


def save(
    session: Session,
    source: ImportedFile,
    records: Iterable[Reply],
    joining: Joining,
    repeats: dict[int, int],
) -> Changes:
    """Stores a table's replies with their problems. The arguments are those of `replies.save`."""
    before = replies.problem_ids(session, source)
    changes = replies.save(session, source, records, TablePairer(session, source, joining), repeats)
    _settle(session, source, before)
    return changes


def _settle(session: Session, source: ImportedFile, before: Collection[int]) -> None:
    problems.remove(session, stored.unanswered(session, before))
    stored.take_over_parts(session, source)


def identified(records: Iterable[Problem]) -> list[Problem]:
    """Gives a dataset's problems without an id one from their content. Those that repeat are left out."""
    with_ids, seen = [], set[tuple[str, str]]()
    for problem in records:
        if not problem.key:
            digest = encoding.problem_digest(
                problem.prompt, encoding.suite_digest(problem.suite, TextWriter())
            )
            problem = replace(problem, key=digest[:_KEY_LENGTH])
            if (problem.language, problem.key) in seen:
                continue
            seen.add((problem.language, problem.key))
        with_ids.append(problem)
    return with_ids


def declared_twins(session: Session, problem: Problem) -> list[Known]:
    """Finds problems identical to this one in the tables without replies."""
    suite = encoding.suite_digest(problem.suite, TextWriter())
    digest = encoding.problem_digest(problem.prompt, suite)
    namesakes = stored.with_id(session, TABLES.name, problem.key, suite, digest)
    return [
        known
        for known in namesakes
        if known.is_declared and (known.digest, known.language) == (digest, problem.language)
    ]


def file_names(path: str) -> list[str]:
    """Returns the parts of a file's path that may name the dataset that it answers."""
    return checkpoints.group_of(Location(PurePosixPath(path), io.BytesIO)).split("/")


def group_answering(session: Session, model: str, variant: str, records: Iterable[Reply]) -> str:
    """Returns the group in which a model has samples of most of these rows' problems already, if any."""
    asked = {}
    for reply in islice((record for record in records if record.prompt or record.suite), _LOOKED_AT):
        suite, digest = _content(reply)
        asked[reply.key if reply.has_id else "", digest] = _find(session, reply, suite, digest)
    answered = {known for known in asked.values() if known}
    counts = stored.groups_answering(session, (TABLES.name, model, variant), answered) if answered else {}
    return next((group for group, count in counts.items() if 2 * count > len(asked)), "")


def with_own_tests(session: Session, problem: Problem, reply: Reply) -> Reply:
    """Gives a generated reply the tests of its problem, unless a dataset holds those."""
    if problem.benchmark != TABLES.name or problems.is_declared(session, problem.id):
        return reply
    return replace(reply, suite=reply.suite or problem.suite, has_id=reply.key == problem.key)


def dataset_arrived(
    session: Session, dataset: ImportedFile, changed: set[int], new: Collection[str]
) -> list[str]:
    """Pairs the replies that a new or changed dataset concerns. Returns what the user should know."""
    replies.outdate(session, changed, TABLES.needs_problem)
    astray = stored.sources_astray(session, dataset)
    for source in filter(None, (sources.get(session, number) for number in astray)):
        sources.reassign(session, source, benchmark=TABLES.name)
    return pair_again(session, stored.sources_concerned(session, dataset), new=new, astray=astray)


def delete(session: Session, source: ImportedFile) -> None:
    """Deletes a table with its problems.

    Other tables that used them create anew those that their rows hold.
    """
    dependent_sources, answered = stored.sources_using(session, source), replies.problem_ids(session, source)
    problems.save(session, source, [])
    sources.remove(session, source)
    problems.remove(session, stored.unanswered(session, answered))
    pair_again(session, dependent_sources)


def pair_again(
    session: Session, source_ids: Sequence[int], *, new: Collection[str] = (), astray: Collection[int] = ()
) -> list[str]:
    """Pairs the stored rows of tables anew, and returns what the user should know.

    A file stays with the datasets that it answers, other than those in `new`, which have only just come.
    The files in `astray` have been read as another benchmark's, whose language does not hold here.
    """
    notes, datasets = [], problems.declared(session, TABLES.name) if source_ids else []
    for source in filter(None, (sources.get(session, number) for number in source_ids)):
        if source.kind != SourceKind.REPLIES:
            continue
        before = set(replies.datasets_answered(session, source))
        joining = _pair_source(session, source, datasets, new, is_astray=source.id in astray)
        notes += _notes(source.path, joining, before, new)
    return notes


def _notes(path: str, joining: Joining, before: Collection[str], new: Collection[str]) -> list[str]:
    """Says what the new datasets mean for a file that had answered those in `before`."""
    if joining.question:
        return [f"import {path} again: {joining.question}"]
    if gained := sorted((joining.joined.keys() & set(new)) - set(before)):
        return [f"{path} has its ids, and now answers {', '.join(gained)}"]
    if joining.others & set(new):
        return [f"{path} has its ids too, and stays with {', '.join(joining.joined)}. --dataset moves it"]
    return []


def _pair_source(
    session: Session,
    source: ImportedFile,
    datasets: Sequence[Problem],
    new: Collection[str],
    *,
    is_astray: bool,
) -> Joining:
    def as_read(reply: Reply) -> Reply:
        if is_astray or (reply.needs_tests and reply.group in new):
            reply = replace(reply, group=stem_of(PurePosixPath(source.path)))
        return replace(reply, fixed_language="") if is_astray else reply

    def placed(problem_id: int | None, reply: Reply) -> Reply:
        problem = joining.problem(reply)
        is_settled = problem is not None and problem.id == problem_id and problem.dataset not in new
        return joining.placed(reply, keeps_group=is_settled)

    before = replies.problem_ids(session, source)
    named = set(replies.datasets_answered(session, source)) - set(new)
    records = (as_read(reply) for batch in replies.live(session, source) for _, reply in batch)
    joining = Joining(
        datasets,
        records,
        [] if source.origins else file_names(source.first_path),
        named,
        needs_tests=None if source.origins else False,
    )
    batches = (
        [(row, placed(row.problem_id, as_read(reply))) for row, reply in batch]
        for batch in replies.live(session, source)
    )
    replies.pair_again(session, source, batches, TablePairer(session, source, joining))
    _settle(session, source, before)
    return joining
