"""What the full screens have in common."""

from dataclasses import replace
from itertools import pairwise
from typing import ClassVar

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Static

from graders.workspace import scoring
from store.filters import Filter, where
from store.run import RunKind
from toolchains.errors import ExpectedError
from tui.screens.evaluate import EvaluateDialog
from tui.screens.export import ExportDialog
from tui.screens.generate import GenerateDialog
from tui.screens.judge import JudgeDialog
from tui.screens.new_run import RunDialog
from tui.shell import Pulse, Shell
from tui.widgets.key_bar import KeyBar
from tui.widgets.loader import Loader
from tui.widgets.notice_bar import NoticeBar
from tui.widgets.title_bar import TitleBar

_CATCH_UP_SECONDS = 0.25

# A binding's tooltip is its line in the help and its entry in the menu.
BACK = Binding("escape", "back", "Back", tooltip="Go back")
IMPORT = Binding(
    "i", "app.open('import')", "Import", tooltip="Import replies or a dataset from files or a folder"
)
NEW_RUN = Binding("n", "new_run", "New run", tooltip="Grade what is pending or ungraded")
REGRADE = Binding("U", "regrade", "Regrade", tooltip="Grade again the verdicts that older rules gave")
GENERATE = Binding("N", "generate", "Generate", tooltip="Ask a model for replies, or write a batch file")
JUDGE = Binding("Q", "judge", "Judge", tooltip="Ask a model to judge replies, also by your own rubric")
EVALUATE = Binding("E", "evaluate", "Evaluate", tooltip="Evaluate a served model: ask, grade and score")
IMPORTS = Binding(
    "I", "app.open('imports')", "Imports", tooltip="List the imports, rename a model or delete an import"
)
DATASETS = Binding("A", "app.open('datasets')", "Datasets", tooltip="Download and import a public dataset")
TREND = Binding("S", "trend", "Trend", tooltip="Plot the scores of a series of checkpoints")
WATCHES = Binding("W", "app.open('watches')", "Watch", tooltip="Watch a folder, and grade what arrives in it")
RUNS = Binding("u", "app.open('runs')", "Runs", tooltip="Follow, pause or cancel the runs")
EXPORT = Binding("x", "export", "Export", tooltip="Export scores, samples, a report or training data")
TOOLCHAINS = Binding(
    "t", "app.open('toolchains')", "Tools", tooltip="Show which toolchains and test frameworks work here"
)
LIBRARIES = Binding("M", "libraries", "Libraries", tooltip="Show the missing libraries, and install them")
BOXES = Binding("B", "app.open('boxes')", "Boxes", tooltip="Show the cluster's boxes and their throughput")
SCORER = Binding(
    "z", "next_scorer", "Scorer", tooltip="Show the next scorer's verdicts, such as on constraints"
)
PROBLEMS = Binding("O", "problems", "Problems", tooltip="List the problems, with pass rates and findings")
COMPARE = Binding("v", "choose_sides", "Compare", tooltip="Compare two models, rounds or runs")
# The menu offers these three on every page, but only some pages have their keys free.
CAUSES = Binding("c", "causes", "Causes", tooltip="Group the failures by kind and cause")
FAILURES = Binding("f", "list_failures", "Failed", tooltip="List the failed samples")
AUDIT = Binding("C", "audit", "Audit", tooltip="Audit the problems: find weak, flaky or wrong tests")
HELP = Binding("question_mark", "app.help", "Help", tooltip="List the keys")
QUIT = Binding("q", "app.quit", "Quit", tooltip="Quit; runs go on")
EVERYWHERE = (
    BACK,
    IMPORT,
    IMPORTS,
    DATASETS,
    NEW_RUN,
    REGRADE,
    GENERATE,
    JUDGE,
    EVALUATE,
    RUNS,
    PROBLEMS,
    COMPARE,
    TREND,
    WATCHES,
    EXPORT,
    TOOLCHAINS,
    LIBRARIES,
    BOXES,
    SCORER,
    HELP,
    QUIT,
)


def hidden(*bindings: Binding) -> list[Binding]:
    """Returns copies that appear in the help and the menu, and in the footer only if it has room."""
    return [replace(binding, show=False) for binding in bindings]


def keys(*shown: Binding) -> list[BindingType]:
    """Returns a page's bindings: the given ones, in the footer's order, and then the global ones, hidden."""
    taken = {binding.key for binding in shown}
    return [*shown, *(replace(b, show=False, description="") for b in EVERYWHERE if b.key not in taken)]


class Page(Screen[None]):
    """A full screen with a title bar and a footer, which reloads when the database changes."""

    app = getters.app(Shell)
    PLACE: ClassVar[str] = ""
    FOLLOWS_SCORER: ClassVar[bool] = False
    """Whether it shows the verdicts of the chosen scorer."""

    def __init__(self) -> None:
        super().__init__()
        self.title_bar = TitleBar(shows_scorer=self.FOLLOWS_SCORER)
        self._revision: object = None
        self.loader = Loader(self, holds_keys=True, follows_scorer=self.FOLLOWS_SCORER)
        self._scorer = ""
        self.caption = Text()
        """A text that stands above the footer, with which the demo's tour explains the page."""

    @property
    def selection(self) -> Filter:
        """The filter that the dialogs for a new run and for an export start with."""
        return Filter()

    @property
    def benchmark(self) -> str:
        """The name of the benchmark in view, whose own export is offered first."""
        return ""

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def reload(self) -> None:
        """Reads the page's data. It is called on mounting, and again when the database has changed."""

    def reload_in_background(self) -> None:
        """Reloads a page that has something to show meanwhile, so that no key waits for it."""
        self.loader.holds_keys = False
        self.reload()
        self.loader.holds_keys = True

    def compose(self) -> ComposeResult:
        yield self.title_bar
        yield from self.body()
        if self.caption:
            yield Static(self.caption, classes="caption")
        yield from (NoticeBar(), KeyBar(classes="line"))

    def on_mount(self) -> None:
        self.title_bar.show_place(self.PLACE)
        self.app.pulsed.subscribe(self, self.take_pulse)
        self._revision, self._scorer = self.app.database.revision(), self.app.scored.scorer
        self.set_interval(_CATCH_UP_SECONDS, self._catch_up)
        self.reload()

    def on_screen_suspend(self) -> None:
        if self.loader.abandon():
            self._revision = None

    def on_screen_resume(self) -> None:
        self._follow_scorer()
        self.take_pulse(self.app.pulse)

    def take_pulse(self, pulse: Pulse) -> None:
        """Updates the page from the latest poll of the database."""
        self.title_bar.show_activity(pulse)
        self.title_bar.redraw()
        self._catch_up()

    def _catch_up(self) -> None:
        if (
            self.is_current
            and self.loader.is_rested
            and self.app.pulse.revision not in (None, self._revision)
        ):
            self._revision = self.app.pulse.revision
            self.reload_in_background()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.FOLLOWS_SCORER if action == "next_scorer" else True

    def action_next_scorer(self) -> None:
        names, current = ["", *self.app.pulse.scorers], self.app.scored.scorer
        if names == [current]:
            self.app.tell("There are only the main verdicts here. Q adds a scorer, by your own rubric.")
            return
        following = dict(pairwise(names)).get(current, "")
        try:
            self.app.scored = scoring.through(self.app.database, following)
        except ExpectedError as error:
            self.app.complain(error)
        self._follow_scorer()

    def _follow_scorer(self) -> None:
        if self.FOLLOWS_SCORER and self._scorer != self.app.scored.scorer:
            self._scorer = self.app.scored.scorer
            self.title_bar.redraw()
            self.reload()

    def action_back(self) -> None:
        if len(self.app.screen_stack) > 1:
            self.app.pop_screen()

    def action_new_run(self) -> None:
        self.app.push_screen(RunDialog(self.selection))

    def action_regrade(self) -> None:
        self.app.push_screen(RunDialog(Filter(), RunKind.REGRADE))

    def action_generate(self) -> None:
        self.app.push_screen(GenerateDialog(self.selection.without("model", "variant")))

    def action_judge(self) -> None:
        self.app.push_screen(JudgeDialog(self.selection))

    def action_evaluate(self) -> None:
        self.app.push_screen(EvaluateDialog())

    def action_trend(self) -> None:
        self.app.show_trend(self._job_selection())

    def action_problems(self) -> None:
        self.app.list_problems(self._job_selection())

    def action_audit(self) -> None:
        self.app.push_screen(RunDialog(self._job_selection(), RunKind.CHECK))

    def action_causes(self) -> None:
        self.app.list_causes(Filter())

    def action_list_failures(self) -> None:
        self.app.list_samples(where("status", "failed"))

    def action_choose_sides(self) -> None:
        self.app.choose_sides("", "", Filter())

    def _job_selection(self) -> Filter:
        """Returns the first screen's filter. A deeper page's is too narrow to begin another job with."""
        return self.selection if len(self.app.screen_stack) == 1 else Filter()

    def action_libraries(self) -> None:
        self.app.list_libraries(self.selection)

    def action_export(self) -> None:
        self.app.push_screen(ExportDialog(self.selection, self.benchmark))
