"""The problems of users' own tables, which all models and groups share. Each is found by its id or by its
content.

A *declared* problem comes from a table without replies. Any other problem came in a row that also had a
reply.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from store import findings
from store.database import Session
from store.sources import ImportedFile, SourceKind

_COLUMNS = f"""problem.id, problem."key", problem.dataset, problem."group", problem.language, problem.digest,
    problem.reference, problem.source_id, source.kind = '{SourceKind.PROBLEMS}'"""
_MOST_TWINS = 100


class Known(NamedTuple):
    """A stored problem of a table, without its prompt and tests."""

    id: int
    key: str
    dataset: str
    group: str
    language: str
    digest: str
    reference: str
    source_id: int
    is_declared: bool


def with_id(session: Session, benchmark: str, key: str, suite: str | None, digest: str) -> list[Known]:
    """Finds the problems that have this id and these tests or, without tests, this id and this prompt."""
    if suite is None:
        return _find(session, benchmark, "ix_problem_digest", 'problem.digest = ? AND "key" = ?', digest, key)
    return _find(session, benchmark, "problem_key", '"key" = ? AND suite = ?', key, suite)


def with_content(session: Session, benchmark: str, digest: str) -> list[Known]:
    """Finds the problems that have this prompt and these tests, whatever their ids."""
    return _find(session, benchmark, "ix_problem_digest", f"problem.digest = ? LIMIT {_MOST_TWINS}", digest)


def _find(session: Session, benchmark: str, index: str, condition: str, *values: str) -> list[Known]:
    # This is plain SQL because it runs for each row of a table.
    rows = session.driver.execute(
        f"""SELECT {_COLUMNS} FROM problem INDEXED BY {index} JOIN source ON source.id = source_id
        WHERE problem.benchmark = ? AND {condition}""",
        [benchmark, *values],
    )
    return list(map(Known._make, rows))


def add(
    session: Session,
    source: ImportedFile,
    *,
    dataset: str,
    group: str,
    language: str,
    key: str,
    prompt: str,
    reference: str,
    suite: str | None,
    digest: str,
) -> Known:
    """Stores a problem that came in a row with a reply. Its tests are stored with the reply."""
    added = session.driver.execute(
        """INSERT INTO problem (source_id, benchmark, dataset, "group", language, "key", prompt, reference,
            suite, digest, level, details, checked, flaw)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '', '{}', 0, '')""",
        [source.id, source.benchmark, dataset, group, language, key, prompt, reference, suite, digest],
    )
    assert added.lastrowid
    return Known(added.lastrowid, key, dataset, group, language, digest, reference, source.id, False)


def set_reference(session: Session, problem_id: int, reference: str) -> None:
    findings.forget(session, [problem_id])
    session.driver.execute(
        "UPDATE problem SET reference = ?, checked = 0, flaw = '' WHERE id = ?", [reference, problem_id]
    )


def dataset_name(session: Session, source: ImportedFile, group: str) -> str:
    """Returns a unique dataset name for the problems that a file adds to a group."""
    query = 'SELECT dataset FROM problem INDEXED BY ix_problem_source_id WHERE source_id = ? AND "group" = ?'
    if row := session.driver.execute(query, [source.id, group]).fetchone():
        return str(row[0])
    taken = 'SELECT 1 FROM problem WHERE benchmark = ? AND "group" = ?'
    is_taken = session.driver.execute(taken, [source.benchmark, group]).fetchone()
    return f"{group} ({source.id})" if is_taken else group


def take_over_parts(session: Session, source: ImportedFile) -> None:
    """Merges into a table's dataset each undeclared dataset that holds only some of its problems.

    So a truncated copy of a table joins the whole one, whichever of the two is imported first.
    """
    execute = session.driver.execute
    shares = execute(
        """SELECT sample."group", problem.source_id, problem.dataset, count(DISTINCT problem.id)
        FROM sample JOIN problem ON problem.id = problem_id
        WHERE sample.source_id = ? AND superseded = 0 GROUP BY 1, 2, 3""",
        [source.id],
    ).fetchall()
    for group, owner, dataset, shared in shares:
        if owner == source.id or sum(share[0] == group for share in shares) == 1:
            continue
        part = f"""FROM problem INDEXED BY ix_problem_source_id WHERE source_id = ? AND dataset = ?
            AND (SELECT kind FROM source WHERE id = source_id) = '{SourceKind.REPLIES}'"""
        if execute(f"SELECT count(*) {part}", [owner, dataset]).fetchone() == (shared,):
            name = dataset_name(session, source, group)
            execute(
                f"UPDATE sample SET dataset = ? WHERE problem_id IN (SELECT id {part})",
                [name, owner, dataset],
            )
            execute(
                f'UPDATE problem SET source_id = ?, dataset = ?, "group" = ? WHERE id IN (SELECT id {part})',
                [source.id, name, group, owner, dataset],
            )


def unanswered(session: Session, problem_ids: Iterable[int]) -> set[int]:
    """Returns those of the problems that are undeclared and have no live sample."""
    sql = f"""SELECT 1 FROM problem JOIN source ON source.id = source_id
        WHERE problem.id = ? AND kind = '{SourceKind.REPLIES}'
        AND NOT EXISTS (SELECT 1 FROM sample WHERE problem_id = problem.id AND +superseded = 0)"""
    return {number for number in problem_ids if session.driver.execute(sql, [number]).fetchone()}


def sources_concerned(session: Session, dataset: ImportedFile) -> list[int]:
    """Finds the tables of replies that share an id or a prompt with a dataset, or that still have unpaired
    replies.
    """
    rows = session.driver.execute(
        """SELECT DISTINCT sample.source_id FROM sample LEFT JOIN problem ON problem.id = problem_id
        WHERE sample.benchmark = :benchmark AND superseded = 0 AND (
            problem.id IS NULL
            OR problem.source_id = :source
            OR has_id AND replace(sample."key", '.0', '') IN (
                SELECT replace("key", '.0', '') FROM problem WHERE source_id = :source
            )
            OR sample."group" IN (SELECT "group" FROM problem WHERE source_id = :source)
            OR problem.digest IN (SELECT digest FROM problem WHERE source_id = :source)
            OR problem.prompt IN (SELECT prompt FROM problem WHERE source_id = :source AND prompt != '')
        ) ORDER BY 1""",
        {"benchmark": dataset.benchmark, "source": dataset.id},
    )
    return [number for (number,) in rows]


def sources_astray(session: Session, dataset: ImportedFile) -> list[int]:
    """Finds the files of replies that were given to another benchmark only because this dataset was not yet
    imported.

    In such a file no reply is paired, and every id is one of this dataset's. An id that is only a number
    could belong to any benchmark, so it counts only if the reader found no group for it.
    """
    rows = session.driver.execute(
        """SELECT source_id FROM sample WHERE superseded = 0 AND source_id IN (
            SELECT id FROM source WHERE benchmark != :benchmark AND (benchmark, model) IN (
                SELECT benchmark, model FROM tally WHERE NOT paired
            )
        ) GROUP BY 1 HAVING min(
            NOT paired AND ("key" GLOB '*[^0-9]*' OR "group" = benchmark)
            AND "key" IN (SELECT "key" FROM problem WHERE source_id = :source)
            AND (SELECT prompt = '' AND suite IS NULL FROM reply WHERE sample_id = sample.id)
        )""",
        {"benchmark": dataset.benchmark, "source": dataset.id},
    )
    return [number for (number,) in rows]


def sources_using(session: Session, source: ImportedFile) -> list[int]:
    """Finds the other files whose samples are paired with the problems that this one has brought."""
    rows = session.driver.execute(
        """SELECT DISTINCT source_id FROM sample WHERE +superseded = 0 AND source_id != :source
        AND problem_id IN (SELECT id FROM problem WHERE source_id = :source) ORDER BY 1""",
        {"source": source.id},
    )
    return [number for (number,) in rows]


def groups_answering(
    session: Session, owner: tuple[str, str, str], found: Collection[Known]
) -> dict[str, int]:
    """Counts by group how many of these problems a benchmark's model and variant has samples of."""
    owned = "benchmark = ? AND model = ? AND variant = ?"
    datasets, ids, counts = {problem.dataset for problem in found}, {problem.id for problem in found}, {}
    places = session.driver.execute(f'SELECT DISTINCT "group", dataset FROM tally WHERE {owned}', owner)
    for group in sorted({group for group, dataset in places if dataset in datasets}):
        answered = session.driver.execute(
            f'SELECT DISTINCT problem_id FROM sample WHERE {owned} AND "group" = ? AND superseded = 0',
            [*owner, group],
        )
        counts[group] = sum(number in ids for (number,) in answered)
    return counts


def declared_groups(session: Session, benchmark: str) -> list[tuple[str, str]]:
    """Lists the names of the tables without replies, each with its file's path."""
    return session.driver.execute(
        f"""SELECT DISTINCT "group", path FROM source CROSS JOIN problem ON source_id = source.id
        WHERE source.benchmark = ? AND kind = '{SourceKind.PROBLEMS}'""",
        [benchmark],
    ).fetchall()


def size(session: Session, source_id: int) -> int:
    """Counts the problems that a file has brought."""
    return int(
        session.driver.execute("SELECT count(*) FROM problem WHERE source_id = ?", [source_id]).fetchone()[0]
    )


def hand_over(session: Session, problem_ids: Iterable[int], source: ImportedFile) -> None:
    """Moves problems to another imported file."""
    session.driver.executemany(
        "UPDATE problem SET source_id = ? WHERE id = ?", [(source.id, n) for n in problem_ids]
    )
