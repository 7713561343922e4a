"""Storing and reading supplements, which are the tests or answers that users add to a benchmark's
problems.
"""

from collections.abc import Collection, Sequence

from sqlalchemy import delete
from sqlalchemy import select as select_columns
from sqlmodel import col, select

from graders.model.problem import Supplement
from store import bulk, encoding, replies
from store.bulk import undecoded
from store.database import Session
from store.filter_keys import among
from store.sources import Changes, ImportedFile
from store.tables import SampleRow, SupplementRow


def save(session: Session, source: ImportedFile, records: Sequence[Supplement]) -> Changes:
    """Replaces a file's supplements. The samples of a problem whose supplements changed become pending."""
    before = by_problem(session, source.benchmark)
    existing = session.exec(select(SupplementRow).filter_by(source_id=source.id))
    known = {row.key: (row.text, row.language, row.suite) for row in existing}
    session.connection().execute(delete(SupplementRow).filter_by(source_id=source.id))
    with session.writing_texts() as texts:
        contents = [
            (record.text, record.language, encoding.suite_digest(record.suite, texts)) for record in records
        ]
    owner = {"source_id": source.id, "benchmark": source.benchmark}
    rows = [
        owner | {"group": group, "key": record.key, "text": text, "language": language, "suite": suite}
        for record, (text, language, suite) in zip(records, contents, strict=True)
        for group in record.groups
    ]
    bulk.insert(session, SupplementRow, rows)
    after = by_problem(session, source.benchmark)
    samples = select(SampleRow.id, SampleRow.group, SampleRow.key).filter_by(benchmark=source.benchmark)
    replies.make_pending(
        session,
        [n for n, group, key in session.exec(samples) if before.get((group, key)) != after.get((group, key))],
    )
    new = sum(record.key not in known for record in records)
    unchanged = sum(
        known.get(record.key) == content for record, content in zip(records, contents, strict=True)
    )
    return Changes(new, len(records) - new - unchanged, unchanged, len(known) - len(records) + new)


def by_problem(
    session: Session, benchmark: str, keys: Collection[str] | None = None
) -> dict[tuple[str, str], list[Supplement]]:
    """Returns a benchmark's supplements by group and id, the latest import last."""
    names = ("group", "key", "text", "language", "suite")
    rows = select_columns(*undecoded(SupplementRow, names)).where(col(SupplementRow.benchmark) == benchmark)
    if keys is not None:
        rows = rows.where(among(col(SupplementRow.key), keys))
    grouped: dict[tuple[str, str], list[Supplement]] = {}
    for group, key, text, language, digest in (
        session.connection().execute(rows.order_by(col(SupplementRow.id))).all()
    ):
        suite = session.database.suite(digest) if digest else None
        supplement = Supplement(groups=(group,), key=key, text=text, language=language, suite=suite)
        grouped.setdefault((group, key), []).append(supplement)
    return grouped


def of_benchmark(session: Session, benchmark: str) -> list[Supplement]:
    return [supplement for of_problem in by_problem(session, benchmark).values() for supplement in of_problem]
