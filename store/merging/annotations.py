"""Merging the tags and notes of the samples that both databases have."""

from store import annotations
from store.database import Session
from store.marks import COLUMNS, Marks


def merge(session: Session) -> int:
    """Applies the tags and notes that they have added or removed.

    Returns the number of samples that changed.
    """
    columns = ", ".join(f"{side}.{name}" for side in ("ours", "theirs") for name in COLUMNS)
    rows = session.driver.execute(
        f"""SELECT map.ours, {columns}
        FROM other.annotation theirs JOIN sample_map map ON map.theirs = theirs.sample_id
        LEFT JOIN main.annotation ours ON ours.sample_id = map.ours"""
    )
    merged, changed = {}, []
    for number, *values in rows:
        ours, theirs = Marks.of(*values[: len(COLUMNS)]), Marks.of(*values[len(COLUMNS) :])
        if (both := ours.merged_with(theirs)) != ours:
            merged[number] = both
        if (both.tags, both.note) != (ours.tags, ours.note):
            changed.append([number])
    annotations.save(session, merged)
    session.driver.executemany("UPDATE sample_map SET changed = 1 WHERE ours = ?", changed)
    return len(changed)
