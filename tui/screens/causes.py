"""Failures by kind, then by wording, then by the name involved, or by test, with a column for each model."""

from collections import Counter
from functools import partial
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from graders.model.cause import CauseCount
from graders.model.kind import Kind
from graders.model.text import counted
from graders.workspace.analysis.causes import NOT_PASSED, FailureCount, Grouping, failures, finer, grouped
from store import cases, queries
from store.database import Session
from store.filters import Filter, where
from tui import look
from tui.screens import page, triage
from tui.widgets import case_text, cause_table
from tui.widgets.grid import Grid
from tui.widgets.lines import Lines
from tui.widgets.loader import Loader
from tui.widgets.text_pane import Paragraph, TextPane

_CRUMB_WIDTH = 24


class _Step(NamedTuple):
    """A row that the user has gone into, and the column that the cursor was in."""

    by: Grouping
    text: str
    column: int


class _Example(NamedTuple):
    summary: str
    title: Text
    overview: list[Paragraph]


class CausesScreen(triage.FilteredPage):
    PLACE = "Causes"
    AUTO_FOCUS = "Grid"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(
        page.BACK,
        Binding("enter", "deeper", "Open", tooltip="Go to its wordings, then its names, then its samples"),
        Binding("a", "samples", "Samples", tooltip="List the samples behind this number"),
        Binding("b", "by_test", "By test", tooltip="Group these failures by the first test that failed"),
        Binding("s", "sort", "Sort", tooltip="Sort by this column"),
        triage.FILTER,
        triage.RERUN,
        triage.OVERRIDE,
        page.HELP,
        *page.hidden(triage.TAG, triage.RERUN_WITH, triage.REPAIR, triage.MARK_ALL),
    )

    def __init__(self, current: Filter) -> None:
        super().__init__(current)
        self._failures: list[FailureCount] = []
        self._totals = Counter[str]()
        """The number of failures of each model, whatever the level."""
        self._trail: list[_Step] = []
        self._by = Grouping.KIND
        self._left_for_tests: _Step | None = None
        """The row to go back to, while the failures of its level are grouped by test."""
        self._groups: list[CauseCount] = []
        self._sorted_by: str | None = None
        self._blames, self._grid = Lines(classes="line"), Grid(labels=2)
        self._details, self._beside = Lines(classes="details"), TextPane(id="beside")
        self._beside.can_focus = False
        self._example_loader = Loader(self)
        self._example: tuple[Filter | None, str] = None, ""
        """The selection that the last example was read for, and that example's summary."""

    def body(self) -> ComposeResult:
        yield from (self.filter_bar, self._blames, self._grid, self._details, self._beside)

    def reload(self) -> None:
        current, by_test = self.selection, self._by is Grouping.TEST
        self.loader.load(lambda session: failures(session, current, by_test=by_test), self._take)

    def take_target(self) -> Filter | None:
        return self._level() if self.take_all() else self._behind()

    def action_deeper(self) -> None:
        if not self._groups:
            return
        group = self._groups[self._grid.row]
        if self._by is not Grouping.TEST and set(group.kinds) == {Kind.MISSING_LIBRARY}:
            model = self._model()
            self.app.list_libraries(self.selection & (Filter() if model is None else where("model", model)))
            return
        if (by := finer(group, self._by)) is None:
            self.action_samples()
            return
        self._trail.append(_Step(self._by, group.text, self._grid.column))
        self._by, self.all_marked = by, False
        self._regroup(None)

    def action_by_test(self) -> None:
        if self._left_for_tests:
            self.action_back()
            return
        text = self._groups[self._grid.row].text if self._groups else ""
        self._left_for_tests = _Step(self._by, text, self._grid.column)
        self._by, self._groups, self.all_marked = Grouping.TEST, [], False
        self.reload()

    def action_back(self) -> None:
        if not (self._left_for_tests or self._trail):
            super().action_back()
            return
        step, self._left_for_tests = self._left_for_tests or self._trail.pop(), None
        self._by, self._grid.column, self.all_marked = step.by, step.column, False
        self._regroup(step.text)

    def action_samples(self) -> None:
        if behind := self._behind():
            self.app.list_samples(behind)

    def action_sort(self) -> None:
        self._sorted_by = self._model()
        self._regroup(None)

    def _model(self) -> str | None:
        """Returns the model whose column has the cursor, if any."""
        models = cause_table.models(self._totals)
        return models[self._grid.column - 1] if 0 < self._grid.column <= len(models) else None

    def _level(self) -> Filter:
        """Returns the filter for all the samples in view."""
        terms = tuple(term for step in self._trail for term in where(step.by, step.text).terms)
        return self.selection & (Filter(terms) if terms else NOT_PASSED)

    def _behind(self) -> Filter | None:
        """Returns the filter for the samples under the cursor."""
        if not self._groups:
            return None
        model, level = self._model(), self._level() if self._trail else self.selection
        whose = Filter() if model is None else where("model", model)
        level &= NOT_PASSED if self._by is Grouping.TEST else Filter()  # an override may have passed some
        return level & where(self._by, self._groups[self._grid.row].text) & whose

    def _take(self, counts: list[FailureCount]) -> None:
        self._failures, self._totals = counts, Counter()
        for count in counts:
            self._totals[count.model] += count.samples
        self._regroup(self._groups[self._grid.row].text if self._groups and self._grid.row else None)

    def _regroup(self, under_cursor: str | None) -> None:
        """Shows the current level, with the cursor on the row that has this text, or else on the first."""
        counts = self._failures
        for step in self._trail:
            counts = [count for count in counts if getattr(count, step.by) == step.text]
        self._groups = sorted(
            grouped(counts, self._by), key=lambda group: -group.models[self._sorted_by or ""]
        )
        self._grid.row = next((n for n, group in enumerate(self._groups) if group.text == under_cursor), 0)
        self._blames.show(cause_table.blames(self._groups))
        self.redraw()

    def redraw(self) -> None:
        samples = counted(sum(group.count for group in self._groups), "sample")
        crumbs = " › ".join(look.shortened(step.text, _CRUMB_WIDTH) for step in self._trail)
        place = (crumbs or self.PLACE, f"{counted(len(self._groups), self._by)} of {samples}")
        self.title_bar.show_place(look.joined(*place, "all marked" if self.all_marked else "").plain)
        rows = min(len(self._groups) + 2, self.size.height // 2)
        self._grid.styles.height = rows if self._beside.display else "1fr"
        self._grid.show(*cause_table.layout(self._groups, self._by, self._totals, self.size.width))

    def on_grid_moved(self) -> None:
        if (behind := self._behind()) is None:
            self._details.show("Nothing here has failed. / changes the filter, and Esc goes back.")
            self._beside.show([])
            return
        known, summary = self._example
        group = self._groups[self._grid.row]
        summary = summary if known == behind else ""
        self._details.show(cause_table.details(group, self._by, self._model(), self._totals, summary))
        if known != behind:
            read = partial(_example, behind, whole=self._beside.display)
            self._example_loader.load(read, partial(self._illustrate, behind))

    def on_resize(self) -> None:
        self._example = None, ""  # The pane for a whole example may have appeared.

    def _illustrate(self, behind: Filter, example: _Example) -> None:
        self._example = behind, example.summary
        self._beside.border_title = example.title
        self._beside.show(example.overview)
        self.on_grid_moved()


def _example(selection: Filter, session: Session, *, whole: bool) -> _Example:
    """Reads one of the selected samples. Its diagnostics and code are read only if `whole` is set."""
    if (sample := queries.example(session, selection)) is None:
        return _Example("", Text(), [])
    overview = case_text.overview(cases.get(session, sample.id)) if whole else []
    return _Example(sample.summary, case_text.identity(sample), overview)
