"""The boxes of the latest run on a cluster, as its worker last saw them."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType

from store.run import RunState
from toolchains.languages import FRAMEWORKS
from tui import look
from tui.screens import page
from tui.shell import Pulse
from tui.widgets.grid import Column, Grid, fitted
from tui.widgets.text_pane import TextPane, prose

_HEADINGS = ("box", "state", "cores", "jobs", "jobs/s")


class BoxesScreen(page.Page):
    PLACE = "Boxes"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(page.BACK, page.NEW_RUN, page.RUNS, page.HELP)

    def __init__(self) -> None:
        super().__init__()
        self._boxes: Sequence[Mapping[str, Any]] = []
        self._grid, self._details = Grid(), TextPane("Toolchains", id="diagnostics")

    def body(self) -> ComposeResult:
        yield from (self._grid, self._details)

    def take_pulse(self, pulse: Pulse) -> None:
        super().take_pulse(pulse)
        run = next((run for run in pulse.runs if run.boxes), None)
        self._boxes = run.boxes if run else []
        self.title_bar.show_place(f"Boxes · run {run.id}, {run.state}" if run else self.PLACE)
        rows = [_row(box, is_live=bool(run and run.state == RunState.ACTIVE)) for box in self._boxes]
        columns = fitted(_HEADINGS, rows, right=_HEADINGS[2:])
        rest = Column("languages", max(9, self.size.width - 3 - sum(column.width + 1 for column in columns)))
        self._grid.fill([*columns, rest], rows)

    def on_grid_moved(self) -> None:
        if not self._boxes:
            self._details.show(prose("No run has used a cluster. n starts one, given a scheduler's address."))
            return
        box = self._boxes[self._grid.row]
        lines = [box["address"], box["refusal"] or ", ".join(_languages(box).values())]
        if frameworks := [name for name in box["toolchains"] if name in FRAMEWORKS]:
            lines.append(f"Test frameworks: {', '.join(frameworks)}")
        for language, versions in box.get("libraries", {}).items():
            lines.append(f"{language}: {', '.join(map(' '.join, versions.items()))}")
        self._details.show(prose("\n".join(lines)))


def _row(box: Mapping[str, Any], *, is_live: bool) -> list[Text]:
    state = Text("✓ joined", look.GOOD) if box["present"] else Text("? gone", look.WARNING)
    return [
        look.line(look.shortened(box["host"], 24)),
        Text("✗ refused", look.BAD) if box["refusal"] else state,
        look.line(box["cores"]),
        Text(f"{box['jobs']:,}"),
        Text(f"{box['jobs_a_second']:,.1f}" if is_live else ""),
        look.line(" ".join(_languages(box))),
    ]


def _languages(box: Mapping[str, Any]) -> dict[str, str]:
    return {name: label for name, label in box["toolchains"].items() if name not in FRAMEWORKS}
