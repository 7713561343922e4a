"""Merging the audit findings of the problems that are the same in both databases."""

from graders.model.finding import FLAKY_FLAW, OF_STRENGTH
from store.database import Session

_ALIKE = """problem_map map JOIN other.problem theirs ON theirs.id = map.theirs
    JOIN main.problem ours ON ours.id = map.ours AND NOT map.differs AND ours.reference = theirs.reference"""
_OF_MUTANTS = str(tuple(kind.value for kind in OF_STRENGTH))


def merge(session: Session) -> None:
    """Adds their findings to ours.

    Where we have counted mutants ourselves, we keep our count and our survivors.
    """
    execute = session.driver.execute
    execute(
        f"""INSERT INTO main.finding (problem_id, kind, summary, evidence, other_id)
        SELECT ours.id, kind, summary, evidence, other_map.ours FROM {_ALIKE}
        JOIN other.finding found ON found.problem_id = theirs.id
        LEFT JOIN problem_map other_map ON other_map.theirs = found.other_id AND NOT other_map.differs
        WHERE (found.other_id IS NULL OR other_map.ours != ours.id)
        AND NOT EXISTS (
            SELECT 1 FROM main.finding own
            WHERE own.problem_id = ours.id AND own.kind = found.kind AND own.other_id IS other_map.ours
        ) AND (
            kind NOT IN {_OF_MUTANTS} OR ours.mutants IS NULL
            OR ours.mutants = theirs.mutants AND ours.mutants_caught = theirs.mutants_caught
        ) GROUP BY 1, 2, 3, 4, 5 ORDER BY min(found.id)"""
    )
    counted = f"""SELECT theirs.mutants, theirs.mutants_caught, theirs.caught_by_part, ours.id FROM {_ALIKE}
        WHERE ours.mutants IS NULL AND theirs.mutants IS NOT NULL"""
    session.driver.executemany(
        "UPDATE main.problem SET mutants = ?, mutants_caught = ?, caught_by_part = ? WHERE id = ?",
        execute(counted).fetchall(),
    )
    repeated = f"SELECT theirs.flaky, ours.id FROM {_ALIKE} WHERE theirs.flaky > coalesce(ours.flaky, -1)"
    session.driver.executemany("UPDATE main.problem SET flaky = ? WHERE id = ?", execute(repeated).fetchall())
    execute("UPDATE main.problem SET flaw = ? WHERE flaky AND flaw = ''", [FLAKY_FLAW])
