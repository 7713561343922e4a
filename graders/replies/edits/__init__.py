"""Reading a reply as changes to a project: whole files, SEARCH/REPLACE blocks, unified diffs and patches."""

from typing import TYPE_CHECKING

from toolchains import on_demand

if TYPE_CHECKING:
    from graders.replies.edits.changes import Edited, read_changes
    from graders.replies.edits.forms import EditForm

__all__ = ["EditForm", "Edited", "read_changes"]

on_demand.defer_names(__name__, "forms", "changes")
