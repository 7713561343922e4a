"""The temporary views by which a connection sees one scorer's verdicts in place of the main ones.

SQLite looks for a name among a connection's temporary views first. So a query of `sample` or of a tally reads
that scorer's verdicts, and no code that only reads needs to know about scorers.
`main.sample` is still the table.
"""

from collections.abc import Iterator

from graders.model.graded_by import GradedBy
from graders.model.rules import NO_RULES, RULES
from store.tables import ProblemTallyRow, RepeatTallyRow, SampleRow, TallyRow, VerdictRow

_OF_THE_MAIN_VERDICT_ONLY = {"suites": "''", "uncounted": "0"}


def statements(scorer: str, version: int) -> Iterator[str]:
    """Yields the SQL that makes the views. `version` is the one that the scorer has now."""
    is_own = "verdict.scorer = '{}'".format(scorer.replace("'", "''"))
    special = _OF_THE_MAIN_VERDICT_ONLY | {"rules": _rules(version)}

    def column(name: str, owner: str) -> str:
        return f"{special.get(name) or f'{owner}.[{name}]'} AS [{name}]"

    owners = {
        name: "verdict" if name in VerdictRow.model_fields else "own" for name in SampleRow.model_fields
    }
    # CROSS JOIN makes SQLite start from the samples, whose indexes the queries are written for.
    yield f"""CREATE TEMP VIEW sample AS SELECT {", ".join(column(*pair) for pair in owners.items())}
        FROM main.sample own CROSS JOIN main.verdict ON verdict.sample_id = own.id AND {is_own}"""
    for tally in (TallyRow, ProblemTallyRow, RepeatTallyRow):
        columns = ", ".join(column(name, "verdict") for name in tally.model_fields)
        yield f"""CREATE TEMP VIEW {tally.__tablename__} AS SELECT {columns}
            FROM main.verdict_{tally.__tablename__} verdict WHERE {is_own}"""


def _rules(version: int) -> str:
    """Returns the SQL for the version of a verdict's rules.

    A verdict by an older version of its scorer counts as older, unless a judge gave it.
    """
    return f"""CASE
        WHEN verdict.rules = {NO_RULES} THEN {NO_RULES}
        WHEN verdict.graded_by = '{GradedBy.JUDGE}' THEN {RULES}
        WHEN verdict.version < {version:d} THEN min(verdict.rules, {RULES - 1})
        ELSE verdict.rules END"""
