"""Counts samples and findings by problem."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Integer, cast, false, func, select
from sqlmodel import col

from graders.model.problem_results import ProblemFigures, ProblemResults, Solver, Verdicts
from graders.model.status import FAILED, Status
from store.database import Session
from store.filter_keys import among
from store.filters import Filter
from store.tables import FindingRow, ProblemRow, SampleRow

_ORDER = [getattr(ProblemRow, name) for name in ("benchmark", "dataset", "group", "language", "id")]
_FIELDS = (
    *("id", "benchmark", "dataset", "group", "language", "key", "level"),
    *("flaw", "flaky", "mutants", "mutants_caught"),
)


def ids(session: Session, selection: Filter, *, weakest_first: bool = False) -> Sequence[int]:
    """Returns the ids of the selected problems, by default group by group and then as in their files."""
    strength = func.coalesce((col(ProblemRow.mutants_caught) * 1.0).op("/")(ProblemRow.mutants), 1)
    order = [strength, *_ORDER] if weakest_first else _ORDER
    rows = select(col(ProblemRow.id)).where(selection.problem_condition()).order_by(*order)
    return session.connection().execute(rows).scalars().all()


def parts(session: Session, selection: Filter) -> list[tuple[str, ...]]:
    """Lists the benchmark, dataset, group and language of each part that has a selected problem."""
    rows = select(*_ORDER[:-1]).where(selection.problem_condition()).distinct()
    return list(map(tuple, session.connection().execute(rows)))


def figures(session: Session, selection: Filter) -> list[ProblemFigures]:
    """Returns the figures of the selected problems, in the order of `ids`."""
    counts = selection.scope.pass_counts()
    passed, decided = func.total(counts.c.passed), func.total(counts.c.decided)
    solvers = (
        select(counts.c.problem_id, passed.label("passed"), decided.label("decided"))
        .group_by(counts.c.problem_id, counts.c.model, counts.c.variant)
        .subquery()
    )
    rate = solvers.c.passed.op("/")(solvers.c.decided)
    overall = func.total(solvers.c.passed).op("/")(func.total(solvers.c.decided))
    rated = select(solvers.c.problem_id, overall, func.max(rate) - func.min(rate))
    execute = session.connection().execute
    rates = {row[0]: row[1:] for row in execute(rated.group_by(solvers.c.problem_id))}
    findings = select(func.count()).where(col(FindingRow.problem_id) == ProblemRow.id).scalar_subquery()
    audit = (col(ProblemRow.flaw) != "", col(ProblemRow.mutants), col(ProblemRow.mutants_caught), findings)
    problems = select(col(ProblemRow.id), *audit).where(selection.problem_condition()).order_by(*_ORDER)
    return [
        ProblemFigures._make((number, *rates.pop(number, (None, None)), *rest))
        for number, *rest in execute(problems)
    ]


def pass_rates(session: Session, scope: Filter) -> dict[int, float]:
    """Returns the pass rate among the selected samples of each problem that has one, by its id."""
    counts = scope.pass_counts()
    passed, decided = func.total(counts.c.passed), func.total(counts.c.decided)
    rows = select(counts.c.problem_id, passed.op("/")(decided)).group_by(counts.c.problem_id)
    return {row[0]: row[1] for row in session.connection().execute(rows.having(decided > 0))}


def read(session: Session, problem_ids: Iterable[int], scope: Filter) -> dict[int, ProblemResults]:
    """Returns the results of some problems by their ids, among the samples that `scope` selects."""
    execute, problem_ids = session.connection().execute, list(problem_ids)
    problems = select(*(getattr(ProblemRow, name) for name in _FIELDS))
    results = {
        row.id: ProblemResults(**row._asdict())
        for row in execute(problems.where(among(col(ProblemRow.id), problem_ids)))
    }
    # The `coalesce` hides the condition from SQLite's planner, which must use the index on problems.
    is_in_scope = func.coalesce(scope.condition(), false())
    chosen, status = among(col(SampleRow.problem_id), results) & is_in_scope, col(SampleRow.status)
    owner = [getattr(SampleRow, name) for name in ("problem_id", *Solver._fields)]
    sorts = (status == Status.PASSED, status.in_(FAILED), status == Status.UNGRADED, status == Status.PENDING)
    verdicts = select(*owner, *(func.sum(cast(condition, Integer)) for condition in sorts)).where(chosen)
    for row in execute(verdicts.group_by(*owner)).all():
        results[row[0]].by_solver[Solver._make(row[1:3])] = Verdicts._make(row[3:])
    failure = (owner[0], func.coalesce(func.nullif(SampleRow.cause, ""), SampleRow.status))
    causes = select(*failure, func.count()).where(chosen, status.in_(FAILED)).group_by(*failure)
    for row in execute(causes).all():
        results[row[0]].causes[row[1]] = row[2]
    kinds = select(col(FindingRow.problem_id), col(FindingRow.kind))
    for problem_id, kind in execute(kinds.where(among(col(FindingRow.problem_id), results))):
        results[problem_id].findings[kind] += 1
    return results
