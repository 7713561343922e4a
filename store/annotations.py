"""The tags and notes that users put on samples."""

from collections.abc import Collection, Mapping

from sqlalchemy import func, true
from sqlalchemy import select as select_columns
from sqlmodel import col

from store.bulk import undecoded
from store.database import Session
from store.filters import Filter
from store.marks import COLUMNS, Marks
from store.tables import AnnotationRow, SampleRow


def annotate(
    session: Session, selection: Filter, add: Collection[str], remove: Collection[str], note: str | None
) -> int:
    """Adds and removes tags on the selected samples, sets their note, and returns how many they are.

    A note of None leaves each sample's note as it is.
    """
    known = (
        select_columns(col(SampleRow.id), *undecoded(AnnotationRow, COLUMNS))
        .outerjoin(AnnotationRow)
        .where(selection.condition())
    )
    changed = {}
    for number, *columns in session.connection().execute(known):
        old = Marks.of(*columns)
        changed[number] = old.changed_to({*old.tags, *add} - {*remove}, old.note if note is None else note)
    save(session, changed)
    return len(changed)


def save(session: Session, by_sample: Mapping[int, Marks]) -> None:
    session.driver.executemany(
        f"REPLACE INTO annotation (sample_id, {', '.join(COLUMNS)}) VALUES (?{', ?' * len(COLUMNS)})",
        ((number, *marks.columns) for number, marks in by_sample.items()),
    )


def tags(session: Session) -> list[str]:
    tag = func.json_each(col(AnnotationRow.tags)).table_valued("value")
    rows = select_columns(tag.c.value).select_from(AnnotationRow).join(tag, true()).distinct()
    return sorted(session.connection().execute(rows).scalars())
