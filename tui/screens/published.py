"""The screen that sets our verdicts beside the published ones."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from graders.model.score import Cell
from graders.model.text import natural
from graders.workspace.analysis import published
from graders.workspace.analysis.published import Agreement, Disagreement, JudgeAgreement, JudgeCheck
from store.filters import Filter
from tui import look, names
from tui.screens import page, triage
from tui.widgets.grid import Column, Grid, fitted
from tui.widgets.lines import Lines

_HEADINGS = ("samples", "published", "ours", "agree")


class PublishedScreen(triage.FilteredPage):
    PLACE = "Published"
    AUTO_FOCUS = "Grid"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(
        page.BACK,
        Binding("enter", "samples", "Samples", tooltip="List the samples of this score or difference"),
        triage.FILTER,
        page.HELP,
    )

    def __init__(self, current: Filter) -> None:
        super().__init__(current)
        self._rows: list[tuple[Agreement, Disagreement | None]] = []
        self._judges: list[tuple[JudgeCheck, JudgeAgreement]] = []
        """How far each judge agrees with other verdicts. These rows stand above the models'."""
        self._grid, self._details = Grid(), Lines("Counting…", classes="details")

    def body(self) -> ComposeResult:
        yield from (self.filter_bar, self._grid, self._details)

    def reload(self) -> None:
        current = self.selection
        self.loader.load(lambda session: published.agreements(session, current), self._take)

    def action_samples(self) -> None:
        if self._grid.row < len(self._judges):
            self.app.list_samples(self._judges[self._grid.row][0].selection() & self.selection)
        elif self._rows:
            agreement, difference = self._rows[self._grid.row - len(self._judges)]
            self.app.list_samples(agreement.selection(difference) & self.selection)

    def _take(self, agreements: list[Agreement]) -> None:
        self._judges = list(published.of_judges(agreements).items())
        self._rows = [
            (agreement, difference)
            for agreement in sorted(
                agreements, key=lambda agreement: (agreement.cell.benchmark, natural(agreement.cell.model))
            )
            if agreement.has_published
            for difference in (None, *(difference for difference, _ in agreement.differences.most_common()))
        ]
        self.redraw()

    def redraw(self) -> None:
        places = _places([agreement for agreement, _ in self._rows])
        group = max(map(len, places.values()), default=0)
        models = names.fit(
            {agreement.cell.model for agreement, _ in self._rows}, max(16, self.size.width - 42 - group)
        )
        rows = [_judge_cells(*judge) for judge in self._judges]
        rows += [
            _cells(agreement, difference, f"{models[agreement.cell.model]} · {places[agreement.cell]}")
            for agreement, difference in self._rows
        ]
        columns = fitted(_HEADINGS, [row[1:] for row in rows], right=_HEADINGS)
        room = max(20, self._grid.room - 1 - sum(column.width + 1 for column in columns))
        width = min(room, max((row[0].cell_len for row in rows), default=0) + 2)
        self._grid.fill(
            [Column("model, and its differences by cause", max(width, min(room, 36))), *columns], rows
        )

    def on_grid_moved(self) -> None:
        self._details.set_class(not (self._rows or self._judges), "wrapped")
        if self._grid.row < len(self._judges):
            self._details.show(_judge_details(*self._judges[self._grid.row]))
            return
        if not self._rows:
            self._details.show(published.NONE)
            return
        agreement, difference = self._rows[self._grid.row - len(self._judges)]
        cell, count = agreement.cell, agreement.differences.total()
        undecided = f"{agreement.undecided:,} ungraded or pending are left out" if agreement.undecided else ""
        self._details.show(
            look.lines(
                look.joined(cell.model, cell.benchmark, cell.variant, cell.group),
                look.joined(f"{count:,} of {agreement.samples:,} verdicts differ", undecided),
                look.line(difference.reason if difference else "", look.QUIET),
            )
        )


def _places(agreements: list[Agreement]) -> dict[Cell, str]:
    """Names each cell's group, after its variant if there are several, as with rounds of self-repair."""
    cells = {agreement.cell for agreement in agreements}
    has_variants = len({cell.variant for cell in cells}) > 1
    parts = {cell: (cell.variant if has_variants else "", cell.group, cell.fixed_language) for cell in cells}
    return {cell: " ".join(filter(None, words)) for cell, words in parts.items()}


def _judge_cells(check: JudgeCheck, agreement: JudgeAgreement) -> list[Text]:
    verdicts, share, *_ = agreement.texts()
    title = f"judge against {check.against} · {check.judge}"
    return [look.line(title, "bold"), Text(verdicts), Text(), Text(), Text(share)]


def _judge_details(check: JudgeCheck, agreement: JudgeAgreement) -> Text:
    verdicts, share, kappa, passes, fails = agreement.texts()
    other = "your overrides" if check.against == published.OVERRIDES else "the publishers"
    return look.lines(
        look.line(f"The judge {check.judge} agrees with {other} on {share} of {verdicts}"),
        look.line(f"It passes {passes} that {other} fail, and fails {fails} that they pass"),
        look.line(f"Cohen's kappa is {kappa}, where 1 is full agreement and 0 is chance", look.QUIET),
    )


def _cells(agreement: Agreement, difference: Disagreement | None, title: str) -> list[Text]:
    if difference is None:
        _, _, *figures, _ = agreement.texts()
        return [look.line(title, "bold"), *map(Text, figures)]
    count, was = f"{agreement.differences[difference]:,}", "passed" if difference.published else "failed"
    return [
        Text("  ") + look.line(difference.reason),
        Text(count),
        Text(was),
        look.status(difference.status),
        Text(),
    ]
