"""The verdicts that scorers give beside a sample's main one. `Database.through` reads one scorer's."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import and_, exists, false, func, insert, literal, or_, select
from sqlmodel import col

from graders.model.graded_by import GradedBy
from graders.model.rules import NO_RULES, RULES
from graders.model.status import Blame, Status
from store.database import Session
from store.filter_keys import Condition, among
from store.filters import Filter
from store.tables import MAIN_SAMPLE, SampleRow, TallyRow, VerdictRow, VerdictTallyRow


class Scored(NamedTuple):
    """One scorer's verdict on a sample, without its evidence. The main verdict's scorer has no name."""

    scorer: str
    status: Status
    cause: str
    summary: str
    graded_by: GradedBy
    overridden: bool


class ScorerScope(NamedTuple):
    """Samples that all have the same scorers."""

    benchmark: str
    name: str
    paired: bool


def names(session: Session) -> list[str]:
    """Lists the scorers that have a verdict, or a pending one, on any live sample."""
    rows = select(col(VerdictTallyRow.scorer)).distinct().order_by(col(VerdictTallyRow.scorer))
    return list(session.connection().execute(rows).scalars())


def datasets(session: Session, scorer: str = "") -> dict[ScorerScope, int]:
    """Counts the live samples of each dataset: all of them, or only those that a scorer applies to."""
    table = VerdictTallyRow if scorer else TallyRow
    keys = [getattr(table, name) for name in ("benchmark", "dataset", "paired")]
    rows = select(*keys, func.sum(table.samples)).group_by(*keys)
    result = session.connection().execute(rows.filter_by(scorer=scorer) if scorer else rows)
    return {ScorerScope(*row[:3]): row[3] for row in result}


def enrol(session: Session, scorer: str, selection: Filter, graded_by: GradedBy = GradedBy.RULE) -> int:
    """Gives the selected samples a pending verdict by a scorer, and returns how many had none."""
    has_one = exists().where(col(VerdictRow.sample_id) == SampleRow.id, col(VerdictRow.scorer) == scorer)
    rows = select(col(SampleRow.id), literal(scorer), literal(graded_by.value))
    adding = insert(VerdictRow).from_select(
        ["sample_id", "scorer", "graded_by"],
        rows.where(selection.condition(), ~has_one),
        include_defaults=False,
    )
    return session.connection().execute(adding).rowcount


def add_pending(session: Session, verdicts: Iterable[tuple[int, str]]) -> None:
    """Adds a pending verdict for each sample id and scorer that has none."""
    sql = f"INSERT OR IGNORE INTO verdict (sample_id, scorer, graded_by) VALUES (?, ?, '{GradedBy.RULE}')"
    session.driver.executemany(sql, verdicts)


def leave_to_judge(session: Session, verdicts: Iterable[tuple[int, str]]) -> None:
    """Marks verdicts as ones that a judge must give.

    A rule's earlier verdict is cleared, but an override stays.
    """
    judge, verdicts = GradedBy.JUDGE, list(verdicts)
    add_pending(session, verdicts)
    chosen = f"sample_id = ? AND scorer = ? AND graded_by != '{judge}'"
    session.driver.executemany(
        f"""UPDATE verdict SET status = '{Status.PENDING}', blame = '', cause = '', cause_id = '', kind = '',
        name = '', summary = '' WHERE {chosen} AND NOT overridden AND attempt_id IS NOT NULL""",
        verdicts,
    )
    session.driver.executemany(
        f"""UPDATE verdict SET graded_by = '{judge}', attempt_id = NULL, rules = {NO_RULES}, tests_passed = 0,
        tests_total = 0, tests_skipped = 0, failed_test = '' WHERE {chosen}""",
        verdicts,
    )


def set_published(session: Session, scorer: str, published: Mapping[int, bool]) -> None:
    """Stores, by sample id, the verdicts that a benchmark's publishers gave on what this scorer decides."""
    add_pending(session, ((number, scorer) for number in published))
    session.driver.executemany(
        "UPDATE verdict SET published = ? WHERE sample_id = ? AND scorer = ?",
        ((passed, number, scorer) for number, passed in published.items()),
    )


def of_sample(session: Session, sample_id: int) -> list[Scored]:
    """Lists all of a sample's verdicts, the main one first."""
    main = select(literal(""), *(MAIN_SAMPLE.c[name] for name in Scored._fields[1:]))
    by_scorers = select(*(getattr(VerdictRow, name) for name in Scored._fields)).filter_by(
        sample_id=sample_id
    )
    queries = (main.where(MAIN_SAMPLE.c.id == sample_id), by_scorers.order_by(col(VerdictRow.scorer)))
    return [Scored._make(row) for query in queries for row in session.connection().execute(query)]


def is_undecided() -> Condition:
    """Builds the condition that `grade` takes a verdict: it is pending, or the machine lacked something."""
    lacked = col(VerdictRow.blame).in_([Blame.MACHINE, Blame.DEPENDENCY])
    status = col(VerdictRow.status)
    is_open = (status == Status.PENDING) | and_(status == Status.UNGRADED, lacked)
    return is_open & ~col(VerdictRow.overridden)


def is_older(versions: Mapping[str, int]) -> Condition:
    """Builds the condition that older rules, or an older version of its scorer, gave a verdict."""
    outdated = (
        and_(col(VerdictRow.scorer) == name, col(VerdictRow.version) < version)
        for name, version in versions.items()
    )
    return (col(VerdictRow.rules) > NO_RULES) & or_(col(VerdictRow.rules) < RULES, false(), *outdated)


def has(condition: Condition) -> Condition:
    """Builds the condition that a sample has a scorer's verdict which meets `condition`.

    Verdicts by a judge do not count.
    """
    return exists().where(col(VerdictRow.sample_id) == SampleRow.id, _is_by_rule(), condition)


def by_sample(
    session: Session, sample_ids: Iterable[int], condition: Condition
) -> dict[int, dict[str, bool]]:
    """Returns each sample's scorers, and whether each one's verdict is by rule and meets the condition."""
    rows = select(col(VerdictRow.sample_id), col(VerdictRow.scorer), _is_by_rule() & condition)
    scorers_of: defaultdict[int, dict[str, bool]] = defaultdict(dict)
    for number, scorer, meets in session.connection().execute(
        rows.where(among(col(VerdictRow.sample_id), sample_ids))
    ):
        scorers_of[number][scorer] = bool(meets)
    return dict(scorers_of)


def _is_by_rule() -> Condition:
    return col(VerdictRow.graded_by) != GradedBy.JUDGE
