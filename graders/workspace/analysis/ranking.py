"""Ranks models by their leaderboard score."""

from collections import defaultdict

from graders.benchmarks.registry import TABLES
from graders.model.score import Cell, Entrant, Score, Scores
from graders.model.text import natural
from graders.workspace.analysis.file_groups import file_cells


def ranking(scores: Scores) -> list[tuple[Entrant, Score, float]]:
    """Returns the entrants with their scores and leaderboard figures, best first within each sheet.

    The figure is over all groups that any entrant of the sheet has, and unanswered problems count as failed.
    A group that is only the name of a model's one file is not asked of the others.
    """
    files = file_cells(scores.cells)
    largest: defaultdict[tuple[str, str], dict[str, Score]] = defaultdict(dict)
    for cell, score in scores.cells.items():
        if cell not in files:
            known = largest[Entrant.of(cell).sheet]
            known[cell.label] = max(known.get(cell.label, score), score, key=_size)
    ranked = []
    for entrant, score in scores.overall.items():
        cells = scores.of(entrant)
        if entrant.benchmark == TABLES.name:
            sheet_groups = {} if files.issuperset(cells) else largest[entrant.sheet]
            problems = max(score.trials, _problems_of_tables(cells, sheet_groups))
        else:
            problems = sum(map(_size, largest[entrant.sheet].values()))
        ranked.append((entrant, score, float((score.common or score).harness_weight / problems)))
    return sorted(ranked, key=lambda entry: (entry[0].sheet, -entry[2], natural(entry[0].model)))


def _size(score: Score) -> int:
    counted = score.common or score
    return max(counted.problems, counted.trials)


def _problems_of_tables(cells: dict[Cell, Score], sheet_groups: dict[str, Score]) -> int:
    """Counts the problems in a model's groups and in those that it lacks.

    Groups with the same ones count once.
    """
    labels = {cell.label for cell in cells}
    lacking = (score for label, score in sheet_groups.items() if label not in labels)
    sizes = {score.asked or id(score): _size(score) for score in (*lacking, *cells.values())}
    return sum(sizes.values())
