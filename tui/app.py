"""The app. It shows the database and queues work; the detached worker does the grading."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.screen import Screen

from store.filters import Filter
from toolchains import on_demand
from tui.screens.help import MOVING, HelpScreen
from tui.screens.page import EVERYWHERE, Page
from tui.screens.palette import Palette, PaletteEntry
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
        Binding("colon,ctrl+p", "command_palette", "Commands", show=False),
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

    def action_command_palette(self) -> None:
        if not isinstance(self.screen, Page):
            return
        commands = {
            binding.tooltip: PaletteEntry(
                self.get_key_display(binding),
                f"{binding.description} {binding.action}",
                binding.tooltip,
                self._command(binding.action, node),
            )
            for node, binding, enabled, _ in self.screen.active_bindings.values()
            if enabled and binding.tooltip
        }
        self.push_screen(Palette(list(commands.values())))

    def _command(self, action: str, node: object) -> Callable[[], object]:
        return lambda: self.call_later(self.run_action, action, node)

    def _described(self, bindings: Iterable[Binding]) -> Sequence[tuple[str, str]]:
        return list({b.tooltip: (self.get_key_display(b), b.tooltip) for b in bindings if b.tooltip}.values())


class DemoApp(CodeEvalApp):
    def get_default_screen(self) -> Screen[None]:
        from tui.screens.tour import TourScreen

        return TourScreen()
