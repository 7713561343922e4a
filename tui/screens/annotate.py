"""Tagging a selection, and writing a note on it."""

from textual.app import ComposeResult
from textual.widgets import Static

from graders.model.text import counted
from graders.workspace.annotating import annotate
from store import annotations, cases, tallies
from store.database import Session
from store.filters import Filter
from tui import look
from tui.screens.dialog import Dialog
from tui.widgets.inputs import LineInput, field
from tui.widgets.loader import Loader


class AnnotateDialog(Dialog):
    def __init__(self, target: Filter) -> None:
        super().__init__("Tag and note", "Enter saves · Tab next field · Esc cancels")
        self._target = target
        self._tags = LineInput("", "words to add; -word takes one off")
        self._note = LineInput("", "any text; / finds it again")
        self._old_note = ""
        self._summary = Static(classes="note")

    def body(self) -> ComposeResult:
        yield from (field("Tags", self._tags), field("Note", self._note), self._summary)

    def on_mount(self) -> None:
        Loader(self).load(self._read, lambda loaded: self._show(*loaded))

    def action_submit(self) -> None:
        database, tags = self.app.scored, self._tags.value
        note = None if self._note.value == self._old_note else self._note.value
        self.attempt(lambda: annotate(database, self._target, tags, note))

    def _read(self, session: Session) -> tuple[int, list[str], str]:
        count = tallies.count(session, self._target)
        note = next(cases.selected(session, self._target)).annotation.note if count == 1 else ""
        return count, annotations.tags(session), note

    def _show(self, count: int, tags: list[str], note: str) -> None:
        if not self._note.value:
            self._note.set(note)
            self._old_note = self._note.value
        self._summary.update(
            look.joined(counted(count, "sample"), f"in use: {', '.join(tags)}" if tags else "")
        )
