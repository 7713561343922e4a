"""The panes below the heat map, with the statuses, kinds of failure and examples of one score."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from graders.model.cause import CauseCount
from graders.model.score import Score
from graders.workspace.analysis import wording
from graders.workspace.analysis.boards import Axis, Pivot, board
from graders.workspace.analysis.causes import NOT_PASSED, Grouping, causes
from store import cases, queries
from store.database import Session
from store.filters import Filter, where
from tui import look, names
from tui.widgets import case_text
from tui.widgets.loader import Loader
from tui.widgets.text_pane import Paragraph, TextPane, prose

_EXAMPLES, _EXAMPLE_LINES = 3, 24
_MIN_KINDS_HEIGHT = 5
_REST_SECONDS = 0.08
"""How long the cursor must rest, since reading and highlighting are slower than a held key repeats."""


class _Facts(NamedTuple):
    kinds: Sequence[CauseCount]
    examples: Sequence[Paragraph] = ()
    """A sample of each of the commonest kinds."""
    benchmarks: Sequence[tuple[str, Score]] = ()
    """The same model's overall score on each benchmark."""


class ScoreInsight(Horizontal):
    """Shows a score's kinds of failure and, given room, its row, its model's other scores and examples."""

    def __init__(self) -> None:
        super().__init__()
        self._kinds, self._row = TextPane("Kinds of failure"), TextPane("Statuses")
        self._benchmarks = TextPane("This model on every benchmark")
        self._examples = TextPane("Examples", id="beside")
        for pane in (self._kinds, self._row, self._benchmarks, self._examples):
            pane.can_focus = False
        self._row.display = self._benchmarks.display = False
        self._loader = Loader(self)
        self._selection: Filter | None = None
        self._across: Sequence[tuple[str, Score]] = ()
        self._current = ""

    def compose(self) -> ComposeResult:
        yield from (Vertical(self._row, self._benchmarks, self._kinds), self._examples)

    def show(self, selection: Filter, across: Sequence[tuple[str, Score]], current: str) -> None:
        """Shows the score whose samples `selection` selects.

        `across` has each score of its row with the column's name, and `current` names its own column.
        """
        self._across, self._current = across, current
        if selection != self._selection:
            self._selection = selection
            self.set_timer(_REST_SECONDS, partial(self._load, selection))

    def forget(self) -> None:
        """Makes the next `show` read the database again."""
        self._selection = None

    def on_resize(self) -> None:
        self.call_after_refresh(self._load, self._selection)

    def _load(self, selection: Filter | None) -> None:
        if selection is not None and selection == self._selection:
            self._loader.load(partial(_read, selection, is_wide=self._examples.display), self._draw)

    def _draw(self, facts: _Facts) -> None:
        width, room = self._kinds.scrollable_content_region.width - 1, self.size.height - _MIN_KINDS_HEIGHT
        for pane, scores in ((self._row, self._across), (self._benchmarks, facts.benchmarks)):
            pane.styles.height = height = len(scores) + 2
            pane.display = len(scores) > 1 and height <= room
            if pane.display:
                room -= height
                pane.show(_status_bars(scores, self._current, width))
        self._kinds.show(_kind_bars(facts.kinds, width))
        self._examples.show(facts.examples)


def _read(selection: Filter, session: Session, *, is_wide: bool) -> _Facts:
    kinds = causes(session, selection, Grouping.KIND)
    if not is_wide:
        return _Facts(kinds)
    examples: list[Paragraph] = []
    for kind in kinds[:_EXAMPLES]:
        if sample := queries.example(session, selection & NOT_PASSED & where("kind", kind.text)):
            examples += prose(
                look.joined(look.line(kind.text, f"bold {look.BAD}"), case_text.identity(sample))
            )
            examples += [*case_text.overview(cases.get(session, sample.id))[:_EXAMPLE_LINES], *prose("")]
    model = selection.without("benchmark", "variant", "group", "lang", "level")
    by_benchmark = board(session, model, Pivot(Axis.BENCHMARK, Axis.MODEL))
    if by_benchmark is None or len(by_benchmark.columns) > 1:
        return _Facts(kinds, examples)
    return _Facts(
        kinds,
        examples,
        [(row.label, by_benchmark.scores[row, by_benchmark.columns[0]]) for row in by_benchmark.rows],
    )


def _kind_bars(kinds: Sequence[CauseCount], width: int) -> list[Paragraph]:
    if not kinds:
        return prose("Nothing here has failed so far.", look.QUIET)
    label = min(width // 2, max(look.line(kind.text or "(none)").cell_len for kind in kinds))
    total = sum(kind.count for kind in kinds)
    rows = []
    for kind in kinds:
        row = look.line(look.shortened(kind.text or "(none)", label))
        row.align("left", label)
        row.append(f" {kind.count:{len(f'{total:,}') + 1},} ").append(
            f"{kind.count / total:4.0%} ", look.QUIET
        )
        row.append("▇" * max(1, round((width - row.cell_len) * kind.count / total)), look.BAD)
        rows += prose(row)
    return rows


def _status_bars(scores: Sequence[tuple[str, Score]], current: str, width: int) -> list[Paragraph]:
    """Draws each named score's statuses as a bar, with the current one's name in bold."""
    shown = names.fit((name for name, _ in scores), width * 2 // 5)
    label = max((Text(text).cell_len for text in shown.values()), default=0)
    rows = []
    for name, score in scores:
        row = Text.assemble((shown[name], f"bold {look.ACCENT}" if name == current else ""))
        row.align("left", label)
        row.append(f" {f'{score.score:.1%}' if wording.has_interval(score) else '':>6} ")
        rows += prose(row + look.status_mix(score, max(1, width - row.cell_len)))
    return rows
