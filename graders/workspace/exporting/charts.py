"""Draws trends and score grids. Importing this module loads Matplotlib, which is slow."""

import io
import math
import textwrap
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from graders.model.graded_by import GradedBy
from graders.model.score import Score
from graders.model.text import one_line
from graders.workspace.analysis import wording
from graders.workspace.analysis.trends import Trend
from graders.workspace.exporting import grids
from graders.workspace.exporting.grids import ScoreGrid

_BLUE, _RED, _GREY, _INK = "#2563b0", "#c62f2f", "#5c6675", "#16202e"
_COLOURS = ("#5b9be0", "#eda84c", "#5fb89a", "#b48ad6", "#e58585", "#9aa5b4", "#c4c25a", "#62c5dc")
_MOST_BARS = 3
"""The most bars that one group gets. More models get a heat map."""
_WIDTH = 7.5
"""The width of a panel, in inches."""
_MOST_LABELS = 12
_STYLE: dict[str, Any] = {
    "text.parse_math": False,  # a name may hold dollar signs
    "font.size": 11,
    "figure.constrained_layout.h_pad": 0.1,
    "figure.constrained_layout.w_pad": 0.1,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#b6bdc8",
    "axes.axisbelow": True,
    "grid.color": "#e6e9ee",
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "xtick.major.pad": 6,
    "ytick.major.pad": 6,
    "svg.fonttype": "none",
    "svg.hashsalt": "codeeval",
    "pdf.fonttype": 42,
}
_NO_METADATA = {
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
    "pdf": {"CreationDate": None},
    "png": {},
}
FORMATS = tuple(_NO_METADATA)


class Panel(NamedTuple):
    title: str
    draw: Callable[[Axes], None]
    note: str
    height: float
    width: float = _WIDTH


def trend_panel(trend: Trend) -> Panel:
    depth = GradedBy.common_to([way for point in trend.points for way in point.score.ways])
    note = f"Graded by {depth}. The band is the 95% interval."
    if overridden := sum(point.score.overridden for point in trend.points):
        note += f" Overridden: {overridden:,}."
    if any(point.score.coverage for point in trend.points):
        note += " Some problems have no reply."
    if any(point.is_drop for point in trend.points):
        note += " Red marks a significant drop, in points."
    if any(point.score.decided < point.score.total for point in trend.points):
        note += " A hollow point has pending or ungraded samples, which count as not passed."
    return Panel(trend.title, partial(_draw_trend, trend), note, 4.2)


def grid_panel(grid: ScoreGrid, models: Sequence[str]) -> Panel:
    """Returns bars with their intervals or, for many models on several groups, a heat map.

    `models` are those of the whole figure, so that each has one colour in all panels.
    """
    note = " ".join(grid.remarks())
    if len(grid.rows) == 1 or len(grid.columns) <= _MOST_BARS:
        colours = [_COLOURS[models.index(column.label) % len(_COLOURS)] for column in grid.columns]
        note = f"The lines are 95% intervals. {note}"
        return Panel(
            grid.title,
            partial(_draw_bars, grid, colours),
            note,
            2 + len(grid.rows) * (0.1 + 0.22 * len(grid.columns)),
        )
    height, width = 2.1 + 0.36 * len(grid.rows), max(_WIDTH, 2.5 + 0.6 * len(grid.columns))
    return Panel(grid.title, partial(_draw_heat, grid), f"Percent passed. {note}", height, width)


def picture(panels: Sequence[Panel], file_format: str, footnote: str = "") -> bytes:
    """Draws the panels, two to a row, whatever the user's own settings for Matplotlib."""
    across = min(2, len(panels))
    width = max(panel.width for panel in panels)
    heights = [
        max(panel.height + 0.16 * len(_note_lines(panel)) for panel in panels[start : start + across])
        for start in range(0, len(panels), across)
    ]
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # Matplotlib warns of characters that the font lacks.
        figure = Figure(figsize=(width * across, sum(heights)), layout="constrained")
        places = figure.add_gridspec(len(heights), across, height_ratios=heights, wspace=0.05, hspace=0.05)
        for number, panel in enumerate(panels):
            part = figure.add_subfigure(places[divmod(number, across)])
            part.suptitle(one_line(panel.title, 62), x=0.01, ha="left", size=13, weight="bold")
            part.supxlabel("\n".join(_note_lines(panel)), x=0.01, ha="left", size=9, color=_GREY)
            panel.draw(part.add_subplot())
        if footnote:
            figure.supxlabel(one_line(footnote, 110 * across), size=9, color=_GREY)
        file = io.BytesIO()
        dots_per_inch = min(200, 8000 / max(figure.get_size_inches()))
        figure.savefig(file, format=file_format, dpi=dots_per_inch, metadata=_NO_METADATA[file_format])
    return file.getvalue()


def _note_lines(panel: Panel) -> list[str]:
    return textwrap.wrap(one_line(panel.note, 2000), 108, max_lines=6, placeholder=" …")


def _draw_trend(trend: Trend, axes: Axes) -> None:
    points = trend.points
    gaps = [after.step - before.step for before, after in pairwise(points)]
    # Steps that are spaced too unevenly are not drawn to scale, since their labels would collide.
    is_to_scale = min(gaps) * 20 > sum(gaps) or max(gaps) < min(gaps) * 4
    xs = [point.step if is_to_scale else place for place, point in enumerate(points)]
    ys = [point.score.score if point.score.decided else math.nan for point in points]
    lows, highs = zip(*(_interval(point.score) for point in points), strict=True)
    axes.fill_between(xs, lows, highs, color=_BLUE, alpha=0.13, linewidth=0)
    axes.plot(xs, ys, color=_BLUE, linewidth=2)
    for point, x, y in zip(points, xs, ys, strict=True):
        colour = _RED if point.is_drop else _BLUE
        axes.plot(
            x,
            y,
            "o",
            color=colour,
            markersize=7,
            zorder=3,
            mfc="white" if grids.mark(point.score) else colour,
        )
        label = partial(axes.annotate, xy=(x, y), textcoords="offset points", ha="center", color=colour)
        if point.is_drop and point.before:
            before = [earlier.entrant for earlier in points].index(point.before)
            axes.plot([xs[before], x], [ys[before], y], color=_RED, linewidth=2, zorder=2.1)
            label(f"{y:.1%}\n▼ {100 * abs(ys[before] - y):.1f}", xytext=(0, -9), va="top", weight="bold")
        elif len(points) <= _MOST_LABELS and point.score.decided:
            label(f"{y:.1%}", xytext=(0, 9), size=10)
    stride = math.ceil(len(points) / _MOST_LABELS)
    axes.set_xticks(xs[::stride], [point.label for point in points[::stride]])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.margins(x=0.07, y=0.18)
    low, high = axes.get_ylim()
    axes.set_yticks([tick for tick in axes.get_yticks() if max(low, 0) <= tick <= min(high, 1)])
    axes.grid(axis="y")


def _interval(score: Score) -> tuple[float, float]:
    return score.interval(score.score) if wording.has_interval(score) else (math.nan, math.nan)


def _draw_bars(grid: ScoreGrid, colours: Sequence[str], axes: Axes) -> None:
    """Draws a bar for each model or, where there are several groups, a cluster of bars for each group."""
    if len(grid.rows) == 1:
        labels = [column.label for column in grid.columns]
        for place, column in enumerate(grid.columns):
            _draw_bar(axes, column.overall, place, 0.7, colours[place])
    else:
        labels, height = [row.label for row in grid.rows], 0.76 / len(grid.columns)
        for place, row in enumerate(grid.rows):
            for number, score in enumerate(row.scores):
                if score:
                    _draw_bar(axes, score, place - 0.38 + (number + 0.5) * height, height, colours[number])
        keys = [Patch(color=colour) for colour in colours]
        names = [_wrapped(column.label, 56 // len(keys)) for column in grid.columns]
        above: dict[str, Any] = {"loc": "lower center", "bbox_to_anchor": (0.45, 1), "borderaxespad": 0}
        axes.legend(keys, names, ncols=len(keys), frameon=False, fontsize=10, handlelength=1, **above)
    axes.set_yticks(range(len(labels)), [_wrapped(label, 28) for label in labels])
    axes.set(xlim=(0, 1.12), ylim=(len(labels) - 0.4, -0.6), xticks=[0, 0.25, 0.5, 0.75, 1])
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="x")


def _draw_bar(axes: Axes, score: Score, y: float, height: float, colour: str) -> None:
    axes.barh(y, end := score.score, height=height * 0.9, color=colour)
    if wording.has_interval(score):
        start, end = _interval(score)
        axes.plot([start, end], [y, y], color=_INK, marker="|", markersize=6, linewidth=1.2)
    text = f"{score.score:.1%}{grids.mark(score)}" if score.decided else grids.NOTHING
    axes.annotate(text, (end, y), xytext=(6, 0), textcoords="offset points", va="center", size=10)


def _draw_heat(grid: ScoreGrid, axes: Axes) -> None:
    shares = [
        [
            score_or_none.score if score_or_none and score_or_none.decided else math.nan
            for score_or_none in row.scores
        ]
        for row in grid.rows
    ]
    axes.pcolormesh(shares, cmap="Blues", vmin=-0.1, vmax=1.6, edgecolors="white", linewidth=2)
    for y, row in enumerate(grid.rows):
        for x, (score, share) in enumerate(zip(row.scores, shares[y], strict=True)):
            text = grids.NOTHING if math.isnan(share) else f"{100 * share:.1f}{grids.mark(score)}"
            weight = "normal" if y else "bold"
            axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", color=_INK, weight=weight)
    labels, room = [column.label for column in grid.columns], 58 // len(grid.columns)
    places = [x + 0.5 for x in range(len(labels))]
    if room >= 14 or max(map(len, labels)) <= room:
        axes.set_xticks(places, [_wrapped(label, room) for label in labels])
    else:
        slanted: dict[str, Any] = {"rotation": 30, "ha": "right", "rotation_mode": "anchor", "size": 10}
        axes.set_xticks(places, [_wrapped(label, 26) for label in labels], **slanted)
    axes.set_yticks([y + 0.5 for y in range(len(grid.rows))], [one_line(row.label, 30) for row in grid.rows])
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)


def _wrapped(label: str, width: int) -> str:
    return "\n".join(textwrap.wrap(one_line(label, width * 3), width))
