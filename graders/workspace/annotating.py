"""Tagging samples and writing notes on them."""

import re

from graders.model.errors import UserError
from graders.model.text import counted, storable
from graders.workspace.selection import require_known_columns
from store import annotations
from store.database import Database
from store.filters import Filter


def annotate(database: Database, selection: Filter, tags: str, note: str | None) -> str:
    """Tags the selected samples and sets their note, and returns a message that says so.

    `tags` holds the words to add. A word with a leading `-` is removed instead.
    """
    words = re.findall(r"[^\s,]+", storable(tags))
    if not words and note is None:
        raise UserError("Give a tag or a note.")
    add, remove = (
        [word.lstrip("-") for word in words if word.startswith("-") == off] for off in (False, True)
    )
    with database.write() as session:
        require_known_columns(session, selection)
        number = annotations.annotate(session, selection, add, remove, note and storable(note))
    return f"Annotated {counted(number, 'sample')}."
