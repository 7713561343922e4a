"""The Markdown report."""

from collections.abc import Iterator, Sequence

from graders.files.markdown import escaped, table
from graders.model.cause import CauseCount
from graders.model.score import Score
from graders.workspace.analysis import causes, wording
from graders.workspace.analysis.causes import Grouping
from graders.workspace.exporting import grids
from graders.workspace.exporting.grids import ScoreGrid
from graders.workspace.exporting.selected import Selected
from store import findings

_TOP_CAUSES = 20


def markdown(source: Selected) -> Iterator[bytes]:
    scores, selection = source.scores, source.selection
    lines = [
        "# Scores",
        "",
        *([f"Of the samples that match: {escaped(selection)}", ""] if selection else []),
    ]
    overall = [
        (owner.benchmark, owner.variant, owner.model, *wording.texts(score))
        for owner, score in scores.overall.items()
    ]
    lines += table(("benchmark", "variant", "model", *wording.HEADINGS), overall)
    for entrant in scores.overall:
        heading = " · ".join(filter(None, (entrant.model, entrant.benchmark, entrant.variant)))
        lines += [
            "",
            f"## {escaped(heading)}",
            "",
            *table(("group", *wording.HEADINGS), wording.lines(scores, entrant)),
        ]
    lines += _causes("Top causes", source.causes()[:_TOP_CAUSES], Grouping.CAUSE)
    used = [(language, toolchain, f"{count:,}") for language, toolchain, count in source.toolchains()]
    lines += ["", "# Toolchains", "", *table(("language", "toolchain", "verdicts"), used)]
    lines += _causes("Kinds of failure", source.kinds(), Grouping.KIND)
    # This comes late, because scripts rely on the order of the sections above.
    lines += ["", "# Groups by models"]
    for grid in grids.grids(source):
        lines += [
            "",
            f"## {escaped(grid.title)}",
            "",
            *_grid(grid),
            "",
            " ".join(map(escaped, grid.remarks())),
        ]
    if kinds := findings.problem_counts(source.session, source.filter):
        counts = [(kind, f"{count:,}") for kind, count in kinds.items()]
        lines += ["", "# Findings", "", *table(("finding", "problems"), counts)]
    return (f"{line}\n".encode() for line in lines)


def _grid(grid: ScoreGrid) -> list[str]:
    places = [(place, k) for place, column in enumerate(grid.columns) for k in column.ks]
    headings = [f"{escaped(grid.columns[place].label)} pass@{k}" for place, k in places]
    rows = [[row.label, *(_share(row.scores[place], k) for place, k in places)] for row in grid.rows]
    return table(["group", *headings], rows)


def _share(score: Score | None, k: int) -> str:
    share = grids.pass_at(score, k)
    return grids.NOTHING if share is None else f"{share:.1%}{grids.mark(score)}"


def _causes(title: str, groups: Sequence[CauseCount], by: Grouping) -> list[str]:
    return ["", f"# {title}", "", *table(causes.headings(by), [causes.texts(group, by) for group in groups])]
