"""The problems with their pass rates and the strength of their tests, and one problem's findings."""

from functools import partial
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from graders.model.problem_results import ProblemResults, Solver
from graders.model.text import counted
from graders.workspace.analysis import problem_list
from graders.workspace.analysis.problem_list import Order, Overview, SortKey
from store import findings, problem_results, problem_texts
from store.database import Session
from store.filters import Filter, where
from store.run import RunKind
from tui import look
from tui.screens import page, triage
from tui.screens.new_run import RunDialog
from tui.widgets import finding_text
from tui.widgets.lines import Lines
from tui.widgets.loader import Loader
from tui.widgets.problem_table import ProblemTable
from tui.widgets.text_pane import Paragraph, TextPane

_SAMPLES = Binding("enter", "samples", "Samples", tooltip="List this problem's samples")
_NOT_AUDITED = "No findings. C audits the tests, and looks for suspect answers and duplicates."


class _Listing(NamedTuple):
    overview: Overview
    ids: list[int]
    solving: list[str]
    auditing: list[str]


class ProblemsScreen(triage.FilteredPage):
    PLACE = "Problems"
    AUTO_FOCUS = "Grid"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(
        page.BACK,
        _SAMPLES,
        Binding("f", "findings", "Findings", tooltip="Show this problem's findings, with their evidence"),
        Binding("w", "weakest", "Weakest", tooltip="Sort the problems with the weakest tests first"),
        page.AUDIT,
        Binding("d", "apart", "Gap", tooltip="Sort by the gap between the models' pass rates"),
        Binding("s", "sort", "Sort", tooltip="Sort by this column, or the other way round"),
        triage.FILTER,
        page.HELP,
        *page.hidden(
            Binding("a", "everything", "All samples", tooltip="List all samples that the filter selects")
        ),
    )

    def __init__(self, current: Filter) -> None:
        super().__init__(current)
        self._order = Order()
        self._listed: tuple[Filter, Order, Overview] | None = None
        self._solving, self._auditing = Lines("Counting…", classes="line"), Lines(classes="line")
        self._table = ProblemTable()
        self._details, self._beside = Lines(classes="details"), TextPane(id="beside")
        self._beside.can_focus = False
        self._finding_loader = Loader(self)

    def body(self) -> ComposeResult:
        yield from (self.filter_bar, self._solving, self._auditing, self._table, self._details, self._beside)

    def reload(self) -> None:
        self._load(None)

    def _load(self, known: Overview | None) -> None:
        current, order = self.selection, self._order
        self.loader.load(partial(_listing, current, order, known), partial(self._take, current, order))

    def _take(self, selection: Filter, order: Order, listing: _Listing) -> None:
        is_new = self._listed is None or self._listed[:2] != (selection, order)
        self._listed = selection, order, listing.overview
        place = (self.PLACE, counted(len(listing.ids), "problem"), problem_list.described(order))
        self.title_bar.show_place(" · ".join(place))
        self._solving.show(look.joined(*listing.solving))
        self._auditing.show(look.joined(*listing.auditing) or Text(_NOT_AUDITED, look.QUIET))
        self._table.take(listing.ids, selection.scope, listing.overview, from_top=is_new)

    def _sort(self, order: Order) -> None:
        self._order = order
        is_fresh = self._listed and self._listed[0] == self.selection and not self.loader.abandon()
        self._table.move_to(0)
        self._load(self._listed[2] if self._listed and is_fresh else None)

    def action_sort(self) -> None:
        order = self._table.column_order
        self._sort(order._replace(is_reversed=order == self._order))

    def action_weakest(self) -> None:
        self._sort(Order(SortKey.STRENGTH))

    def action_apart(self) -> None:
        solvers = list(self._listed[2].solvers) if self._listed else []
        if len(solvers) < 2:
            self.app.tell("A gap needs two models.")
        elif solver := self._table.solver:
            first = max(0, solvers.index(solver) - 1)
            self._sort(Order(SortKey.GAP, tuple(solvers[first : first + 2])))
        else:
            self._sort(Order(SortKey.GAP))

    def action_samples(self) -> None:
        if problem := self._table.current:
            whose = problem_list.selection_of(solver) if (solver := self._table.solver) else Filter()
            self.app.list_samples(where("problem", problem.id) & self.selection.scope & whose)

    def action_everything(self) -> None:
        self.app.list_samples(self.selection)

    def action_findings(self) -> None:
        if problem := self._table.current:
            self.app.push_screen(FindingsScreen(problem.id, self.selection.scope))

    def action_audit(self) -> None:
        self.app.push_screen(RunDialog(self.selection, RunKind.CHECK))

    def on_grid_moved(self) -> None:
        if problem := self._table.current:
            self._details.show(_details(problem, self._table.solver))
            if self._beside.display:
                self._finding_loader.load(partial(_findings, problem.id), self._show_findings)
        elif self._listed:
            advice = "/ changes the filter" if self.selection else "i imports a dataset"
            self._details.show(f"No problem here. {advice}, and Esc goes back.")
            self._beside.show([])

    def _show_findings(self, loaded: tuple[Text, list[Paragraph]]) -> None:
        self._beside.show(loaded[1])


class FindingsScreen(page.Page):
    PLACE = "Findings"
    AUTO_FOCUS = "TextPane"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(page.BACK, _SAMPLES, page.HELP)

    def __init__(self, problem_id: int, scope: Filter) -> None:
        super().__init__()
        self._problem_id, self._scope, self._pane = problem_id, scope, TextPane()

    @property
    def selection(self) -> Filter:
        return where("problem", self._problem_id) & self._scope

    def body(self) -> ComposeResult:
        yield self._pane

    def reload(self) -> None:
        self.loader.load(partial(_findings, self._problem_id), self._take)

    def _take(self, loaded: tuple[Text, list[Paragraph]]) -> None:
        self._pane.border_title, paragraphs = loaded
        self._pane.show(paragraphs)

    def action_samples(self) -> None:
        self.app.list_samples(self.selection)


def _listing(selection: Filter, order: Order, known: Overview | None, session: Session) -> _Listing:
    overview = known or problem_list.overview(session, selection)
    ids = problem_list.ordered(session, overview.problems, selection.scope, order)
    return _Listing(overview, ids, overview.solving(), overview.auditing())


def _findings(problem_id: int, session: Session) -> tuple[Text, list[Paragraph]]:
    """Returns a problem's title, and its findings."""
    problem = problem_results.read(session, [problem_id], Filter()).get(problem_id)
    if problem is None:
        return Text("This problem has been deleted."), []
    its_findings, prompt = findings.of_problem(session, problem_id), problem_texts.prompt(session, problem_id)
    return finding_text.identity(problem), finding_text.paragraphs(problem.flaw, its_findings, prompt)


def _details(problem: ProblemResults, solver: Solver | None) -> Text:
    """Describes a problem in three lines, with the whole name of the model whose column has the cursor."""
    rate = ""
    if solver:
        rate = f"{problem_list.label(solver)}: {problem_list.percent(problem.pass_rate_of(solver))}"
    counts = problem.verdicts._asdict()
    verdicts = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or "No samples"
    causes = (f"{cause} ({count:,})" for cause, count in problem.causes.most_common(3))
    kinds = (look.line(counted(count, kind), look.WARNING) for kind, count in problem.findings.items())
    flaw = look.line(f"Flawed: {problem.flaw}" if problem.flaw else "", look.BAD)
    return look.lines(
        finding_text.identity(problem),
        look.joined(look.line(rate, "bold"), verdicts, *causes),
        look.joined(flaw, *kinds),
    )
