"""Builds the requests that show a project's files and ask for edits to them."""

import re
from collections.abc import Iterable
from dataclasses import replace

from graders.files import limits
from graders.llm.requests import Request
from graders.llm.settings import EDIT_FORMATS, Generation
from graders.llm.templates import Rendered
from graders.model import fingerprint
from graders.model.errors import UserError
from graders.model.reply import Reply
from graders.model.sample import Case
from graders.model.suite import Project
from graders.model.tries import Editing
from graders.replies import tries
from graders.replies.answer import answer_of
from graders.replies.listing import listing
from graders.workspace.generating import template_files

_MOST_SHOWN = 200_000


def first(settings: Generation, task: Rendered, project: Project, blank: Reply) -> Request:
    editing = Editing(edit_format=settings.edit_format or _usual_format(project))
    return _request(settings, task, project, blank, editing)


def repair(
    settings: Generation, task: Rendered, project: Project, blank: Reply, failed: Case, diagnostics: str
) -> Request:
    """Builds a repair request, which shows the files as the failed reply has left them.

    The new reply keeps all the replies that came before it.
    """
    before = Editing.of(failed.reply.details)
    kept_format = before.edit_format if before.edit_format in EDIT_FORMATS else _usual_format(project)
    editing = Editing(
        earlier=(*before.earlier, failed.reply.text), edit_format=settings.edit_format or kept_format
    )
    changes = tries.changes_by(editing.earlier, project, failed.sample.language)
    unseen = "" if changes else answer_of(failed.reply.text)  # the files show nothing of it
    return _request(settings, task, tries.changed(project, changes), blank, editing, diagnostics, unseen)


def _usual_format(project: Project) -> str:
    return "diff" if project.files else "whole"


def _request(
    settings: Generation,
    task: Rendered,
    project: Project,
    blank: Reply,
    editing: Editing,
    diagnostics: str = "",
    reply: str = "",
) -> Request:
    variables = {
        "task": task.text,
        "files": _listings(project, task.text, blank),
        "edit_format": editing.edit_format,
        "reply": reply,
        "diagnostics": diagnostics,
        "chat": settings.style == "chat",
    }
    rendered = template_files.render("edit", settings, variables)
    parts = [rendered.template_sha256, task.template_sha256, settings.edit_format or "diff"]
    rendered = replace(
        rendered,
        system=rendered.system or task.system,
        template_sha256=fingerprint.digest(parts),
        wording=task.wording,
    )
    return Request.of(settings, rendered, replace(blank, details=editing.stored()))


def _listings(project: Project, task: str, blank: Reply) -> list[str]:
    """Returns the files to show.

    If the project is too large for a prompt, only the files that the task names are shown.
    """
    paths = [path for path in project.shown or project.files if path in project.files]
    paths = [path for path in paths if path not in project.test_files]
    if not project.shown and _size(project, paths) > _MOST_SHOWN:
        words = {word.rstrip(".") for word in re.findall(r"[\w./+-]+", task)}
        paths = [path for path in paths if path in words]
        if not paths or _size(project, paths) > limits.TEXT_CHARACTERS:
            raise UserError(
                f"The files of {blank.group} {blank.key} have more than {_MOST_SHOWN:,} characters."
                " Let its prompt name the paths of the few that the model should see."
            )
    texts = {path: project.files[path].read_text() for path in paths}
    return [listing(path, text) for path, text in texts.items() if "\0" not in text]


def _size(project: Project, paths: Iterable[str]) -> int:
    return sum(project.files[path].content.size for path in paths)
