"""One benchmark's scores over a training run, as a plot. Importing it is slow, as it needs NumPy."""

import math
from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual_plot import HiResMode, NumericAxisFormatter, PlotWidget

from graders.workspace.analysis import wording
from graders.workspace.analysis.trends import Point, Trend
from tui import look
from tui.widgets.lines import Lines
from tui.widgets.score_table import DROP

_MARGIN, _FRAME_ROWS = 5, 4
_TICK_STEPS, _ROWS_APART = (1, 2, 5, 10, 20, 25, 50), (2, 3, 4)


class _Labels(NumericAxisFormatter):
    def __init__(self, labels: dict[float, str]) -> None:
        self._labels = labels

    def get_labels_for_ticks(self, ticks: Sequence[float]) -> list[str]:
        return [self._labels[tick] for tick in ticks]


class TrendPlot(PlotWidget, can_focus=False):
    def __init__(self) -> None:
        super().__init__(allow_pan_and_zoom=False)
        self._trend: Trend | None = None
        self._cursor: Point | None = None
        self._limits = 0.0, 1.0
        # The cursor has a line of its own, since drawing the plot anew for each key would be slow.
        self._caret = Lines(classes="line caret")

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield self._caret

    def on_mount(self) -> None:
        self.margin_top, self.margin_bottom, self.margin_left = 0, 2, _MARGIN
        self.call_next(self._draw)  # the base class clears the plot after this

    def on_resize(self) -> None:
        self._draw()

    def show(self, trend: Trend, cursor: Point | None) -> None:
        """Shows a trend, with the cursor under one of its points or none."""
        is_new, self._trend, self._cursor = trend != self._trend, trend, cursor
        if is_new:
            self.border_title = look.line(f"{trend.benchmark} {trend.variant}", "bold")
        if self.is_mounted:
            self._draw() if is_new else self._draw_caret()

    def _draw_caret(self) -> None:
        caret, (left, right) = Text(), self._limits
        if self._cursor:
            cell = int((self._cursor.step - left) / (right - left) * (self.size.width - _MARGIN - 2))
            caret = Text(" " * (_MARGIN + 1 + cell) + "▲", f"bold {look.WARNING}")
        self._caret.show(caret)

    def _draw(self) -> None:
        if (trend := self._trend) is None:
            return
        # A score that is still being graded would look like a drop.
        settled = [point for point in trend.points if wording.has_interval(point.score)]
        intervals = [[100 * end for end in point.score.interval(point.score.score)] for point in settled]
        self.clear()
        self._scale_steps(trend.points)
        per_row = self._scale_scores([end for interval in intervals for end in interval] or [0, 100])
        steps, scores = [point.step for point in settled], [100 * point.score.score for point in settled]
        if len(settled) > 1:
            self.plot(steps, scores, look.ACCENT, HiResMode.BRAILLE)
        for point, score, (low, high) in zip(settled, scores, intervals, strict=True):
            # `errorbar` is symmetric about the score, which these intervals are not.
            heights = [*(low + row * per_row for row in range(math.ceil((high - low) / per_row))), high]
            self.scatter([point.step] * len(heights), heights, "│", look.BAD if point.is_drop else look.QUIET)
            marker, colour = (DROP, look.BAD) if point.is_drop else ("●", look.ACCENT)
            self.scatter([point.step], [score], marker, f"bold {colour}")
        self._draw_caret()

    def _scale_steps(self, points: Sequence[Point]) -> None:
        """Labels as many of the points as there is room for."""
        first, last = points[0].step, points[-1].step
        padding = (last - first) / 25 or 1
        self._limits = first - padding, last + padding
        self.set_xlimits(*self._limits)
        per_cell = (last - first + 2 * padding) / max(1, self.size.width - _MARGIN - 2)
        gap = (max(len(point.label) for point in points) + 2) * per_cell
        labels: dict[float, str] = {}
        for point in points:
            if not labels or point.step - max(labels) >= gap:
                labels[point.step] = point.label
        self.set_xticks(list(labels))
        self.set_x_formatter(_Labels(labels))

    def _scale_scores(self, percentages: Sequence[float]) -> float:
        """Fits the scale so that ticks are a whole number of rows apart. Returns the height of a row."""
        low, high = min(percentages), max(percentages)
        rows = max(3, self.size.height - _FRAME_ROWS)

        def needed(per_row: float) -> int:
            return round(high / per_row) - round(low / per_row) + 1

        scales = ((step / apart, step) for step in _TICK_STEPS for apart in _ROWS_APART)
        per_row, step = min((scale for scale in scales if needed(scale[0]) <= rows), default=(100.0, 100))
        bottom = (round(low / per_row) - (rows - needed(per_row)) // 2 - 0.5) * per_row
        self.set_ylimits(bottom, bottom + rows * per_row)
        ticks = [tick for tick in range(0, 101, step) if bottom < tick < bottom + rows * per_row]
        self.set_yticks(ticks)
        self.set_y_formatter(_Labels({tick: f"{tick}%" for tick in ticks}))
        return per_row
