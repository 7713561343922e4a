"""Works out which problems a model should have answered, and how many of them it has answered."""

from collections import Counter, defaultdict
from collections.abc import Collection

from graders.benchmarks.registry import TABLES
from graders.model.score import Cell, DatasetPart, Entrant, Score
from store import tallies
from store.database import Session
from store.filters import CELL, where


class Coverage:
    """The coverage of some entrants and their cells. It takes no filter, since none may change it.

    A dataset counts in full wherever a model answers any of it. The exception is one that came along with a
    table's replies, and holds no more than half of a cell's problems: that is a training batch which happens
    to overlap with this one, so only its answered problems count.
    """

    def __init__(self, session: Session, entrants: Collection[Entrant]) -> None:
        benchmarks = sorted({entrant.benchmark for entrant in entrants})
        of_entrants = where("benchmark", *benchmarks) & where(
            "model", *{entrant.model for entrant in entrants}
        )
        self._sizes: defaultdict[tuple[str, str], dict[str, dict[DatasetPart, int]]] = defaultdict(dict)
        """For each benchmark and dataset, and in it each group, the number of problems in each part."""
        self._answered: defaultdict[Entrant, dict[Cell, Counter[str]]] = defaultdict(dict)
        """For each entrant and cell, the number of answered problems of each dataset."""
        if not entrants:
            return
        for (benchmark, part), size in tallies.problem_counts(session, benchmarks).items():
            self._sizes[benchmark, part.dataset].setdefault(part.group, {})[part] = size
        for row in tallies.count_by(session, of_entrants, *CELL, "dataset", "paired", "is_extra"):
            if row.paired and not row.is_extra:
                cell = Cell(*row[: len(CELL)])
                self._answered[Entrant.of(cell)].setdefault(cell, Counter())[row.dataset] += row.samples
        self._declared = tallies.declared_datasets(session, TABLES.name)
        self._shared = tallies.shared_by_cells(session, of_entrants)

    def fill(self, score: Score, owner: Cell | Entrant) -> None:
        """Sets a score's coverage to that of a cell or an entrant."""
        if isinstance(owner, Cell):
            answered = self._answered_in(owner)
            parts = {part: size for name in answered for part, size in self._parts(owner, name).items()}
            score.asked, whole = frozenset(parts), self.whole_datasets(owner)
        else:
            cells = self._answered[owner]
            answered = sum(cells.values(), Counter[str]())
            answered.subtract({name: self._shared.get((owner, name), 0) for name in answered})
            groups = (group for name in answered for group in self._sizes[owner.benchmark, name].values())
            parts = {part: size for group in groups for part, size in group.items()}
            whole = {name for cell in cells for name in self.whole_datasets(cell)}
        score.answered = answered.total()
        score.problems = sum(size for part, size in parts.items() if part.dataset in whole)
        score.problems += sum(count for name, count in answered.items() if name not in whole)

    def whole_datasets(self, cell: Cell) -> set[str]:
        """Returns the datasets of a cell that count in full, with their unanswered problems."""
        answered = self._answered_in(cell)
        if cell.benchmark != TABLES.name:
            return set(answered)
        half = answered.total() / 2
        return {name for name, count in answered.items() if name in self._declared or count > half}

    def shares_groups(self, cell: Cell, dataset: str) -> bool:
        """Returns whether a dataset has a group with the cell's name.

        A table's dataset may not, since its group may be named after another model's file.
        """
        return cell.group in self._sizes[cell.benchmark, dataset]

    def _answered_in(self, cell: Cell) -> Counter[str]:
        return self._answered[Entrant.of(cell)].get(cell, Counter())

    def _parts(self, cell: Cell, dataset: str) -> dict[DatasetPart, int]:
        """Returns the parts of a dataset that a cell covers, each with its number of problems."""
        groups = self._sizes[cell.benchmark, dataset]
        covered = [groups[cell.group]] if cell.group in groups else groups.values()
        languages = (cell.fixed_language, "")
        return {part: size for group in covered for part, size in group.items() if part.language in languages}
