"""Counts the database's samples into scores."""

from graders.benchmarks import registry
from graders.model.errors import UserError
from graders.model.score import Entrant, Score, ScoreCount, Scores
from graders.model.text import by_value
from graders.workspace.analysis import try_rates
from graders.workspace.analysis.coverage import Coverage
from store import imported_rows, tallies
from store.database import Session
from store.filters import Filter, where


def scores(session: Session, selection: Filter) -> Scores:
    """Returns the score of each cell and each entrant that the filter selects samples of."""
    present = [registry.get(name) for name in tallies.values(session, selection.coarse, "benchmark")]
    common = {
        benchmark.name: tallies.common_keys(session, benchmark.name, benchmark.language_count)
        for benchmark in present
        if benchmark.language_count
    }
    result, counts = Scores(), tallies.for_scores(session, selection, common)
    for count in counts:
        _add_to_cell(result.cells.setdefault(count.cell, Score()), count)
    if tallies.shared_by_cells(session, selection):
        counts = tallies.for_scores(session, selection, common, overall=True)
    for count in counts:
        _add(result.overall.setdefault(Entrant.of(count.cell), Score()), count)
    coverage = Coverage(session, result.overall)
    for entrant, score in result.overall.items():
        coverage.fill(score, entrant)
    for cell, score in result.cells.items():
        coverage.fill(score, cell)
        if score.common and (whole := result.overall[Entrant.of(cell)].common):
            score.common.answered, score.common.problems = score.common.trials, len(common[cell.benchmark])
            whole.answered += score.common.answered
            whole.problems += score.common.problems
    _add_datasets(session, selection, result)
    for benchmark in (candidate for candidate in present if candidate.counts_tries):
        try_rates.fill(session, selection, benchmark, result)
    return Scores(dict(sorted(result.cells.items())), dict(sorted(result.overall.items())))


def by_column(session: Session, selection: Filter, key: str) -> dict[tuple[Entrant, str], Score]:
    """Returns each entrant's score on the samples that have each value in a table's own column."""
    totals: dict[tuple[Entrant, str], Score] = {}
    for value, count in tallies.for_scores_by(session, selection, key):
        _count(totals.setdefault((Entrant.of(count.cell), value), Score()), count)
    if totals and not any(value for _, value in totals):
        known = ", ".join(list(imported_rows.columns(session))[:30]) or "none"
        raise UserError(f"No selected sample has a value in {key}. The columns are: {known}.")
    return {
        place: totals[place] for place in sorted(totals, key=lambda place: (place[0], by_value(place[1])))
    }


def selection_of(entrant: Entrant) -> Filter:
    return (
        where("benchmark", entrant.benchmark)
        & where("variant", entrant.variant)
        & where("model", entrant.model)
    )


def _add_datasets(session: Session, selection: Filter, result: Scores) -> None:
    """Adds the datasets' digests to each score's settings. They cover all problems, answered or not."""
    if names := {part.dataset for score in result.cells.values() for part in score.asked}:
        of_datasets = where("benchmark", *{cell.benchmark for cell in result.cells}) & where(
            "dataset", *names
        )
        digests = tallies.problem_digests(
            session, of_datasets & selection.only("id", "level", "platform", "date", "source")
        )
        for cell, score in result.cells.items():
            score.settings.datasets = {digests.get((cell.benchmark, part), "") for part in score.asked} - {""}
            result.overall[Entrant.of(cell)].settings.datasets |= score.settings.datasets


def _add_to_cell(score: Score, count: ScoreCount) -> None:
    """Adds samples to a cell's score, and to that of their level and their platform."""
    _add(score, count)
    if registry.get(count.cell.benchmark).level_name(count.cell.group, count.level):
        _count(score.parts.setdefault(count.level, Score()), count)
    if count.platform:
        _count(score.platforms.setdefault(count.platform, Score()), count)


def _add(score: Score, count: ScoreCount) -> None:
    """Adds samples to a score, and to its score on the common problems."""
    _count(score, count)
    if count.common:
        score.common = score.common or Score()
        _count(score.common, count)


def _count(score: Score, count: ScoreCount) -> None:
    score.add(count)
    if not count.paired and registry.get(count.cell.benchmark).has_problems:
        score.unpaired += count.samples
