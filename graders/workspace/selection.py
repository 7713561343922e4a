"""Filters as users type them."""

from graders.languages.names import canonical
from graders.model.errors import UserError
from graders.model.imported_row import COLUMN_PREFIX
from store import filters, imported_rows
from store.database import Session
from store.filters import Filter


def parse(text: str | None) -> Filter:
    return filters.parse(text or "", lambda name: canonical(name) or name)


def require_known_columns(session: Session, selection: Filter) -> None:
    """Refuses a filter on a column that no row has, since excluding by a mistyped name excludes nothing."""
    for term in selection.columns.terms:
        name = str(term.key).removeprefix(COLUMN_PREFIX)
        if not imported_rows.has_column(session, name):
            known = ", ".join(sorted(imported_rows.columns(session))) or "none"
            raise UserError(f"No imported row has the column `{name}`. The columns are: {known}.")
