"""Finds the groups that are only the name of a model's one file, and so should share a row."""

from collections import Counter
from collections.abc import Iterable

from graders.benchmarks.registry import TABLES
from graders.model.score import Cell


def file_cells(cells: Iterable[Cell]) -> set[Cell]:
    """Returns the cells of users' tables that should share one row of the scores.

    These are the cells of the models that each have a single group which no other model has. Such a group
    is usually just the name of the model's file. The result is empty unless at least two models qualify.
    """
    tables = {cell for cell in cells if cell.benchmark == TABLES.name}
    pairs = {(cell.model, cell.group) for cell in tables}
    models, groups = Counter(model for model, _ in pairs), Counter(group for _, group in pairs)
    single = {cell for cell in tables if models[cell.model] == groups[cell.group] == 1}
    return single if len({cell.model for cell in single}) > 1 else set()
