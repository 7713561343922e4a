"""The top line: where you are, and how grading is going."""

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Static

from graders.workspace.running import progress
from store.run import RunState
from tui import look
from tui.shell import Pulse, Shell
from tui.widgets.lines import Lines


class TitleBar(Horizontal):
    app = getters.app(Shell)

    def __init__(self, *, shows_scorer: bool) -> None:
        super().__init__()
        self._shows_scorer, self._text, self._shown = shows_scorer, "", Text()
        self._place, self._activity = Lines(id="place"), Static(id="activity")

    def compose(self) -> ComposeResult:
        yield from (self._place, self._activity)

    def show_place(self, place: str) -> None:
        self._text = place
        self.redraw()

    def redraw(self) -> None:
        """Shows the place and, where there is a choice, whose verdicts these are."""
        scorer, text = self.app.scored.scorer, look.line(self._text)
        if self._shows_scorer and scorer:
            text = look.joined(look.line(f"by {scorer} (z)", f"bold {look.ACCENT}"), text)
        elif self._shows_scorer and (others := self.app.pulse.scorers):
            text = look.joined(text, look.line(f"z shows {others[0]}", look.QUIET))
        if text != self._shown:
            self._shown = text
            self._place.show(text)

    def show_activity(self, pulse: Pulse) -> None:
        text = Text()
        if active := progress.foremost(pulse.active):
            done, total = sum(run.done for run in active), sum(run.total for run in active)
            left = progress.time_left(active)
            preparing = next((run.preparing for run in pulse.active if run.preparing), "")
            text = Text.assemble(
                f"{progress.activity(active[0])} ",
                look.bar(done / max(1, total), 10),
                f" {done:,}/{total:,}",
                f" {preparing}" if preparing else f" {left} left" if left else "",
            )
        elif any(run.state == RunState.PAUSED for run in pulse.runs):
            text = Text("a run is paused: u shows it", look.WARNING)
        elif pulse.older:
            text = Text(f"{pulse.older:,} by older rules: U regrades", look.WARNING)
        elif pulse.watches:
            what = (
                pulse.watches[0].folder.name if len(pulse.watches) == 1 else f"{len(pulse.watches)} folders"
            )
            text = Text(f"watching {look.shortened(what, 20)}", look.ACCENT)
        if text != self._activity.content:
            self._activity.update(text)
