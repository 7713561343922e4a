"""Merging the tests and answers that users have added to problems. Where both have some, ours stay."""

from store import replies, sources, supplements
from store.database import Session
from store.merging.copying import SourceRecords, alike, copy_rows, last_id
from store.sources import SourceKind

_PLACE = 'benchmark, "group", "key"'


def merge(session: Session, other: Session, files: SourceRecords) -> tuple[int, int]:
    """Copies their supplements to the problems that have none here, and makes those problems' samples
    pending.

    It fills `other_supplements` with the problems whose supplements differ between the two sides. It returns
    the number of supplements added, and the number of problems for which theirs were not taken.
    """
    execute, files_of_theirs = session.driver.execute, sources.matching(other, kind=SourceKind.SUPPLEMENTS)
    for source in files_of_theirs:
        if copy := files.outdated_copy(source):
            supplements.save(session, copy, [])
    last, added = last_id(session, "supplement"), 0
    ours = f"SELECT 1 FROM main.supplement ours WHERE {alike(('benchmark', 'group', 'key'))} AND id <= {last}"
    for source in files_of_theirs:
        lacking = f"WHERE source_id = {source.id} AND NOT EXISTS ({ours}) ORDER BY theirs.id"
        if execute(f"SELECT 1 FROM other.supplement theirs {lacking}").fetchone():
            added += copy_rows(
                session, "supplement", lacking, id="NULL", source_id=str(files.copy_of(source).id)
            )
    if added:
        affected = f"""SELECT id FROM main.sample
            WHERE ({_PLACE}) IN (SELECT {_PLACE} FROM main.supplement WHERE id > ?)"""
        replies.make_pending(session, [number for (number,) in execute(affected, [last]).fetchall()])
    here, there = (f"SELECT {_PLACE}, text, language, suite FROM {db}.supplement" for db in ("main", "other"))
    left = f"SELECT DISTINCT {_PLACE} FROM ({there} EXCEPT {here})"
    execute(
        f"CREATE TEMP TABLE other_supplements AS SELECT {_PLACE} FROM ({here} EXCEPT {there}) UNION {left}"
    )
    execute(f"CREATE INDEX other_supplements_place ON other_supplements ({_PLACE})")
    return added, execute(f"SELECT count(*) FROM ({left})").fetchone()[0]
