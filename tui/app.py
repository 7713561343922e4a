"""The app. It shows the database and queues work; the detached worker does the grading."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.screen import Screen

from store.filters import Filter
from toolchains import on_demand
from tui.screens.compare import CompareDialog
from tui.screens.help import MOVING, HelpScreen
from tui.screens.menu import JOBS, OTHER_KEYS, Menu, MenuEntry
from tui.screens.page import EVERYWHERE, Page
from tui.screens.scores import ScoresScreen
from tui.shell import Shell

_PLACES = {
    "scores": "scores:ScoresScreen",
    "causes": "causes:CausesScreen",
    "problems": "problems:ProblemsScreen",
    "findings": "problems:FindingsScreen",
    "libraries": "libraries:LibrariesScreen",
    "samples": "samples:SamplesScreen",
    "sample": "sample:SampleScreen",
    "trend": "trend:TrendScreen",
    "compare": "compare:CompareScreen",
    "leaderboard": "leaderboard:LeaderboardScreen",
    "published": "published:PublishedScreen",
    "runs": "runs:RunsScreen",
    "watches": "watches:WatchesScreen",
    "yield": "yields:YieldScreen",
    "imports": "imports:ImportsScreen",
    "datasets": "datasets:DatasetsScreen",
    "toolchains": "toolchains:ToolchainsScreen",
    "boxes": "boxes:BoxesScreen",
    "import": "importing:ImportScreen",
}
"""Where each page is in `tui.screens`, in the order in which the help lists their keys."""
_PAGES = on_demand.imported("tui.screens", _PLACES)
_WITHOUT_KEYS = ("boxes", "import")


class CodeEvalApp(Shell):
    TITLE = "codeeval-tui"
    CSS_PATH = "app.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (140, "-wide")]  # noqa: RUF012 - Textual declares the type
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("colon,ctrl+p", "command_palette", "Menu", show=False),
        Binding("ctrl+c", "quit", "Quit", show=False, priority=True),
    ]

    def get_default_screen(self) -> Screen[None]:
        return ScoresScreen()

    def action_open(self, name: str) -> None:
        if type(self.screen) is not _PAGES[name]:
            self.push_screen(_PAGES[name]())

    def action_help(self) -> None:
        with_keys = (_PAGES[name] for name in _PAGES if name not in _WITHOUT_KEYS)
        here, *others = sorted(with_keys, key=lambda kind: kind is not type(self.screen))
        common = {binding.tooltip for binding in EVERYWHERE}
        sections = {
            kind.PLACE: self._described(
                b for b in Binding.make_bindings(kind.BINDINGS) if b.tooltip not in common
            )
            for kind in (here, *others)
        }
        everywhere = {"Everywhere": [*self._described(EVERYWHERE), *MOVING]}
        self.push_screen(HelpScreen({here.PLACE: sections[here.PLACE]} | everywhere | sections))

    def list_samples(self, selection: Filter) -> None:
        self.push_screen(_PAGES["samples"](selection))

    def list_causes(self, selection: Filter) -> None:
        self.push_screen(_PAGES["causes"](selection))

    def list_libraries(self, selection: Filter) -> None:
        if not isinstance(self.screen, _PAGES["libraries"]):
            self.push_screen(_PAGES["libraries"](selection))

    def show_trend(self, selection: Filter) -> None:
        if not isinstance(self.screen, _PAGES["trend"]):
            self.push_screen(_PAGES["trend"](selection))

    def list_problems(self, selection: Filter) -> None:
        if not isinstance(self.screen, _PAGES["problems"]):
            self.push_screen(_PAGES["problems"](selection))

    def choose_sides(self, a: str, b: str, within: Filter) -> None:
        self.push_screen(CompareDialog(a, b, within))

    def action_command_palette(self) -> None:
        """Opens the menu, with the jobs first and then the page's other keys."""
        if not isinstance(page := self.screen, Page):
            return
        unlisted = {
            active.binding.action: active.binding
            for active in reversed(page.active_bindings.values())
            if active.enabled and active.binding.tooltip and active.node is page
        }
        entries = []
        for group, jobs in JOBS.items():
            for job in jobs:
                if binding := unlisted.pop(job.action, None):
                    entries.append(self._entry(page, group, binding, self.get_key_display(binding)))
                elif page.check_action(job.action, ()):
                    entries.append(self._entry(page, group, job, key=""))
        for binding in reversed(unlisted.values()):
            entries.append(self._entry(page, OTHER_KEYS, binding, self.get_key_display(binding)))
        self.push_screen(Menu(entries))

    def _entry(self, page: Page, group: str, binding: Binding, key: str) -> MenuEntry:
        run = partial(self.call_later, self.run_action, binding.action, page)
        return MenuEntry(group, key, f"{binding.description} {binding.action}", binding.tooltip, run)

    def _described(self, bindings: Iterable[Binding]) -> Sequence[tuple[str, str]]:
        """Returns the key and the description of each binding that has one, without repeats."""
        keys = {binding.tooltip: self.get_key_display(binding) for binding in bindings if binding.tooltip}
        return [(key, tooltip) for tooltip, key in keys.items()]


class DemoApp(CodeEvalApp):
    def get_default_screen(self) -> Screen[None]:
        from tui.screens.tour import TourScreen

        return TourScreen()
