"""The libraries that samples lack."""

from sqlalchemy import func, select, true
from sqlmodel import col

from graders.model.cause import MissingLibrary
from graders.model.kind import Kind
from store.database import Session
from store.filters import Filter
from store.tables import AttemptRow, SampleRow


def missing(session: Session, selection: Filter) -> dict[MissingLibrary, int]:
    """Counts the selected samples that lack each library."""
    # Verdicts by older rules name only the first import that failed.
    first = func.json_array(func.json_array(SampleRow.language, SampleRow.name))
    library = func.json_each(func.coalesce(AttemptRow.missing, first)).table_valued("value")
    language, name = (func.json_extract(library.c.value, f"$[{index}]") for index in (0, 1))
    rows = (
        select(language, name, func.count())
        .select_from(SampleRow)
        .join(AttemptRow, col(AttemptRow.id) == SampleRow.attempt_id)
        .join(library, true())
        .where(selection.condition(), col(SampleRow.kind) == Kind.MISSING_LIBRARY, name != "")
        .group_by(library.c.value)
    )
    return {MissingLibrary(*row[:2]): row[2] for row in session.connection().execute(rows)}
