"""Reading a reply as changes to a project: whole files, SEARCH/REPLACE blocks, unified diffs and patches."""

from graders.replies.edits.changes import Edited, read_changes
from graders.replies.edits.forms import EditForm

__all__ = ["EditForm", "Edited", "read_changes"]
