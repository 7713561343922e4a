"""The table of problems, which reads only the rows near those in view."""

from collections.abc import Mapping, Sequence

from rich.cells import cell_len
from rich.text import Text
from textual import getters

from graders.model.problem_results import ProblemResults, Solver
from graders.workspace.analysis import problem_list
from graders.workspace.analysis.problem_list import Order, SortKey
from store import problem_results
from store.filters import Filter
from tui import look, names
from tui.shell import Shell
from tui.widgets.grid import Column, Grid

_PAGE = 60
_RATE_WIDTH, _MAX_NAME = 6, 24
_MAX_PLACE = 28
_MIN_CAUSE, _MAX_CAUSE = 12, 80
_NOTES = {False: 8, True: 20}
"""The width of the column of findings, by whether the screen is wide."""
_WEAK = 0.8
_RATE_COLOURS: dict[float | None, str] = {None: look.QUIET, 0: look.BAD, 1: look.GOOD}
_FIGURES = (SortKey.PASS_RATE, SortKey.STRENGTH, SortKey.FINDINGS)
"""The sort key of each column that stands between the id and the models."""


class ProblemTable(Grid):
    app = getters.app(Shell)

    def __init__(self) -> None:
        super().__init__(labels=2)
        self._ids: Sequence[int] = ()
        self._scope = Filter()
        self._solvers: Sequence[Solver] = ()
        self._places: Sequence[str] = ()
        self._shown_places: Mapping[str, str] = {}
        self._problems: Mapping[int, ProblemResults] = {}
        self._key_width = self._shown_key_width = len("id")

    @property
    def current(self) -> ProblemResults | None:
        return self._problem(self.row) if self._ids else None

    @property
    def solver(self) -> Solver | None:
        """The model whose column has the cursor, if any."""
        index = self.column - len(_FIGURES)
        return self._solvers[index] if 0 <= index < len(self._solvers) else None

    @property
    def column_order(self) -> Order:
        """The order that sorts by the cursor's column."""
        if self.solver:
            return Order(SortKey.PASS_RATE, (self.solver,))
        return Order(_FIGURES[self.column] if self.column < len(_FIGURES) else SortKey.PLACE)

    def take(
        self, ids: Sequence[int], scope: Filter, overview: problem_list.Overview, *, from_top: bool
    ) -> None:
        """Shows a new list. The cursor stays on its problem or, if that is gone, on the same row."""
        was = self._ids[self.row] if self._ids else None
        if from_top:
            self.row = 0
        elif was is not None and was in ids:
            self.row = ids.index(was)
        self._ids, self._scope, self._problems = ids, scope, {}
        self._solvers = overview.solvers if len(overview.solvers) > 1 else ()
        self._places = overview.places if len(overview.places) > 1 else ()
        if ids:
            self._read_around(min(self.row, len(ids) - 1))
        self.lay_out()

    def lay_out(self) -> None:
        is_wide = self.screen.has_class("-wide")
        self._shown_places = names.fit(self._places, min(_MAX_PLACE, self.room // 5))
        self._shown_key_width = min(self._key_width, self.room // 4)
        caught = "mutants caught" if is_wide else "caught"
        columns = [
            Column(
                "group" if self._places else "", max(map(cell_len, self._shown_places.values()), default=0)
            ),
            Column("id", self._shown_key_width),
            Column("passes", _RATE_WIDTH, right=True),
            Column(caught, len(caught) + 1, right=True),
            Column("findings", _NOTES[is_wide], right=not is_wide),
        ]
        labels = list(map(problem_list.label, self._solvers))
        room = self.room - sum(column.width + 1 for column in columns)
        model_width = (room - _MIN_CAUSE) // max(1, len(labels)) - 1
        shown = names.fit(labels, min(_MAX_NAME, max(_RATE_WIDTH + 2, model_width)))
        models = [Column(shown[name], max(_RATE_WIDTH, cell_len(shown[name])), right=True) for name in labels]
        room -= sum(column.width + 1 for column in models)
        cause = Column("cause", min(_MAX_CAUSE, max(_MIN_CAUSE, room)))
        self.show([*columns, *models, cause], len(self._ids), self._cells_of)

    def _read_around(self, index: int) -> None:
        with self.app.scored.read() as session:
            near = self._ids[max(0, index - _PAGE) : index + _PAGE]
            self._problems = problem_results.read(session, near, self._scope)
        self._key_width = max(
            [self._key_width, *(cell_len(problem.key) for problem in self._problems.values())]
        )

    def _problem(self, index: int) -> ProblemResults | None:
        if self._ids[index] not in self._problems:
            known_width = self._key_width
            self._read_around(index)
            if self._key_width > known_width:
                self.call_later(self.lay_out)
        return self._problems.get(self._ids[index])

    def _cells_of(self, index: int) -> Sequence[Text]:
        if (problem := self._problem(index)) is None:
            return ()
        strength = problem_list.strength(problem.mutants, problem.mutants_caught)
        colour = look.QUIET if strength is None else look.BAD if strength < _WEAK else ""
        return [
            look.line(self._shown_places.get(problem_list.place(problem), ""), look.QUIET),
            Text(look.shortened(problem.key, self._shown_key_width, keep_end=True)),
            _rate(problem.verdicts.pass_rate),
            Text(problem_list.caught(problem), colour),
            _notes(problem, is_brief=not self.screen.has_class("-wide")),
            *(_rate(problem.pass_rate_of(solver)) for solver in self._solvers),
            look.line(problem.commonest_cause),
        ]


def _rate(rate: float | None) -> Text:
    colour = _RATE_COLOURS.get(rate, look.WARNING)
    return Text(problem_list.percent(rate), colour)


def _notes(problem: ProblemResults, *, is_brief: bool) -> Text:
    """Names a problem's flaw and findings. Where room is short, it counts the findings."""
    flaw = "flaky" if problem.flaky else "flawed" if problem.flaw else ""
    if is_brief:
        others = str(problem.findings.total() or "")
    else:
        others = ", ".join(kind for kind in problem.findings if kind != flaw)
    return Text(" ").join(filter(None, (Text(flaw, look.BAD), Text(others, look.WARNING))))
