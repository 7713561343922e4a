"""Finds the scorers that a database's samples have, and views the database through one of them."""

from collections.abc import Iterator

from graders.benchmarks import registry
from graders.benchmarks.scoring import scorers_of
from graders.model.errors import UserError
from graders.model.graded_by import GradedBy
from graders.model.sample import MAIN_SCORER, Case
from graders.model.status import FAILED, Status
from graders.scorers.scorer import Scorer, Submission
from store import problems, scorers, tallies
from store.database import Database, Session
from store.filters import OLDER, Filter, where
from store.scorers import ScorerScope

_OF_THE_SAMPLE = (*tallies.ENTRANT, "group", "dataset", "lang", "level", "id", "import", "sample")
"""The filter keys that select the same samples through every scorer."""


def of_case(case: Case) -> dict[str, Scorer]:
    return scorers_of(registry.get(case.sample.benchmark), case.problem)


def submission(case: Case, seconds: float | None = None) -> Submission:
    return Submission(case.reply, case.problem, case.sample.language, seconds)


def versions(session: Session) -> dict[str, int]:
    """Returns the present version of each scorer that a benchmark or a plug-in gives to some sample."""
    return {scorer.name: scorer.version for _, _, scorer in _applying(session)}


def enrol(session: Session) -> None:
    """Gives every sample a pending verdict by each of its scorers, so that no score leaves it out."""
    for dataset, samples, scorer in _applying(session):
        if scorers.datasets(session, scorer.name).get(dataset) != samples:
            of_dataset = where("benchmark", dataset.benchmark) & where("dataset", dataset.name)
            scorers.enrol(
                session, scorer.name, of_dataset & where("paired", "yes" if dataset.paired else "no")
            )


def through(database: Database, name: str) -> Database:
    """Returns the database as a scorer sees it, or raises UserError if no sample has that scorer."""
    if name in ("", MAIN_SCORER):
        return database.main
    with database.main.read() as session:
        stored, known = scorers.names(session), versions(session)
    if name in known and name not in stored:
        with database.main.write() as session:
            enrol(session)
    elif name not in stored:
        names = ", ".join([MAIN_SCORER, *sorted({*stored, *known})])
        raise UserError(f"No sample here has a scorer '{name}'. The scorers are: {names}.")
    return database.through(name, known.get(name, 0))


def every(database: Database) -> list[Database]:
    """Returns the database as each scorer sees it, starting with the main verdicts."""
    with database.main.read() as session:
        names = scorers.names(session)
        known = versions(session) if names else {}
    return [database.main, *(database.through(name, known.get(name, 0)) for name in names)]


def count_older(database: Database, selection: Filter) -> int:
    """Counts the verdicts, of every scorer, that older rules gave."""
    total = 0
    for view in every(database):
        with view.read() as session:
            total += tallies.count(session, selection & OLDER)
    return total


def summaries(database: Database, selection: Filter) -> Iterator[str]:
    """Says in a sentence for each further scorer how the selected samples stand with it."""
    for view in every(database)[1:]:
        if sentences := summary(view, selection.only(*_OF_THE_SAMPLE)):
            yield sentences


def summary(view: Database, selection: Filter) -> str:
    """Counts one scorer's verdicts on the selected samples in a sentence, which is empty if it has none."""
    with view.read() as session:
        rows = tallies.count_by(session, selection, "status", "graded_by")
    counts = {
        "passed": sum(row.samples for row in rows if row.status == Status.PASSED),
        "failed": sum(row.samples for row in rows if row.status in FAILED),
        "ungraded": sum(row.samples for row in rows if row.status == Status.UNGRADED),
        "waiting for `judge`": sum(
            row.samples for row in rows if (row.status, row.graded_by) == (Status.PENDING, GradedBy.JUDGE)
        ),
    }
    parts = ", ".join(f"{count:,} {word}" for word, count in counts.items() if count)
    return f"By {view.scorer}: {parts}. `scores --scorer {view.scorer}` shows them." if parts else ""


def _applying(session: Session) -> Iterator[tuple[ScorerScope, int, Scorer]]:
    """Yields each dataset with its number of samples, once for each of its scorers."""
    for dataset, samples in scorers.datasets(session).items():
        problem = problems.first(session, dataset.benchmark, dataset.name) if dataset.paired else None
        for scorer in scorers_of(registry.get(dataset.benchmark), problem).values():
            yield dataset, samples, scorer
