"""Writes the score grids as LaTeX tables, with all untrusted text escaped."""

import math
import re
from collections.abc import Iterator, Sequence

from graders.model.text import one_line
from graders.workspace.exporting import grids
from graders.workspace.exporting.grids import ScoreGrid, ScoreRow
from graders.workspace.exporting.selected import Selected

_WIDTH = 120
"""About how many characters fit on a line, once shrunk. Further models go in a block below."""
_FIGURE_WIDTH = 9
_ESCAPES = {
    **{character: rf"\{character}" for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*`"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "…": r"\ldots{}",
    grids.INCOMPLETE: r"$^\dagger$",
}


def tables(source: Selected) -> Iterator[bytes]:
    lines = [r"% Needs \usepackage{booktabs,graphicx}"]
    for grid in grids.grids(source):
        lines += _table(grid, source.selection)
    return (f"{line}\n".encode() for line in lines)


def escaped(text: str) -> str:
    plain = "".join(_ESCAPES.get(character, character) for character in one_line(text, 2000))
    return re.sub("-(?=-)", "-{}", plain)


def _table(grid: ScoreGrid, selection: str) -> Iterator[str]:
    within = [f"Of the samples that match {selection}."] if selection else []
    caption = " ".join(map(escaped, [f"Pass@k on {grid.title}, in percent.", *within, *grid.remarks()]))
    yield from ("", r"\begin{table}[htbp]", r"\centering", rf"\caption{{{caption}}}")
    for block in _blocks(grid):
        yield r"\par\medskip\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
        yield from _tabular(grid, block)
        yield "}"
    yield r"\end{table}"


def _blocks(grid: ScoreGrid) -> list[range]:
    """Splits the columns' indexes into blocks of even size that fit on a line."""
    width = sum(max(len(column.label) + 2, len(column.ks) * _FIGURE_WIDTH) for column in grid.columns)
    places = range(len(grid.columns))
    size = math.ceil(len(places) / math.ceil(width / _WIDTH))
    return [places[start : start + size] for start in places[::size]]


def _tabular(grid: ScoreGrid, places: Sequence[int]) -> Iterator[str]:
    columns = [grid.columns[place] for place in places]
    ks = [k for column in columns for k in column.ks]
    yield rf"\begin{{tabular}}{{l{'c' * len(ks)}}}"
    yield r"\toprule"
    yield _line(
        "", [rf"\multicolumn{{{len(column.ks)}}}{{c}}{{{escaped(column.label)}}}" for column in columns]
    )
    rules, start = [], 2
    for column in columns:
        rules.append(rf"\cmidrule(lr){{{start}-{start + len(column.ks) - 1}}}")
        start += len(column.ks)
    yield " ".join(rules)
    yield _line("group", [f"pass@{k}" for k in ks])
    for number, row in enumerate(grid.rows):
        if number < 2:
            yield r"\midrule"
        yield _line(row.label, [_figure(row, place, k) for place in places for k in grid.columns[place].ks])
    yield r"\bottomrule"
    yield r"\end{tabular}%"


def _line(label: str, cells: Sequence[str]) -> str:
    return " & ".join([escaped(label), *cells]) + r" \\"


def _figure(row: ScoreRow, place: int, k: int) -> str:
    """Formats one pass@k, in bold if it is the best of several in its row."""
    if (share := grids.pass_at(row.scores[place], k)) is None:
        return "--"
    shares = [rate for score in row.scores if (rate := grids.pass_at(score, k)) is not None]
    text = f"{share * 100:.1f}"
    if len(shares) > 1 and text == f"{max(shares) * 100:.1f}":
        text = rf"\textbf{{{text}}}"
    return text + escaped(grids.mark(row.scores[place]))
