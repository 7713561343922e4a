"""Setting the status or the blame of a selection by hand, and undoing that."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.suggester import SuggestFromList
from textual.widgets import Static

from graders.model.errors import UserError
from graders.model.status import VERDICTS, Blame
from graders.model.text import counted
from graders.workspace import overriding
from store import tallies
from store.filters import Filter
from tui import look
from tui.screens.dialog import Dialog
from tui.widgets.inputs import LineInput, field
from tui.widgets.loader import Loader

Word = TypeVar("Word", bound=StrEnum)


class OverrideDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+r", "undo", priority=True)]

    def __init__(self, target: Filter) -> None:
        super().__init__("Override", "Enter saves · Tab next field · Esc cancels")
        self._target = target
        self._status = LineInput("", "its first letters are enough; empty keeps it")
        self._status.suggester = SuggestFromList([status.value for status in VERDICTS])
        self._blame = LineInput("", ", ".join(Blame))
        self._blame.suggester = SuggestFromList([blame.value for blame in Blame])
        self._reason = LineInput("", "needed; it is kept with the attempts")
        self._summary = Static(classes="note")

    def body(self) -> ComposeResult:
        yield from (field("Status", self._status), field("Blame", self._blame), field("Reason", self._reason))
        yield Static(look.plain(f"The statuses are {', '.join(VERDICTS)}.", look.QUIET), classes="note")
        yield self._summary

    def on_mount(self) -> None:
        Loader(self).load(
            lambda session: tallies.count_by(session, self._target, "status", "overridden"), self._show
        )

    def action_submit(self) -> None:
        try:
            status, blame = (
                _chosen(self._status, "status", VERDICTS),
                _chosen(self._blame, "blame", list(Blame)),
            )
            wanted = overriding.Override(status, blame, self._reason.value)
        except UserError as error:
            self.show_error(error)
            return
        database = self.app.scored
        self.attempt(lambda: overriding.override(database, self._target, wanted))

    def action_undo(self) -> None:
        database = self.app.scored
        self.attempt(lambda: overriding.undo(database, self._target))

    def _show(self, rows: tallies.Counts) -> None:
        statuses = Counter[str]()
        for row in rows:
            statuses[row.status] += row.samples
        by_status = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
        lines = [look.plain(f"{counted(statuses.total(), 'sample')}: {by_status or 'none matches'}")]
        if overridden := sum(row.samples for row in rows if row.overridden):
            undo = f"{overridden:,} overridden: Ctrl+R returns to the grader's verdict"
            lines.append(look.plain(undo, look.ACCENT))
        self._summary.update(look.lines(*lines))


def _chosen(line: LineInput, noun: str, words: Sequence[Word]) -> Word | None:
    """Returns the one word that begins with a field's text, or None for an empty field."""
    if not (start := line.value.strip().lower().replace(" ", "_")):
        return None
    fitting = [word for word in words if word.startswith(start)]
    if len(fitting) != 1:
        raise UserError(f"The {noun} must be one of {', '.join(fitting or words)}.")
    return fitting[0]
