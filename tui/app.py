"""The app. It shows the database and queues work; the detached worker does the grading."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.screen import Screen

from store.filters import Filter
from tui.screens.boxes import BoxesScreen
from tui.screens.causes import CausesScreen
from tui.screens.compare import CompareScreen
from tui.screens.datasets import DatasetsScreen
from tui.screens.help import MOVING, HelpScreen
from tui.screens.importing import ImportScreen
from tui.screens.imports import ImportsScreen
from tui.screens.leaderboard import LeaderboardScreen
from tui.screens.libraries import LibrariesScreen
from tui.screens.page import EVERYWHERE, Page
from tui.screens.palette import Command, Palette
from tui.screens.problems import FindingsScreen, ProblemsScreen
from tui.screens.published import PublishedScreen
from tui.screens.runs import RunsScreen
from tui.screens.sample import SampleScreen
from tui.screens.samples import SamplesScreen
from tui.screens.scores import ScoresScreen
from tui.screens.toolchains import ToolchainsScreen
from tui.screens.trend import TrendScreen
from tui.screens.watches import WatchesScreen
from tui.screens.yields import YieldScreen
from tui.shell import Shell

_PAGES: dict[str, Callable[[], Page]] = {
    "boxes": BoxesScreen,
    "datasets": DatasetsScreen,
    "import": ImportScreen,
    "imports": ImportsScreen,
    "runs": RunsScreen,
    "toolchains": ToolchainsScreen,
    "watches": WatchesScreen,
}
_WITH_KEYS: tuple[type[Page], ...] = (
    ScoresScreen,
    CausesScreen,
    ProblemsScreen,
    FindingsScreen,
    LibrariesScreen,
    SamplesScreen,
    SampleScreen,
    TrendScreen,
    CompareScreen,
    LeaderboardScreen,
    PublishedScreen,
    RunsScreen,
    WatchesScreen,
    YieldScreen,
    ImportsScreen,
    DatasetsScreen,
    ToolchainsScreen,
)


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
        here, *others = sorted(_WITH_KEYS, key=lambda kind: kind is not type(self.screen))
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
        self.push_screen(SamplesScreen(selection))

    def list_causes(self, selection: Filter) -> None:
        self.push_screen(CausesScreen(selection))

    def list_libraries(self, selection: Filter) -> None:
        if not isinstance(self.screen, LibrariesScreen):
            self.push_screen(LibrariesScreen(selection))

    def show_trend(self, selection: Filter) -> None:
        if not isinstance(self.screen, TrendScreen):
            self.push_screen(TrendScreen(selection))

    def action_command_palette(self) -> None:
        if not isinstance(self.screen, Page):
            return
        commands = {
            binding.tooltip: Command(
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
