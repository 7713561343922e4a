"""Finds the groups that are only the name of a model's one file, and so should share a row."""

from collections import Counter
from collections.abc import Iterable

from graders.benchmarks.registry import TABLES
from graders.model.score import Cell


def file_cells(cells: Iterable[Cell]) -> set[Cell]:
    """Returns the cells whose group is only the name of one model's one file, such as `gpt.jsonl`."""
    tables = {cell for cell in cells if cell.benchmark == TABLES.name}
    pairs = {(cell.model, cell.group) for cell in tables}
    models, groups = Counter(model for model, _ in pairs), Counter(group for _, group in pairs)
    single = {cell for cell in tables if models[cell.model] == groups[cell.group] == 1}
    return single if len({cell.model for cell in single}) > 1 else set()
