"""The screen that self-tests the toolchains, to show what this machine can grade."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.worker import get_current_worker

from toolchains import languages
from toolchains.errors import ExpectedError
from toolchains.setup import doctor
from toolchains.setup.doctor import HealthCheck, State
from tui import look
from tui.screens import page
from tui.shell import Shell
from tui.widgets.grid import Grid, fitted
from tui.widgets.lines import Lines

_STATES = {
    State.OK: ("✓", look.GOOD),
    State.OLD: ("!", look.WARNING),
    State.SECOND_TIER: ("!", look.WARNING),
    State.COMPILE_ONLY: ("!", look.WARNING),
    State.MISSING: ("?", look.WARNING),
    State.OPTIONAL: ("·", look.QUIET),
    State.BROKEN: ("✗", look.BAD),
}


@dataclass
class Checked(Message):
    finding: HealthCheck


class ToolchainsScreen(page.Page):
    PLACE = "Toolchains"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(
        page.BACK, Binding("r", "test", "Test again", tooltip="Run the self-tests again"), page.HELP
    )

    def __init__(self) -> None:
        super().__init__()
        self._checks: dict[str, HealthCheck] = {}
        self._grid = Grid()
        self._details = Lines(classes="details wrapped")

    def body(self) -> ComposeResult:
        yield from (self._grid, self._details)

    def on_mount(self) -> None:
        self.action_test()

    def on_resize(self) -> None:
        self._draw()

    def on_grid_moved(self) -> None:
        finding = self._checks.get(doctor.NAMES[self._grid.row])
        self._details.show(look.plain(finding.message or finding.path if finding else ""))

    def action_test(self) -> None:
        self._checks = {}
        self._draw()
        self.run_worker(partial(self._test, self.app), thread=True, exclusive=True)

    def _test(self, app: Shell) -> None:
        worker = get_current_worker()
        try:
            for finding in doctor.findings():
                if worker.is_cancelled:
                    return
                self.post_message(Checked(finding))
        except ExpectedError as error:
            app.call_later(app.complain, error)

    def on_checked(self, event: Checked) -> None:
        self._checks[event.finding.name] = event.finding
        self._draw()

    def _draw(self) -> None:
        rows, labels = [], {name: _label(name) for name in doctor.NAMES}
        for name in doctor.NAMES:
            if finding := self._checks.get(name):
                glyph, colour = _STATES[finding.state]
                note = look.shortened(
                    finding.message or finding.path,
                    max(10, self.size.width - 33 - max(len(label) for label in labels.values())),
                    keep_end=not finding.message,
                )
                rows.append(
                    [
                        Text(labels[name]),
                        Text(f"{glyph} {finding.state}", colour),
                        Text(look.shortened(finding.version, 18)),
                        Text(note, look.QUIET),
                    ]
                )
            else:
                rows.append([Text(labels[name]), Text("… testing", look.QUIET), Text(), Text()])
        self._grid.fill(fitted(("name", "state", "version", ""), rows), rows)


def _label(name: str) -> str:
    """Returns a toolchain's name for the list. A test framework's includes its language."""
    framework = languages.FRAMEWORKS.get(name)
    return f"{name} ({framework.language_name})" if framework else name
