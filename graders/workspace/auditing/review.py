"""The part of a deep check that reads what is stored, and runs nothing."""

from graders.workspace.auditing import flips
from store import findings
from store.database import Database
from store.filters import Filter


def review(database: Database, selection: Filter) -> None:
    # This import loads NumPy, which the other commands that queue runs do not need.
    from graders.workspace.auditing.comparing import find_suspects_and_duplicates

    find_suspects_and_duplicates(database, selection)
    with database.read() as session:
        flaky = flips.found_among(session, selection)
    with database.write() as session:
        for problem_id, finding in flaky.items():
            findings.mark_flaky(session, problem_id, finding)
