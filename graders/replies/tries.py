"""Reading a reply whose edits build on those of earlier replies."""

from collections.abc import Iterable, Set
from dataclasses import replace

from graders.model.suite import Changes, Project
from graders.replies.edits import Edited, EditForm, read_changes
from toolchains.blob import Blob
from toolchains.tree import Tree, TreeFile

_ALL_FORMS = frozenset(EditForm)


def read_after(
    earlier: Iterable[str], reply: str, project: Project, language: str, forms: Set[EditForm] = _ALL_FORMS
) -> Edited:
    """Reads a reply against the files as the earlier replies left them.

    If it changes anything, the result includes their changes too, so that all changes go through the same
    checks.
    """
    before = changes_by(earlier, project, language, forms)
    edited = read_changes(reply, changed(project, before), language, forms)
    if not (edited.changes or edited.refused):
        return edited
    literal = edited.literal and {**before, **edited.literal}
    return replace(edited, changes={**before, **edited.changes}, literal=literal)


def changes_by(
    replies: Iterable[str], project: Project, language: str, forms: Set[EditForm] = _ALL_FORMS
) -> Changes:
    """Returns the changes that the replies make, one after the other.

    As in Aider, an edit that applies stays if another fails.
    """
    changes: dict[str, str | None] = {}
    for reply in replies:
        changes |= read_changes(reply, changed(project, changes), language, forms).changes
    return changes


def changed(project: Project, changes: Changes) -> Project:
    """Returns the project as a model sees it after these changes.

    The result must not be run, because its files have not been checked.
    """
    if not changes:
        return project
    written = {path: TreeFile(Blob(text)) for path, text in changes.items() if text is not None}
    kept = {path: file for path, file in project.files.items() if path not in changes}
    shown = tuple(dict.fromkeys((*project.shown, *written))) if project.shown else ()
    return replace(project, files=Tree(kept | written), shown=shown)
