"""The demo's first screen: the scores, with a line of keys that lead to what the demo has to show."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from graders.workspace import scoring
from graders.workspace.analysis import listing
from store import problem_results, problems, tallies
from store.filters import Filter, parse
from toolchains.errors import ExpectedError
from tui import look
from tui.screens.page import Page
from tui.screens.problems import FindingsScreen
from tui.screens.sample import SampleScreen
from tui.screens.scores import ScoresScreen
from tui.screens.trend import TrendScreen
from tui.widgets import key_bar
from tui.widgets.lines import Lines

_EDIT = parse("dataset:edits id:cart")
_CONSTRAINT = parse("model:demo-heron-70b group:syntax_library id:2")
_CHECKPOINTS = parse("benchmark:custom")
_WEAK_TESTS = parse("dataset:functions id:shipping_cost")
_STOPS = (
    Binding("1", "visit('edit')", "An edit", tooltip="Tour: a model's edit to a project"),
    Binding("2", "visit('constraint')", "A constraint", tooltip="Tour: a reply that breaks its constraint"),
    Binding("3", "visit('trend')", "A trend", tooltip="Tour: the checkpoints of a training run"),
    Binding("4", "visit('audit')", "An audit of weak tests", tooltip="Tour: a mutant that the tests miss"),
)
_CAPTIONS = {
    "edit": "A checkpoint has edited a project, and the project's tests have judged it.\n"
    "[b]5[/] lists the tests, [b]J[/] shows the next checkpoint's edit, and [b]Esc[/] goes back.",
    "constraint": "This reply compiles, but breaks the constraint in its prompt, which [b]2[/] shows.\n"
    "[b]z[/] switches between the two verdicts, here and on the scores.",
    "trend": "These are five checkpoints of a training run. ▼ marks a significant drop.\n"
    "[b]Enter[/] shows what broke there. [b]S[/] opens this screen at any time.",
    "audit": "The audit makes small changes to a right solution, and lists those that pass.\n"
    "[b]O[/] lists all the problems, and [b]w[/] then puts the weakest tests first.",
}


class TourScreen(ScoresScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(stop.key, stop.action, tooltip=stop.tooltip, show=False) for stop in _STOPS
    ]

    def body(self) -> ComposeResult:
        yield from super().body()
        stops = (key_bar.entry(stop.key, stop) for stop in _STOPS)
        line = Lines(Text("   ").join([Text("Tour:", "bold"), *stops]), classes="line caption")
        line.auto_links = False
        yield line

    def action_visit(self, stop: str) -> None:
        if self._is_waiting(stop):
            self.app.tell("That part of the demo has not been graded yet. The top line shows the progress.")
            return
        try:
            self.app.scored = scoring.through(self.app.database, "constraint" if stop == "constraint" else "")
        except ExpectedError as error:
            self.app.complain(error)
            return
        if page := self._page(stop):
            page.caption = Text.from_markup(_CAPTIONS[stop].replace("[b]", f"[bold {look.ACCENT}]"))
            self.app.push_screen(page)
        else:
            self.app.tell("That part of the demo has been deleted. `codeeval-tui demo` imports it again.")

    def _is_waiting(self, stop: str) -> bool:
        """Whether a stop's verdicts are still to come, so that its caption would not be true yet."""
        with self.app.database.read() as session:
            if stop == "audit":
                return problems.unchecked(session, _WEAK_TESTS)[0] > 0
            samples = {"edit": _EDIT, "constraint": _CONSTRAINT, "trend": _CHECKPOINTS}[stop]
            return tallies.count(session, samples & parse("status:pending")) > 0

    def _page(self, stop: str) -> Page | None:
        if stop == "trend":
            return TrendScreen(Filter())
        with self.app.database.read() as session:
            if stop == "audit":
                problem_ids = problem_results.ids(session, _WEAK_TESTS)
                return FindingsScreen(problem_ids[0], Filter()) if problem_ids else None
            sample_ids = listing.sample_ids(session, _EDIT if stop == "edit" else _CONSTRAINT, "file")
        return SampleScreen(sample_ids, 0) if sample_ids else None
