"""A database with any number of made-up, graded samples."""

import random
from collections.abc import Iterator
from typing import Any

from sqlalchemy import insert

from graders.benchmarks.cruxeval_x import dialects
from graders.model.graded_by import GradedBy
from graders.model.kind import Kind
from graders.model.rules import RULES
from graders.model.status import Blame, Status
from store.database import Database
from store.sources import SourceKind
from store.tables import AttemptRow, ProblemRow, ReplyRow, SampleRow, SourceRow

_IDS = 700
_CAUSES = 60
_CODE = "def f(n):\n" + "    n = n * 3 + 1\n" * 15 + "    return n\n"
_FAILURES = (Status.COMPILE_ERROR, Status.RUNTIME_ERROR)


def populate(database: Database, samples: int, repeats: int = 1) -> None:
    """As many models on all of CRUXEval-X as it takes. Causes have a long tail, as real ones do.

    Each problem has from 1 to `repeats` samples.
    """
    cells = [(dialect.language, task) for dialect in dialects.ALL for task in ("input", "output")]
    places = [(language, task, str(key)) for language, task in cells for key in range(_IDS)]
    shared = {"source_id": 1, "benchmark": "cruxeval-x"}
    with database.write() as session:
        session.add(
            SourceRow(
                path="made-up", benchmark="cruxeval-x", kind=SourceKind.REPLIES, digest="", imported_at=0
            )
        )
        session.flush()
        problems = [
            shared | {"language": lang, "group": task, "key": key, "prompt": _CODE}
            for lang, task, key in places
        ]
        session.connection().execute(insert(ProblemRow), problems)
    verdicts = _verdicts()
    answers = [(index, place, n) for index, place in enumerate(places, 1) for n in range(1 + index % repeats)]
    for start in range(0, samples, len(answers)):
        rows = [
            shared
            | next(verdicts)
            | {
                "id": number,
                "attempt_id": number,
                "problem_id": index,
                "paired": True,
                "n": n,
                "is_extra": n > 0,
            }
            | {"model": f"model-{start // len(answers) + 1}", "group": task, "key": key, "position": int(key)}
            | {
                "fixed_language": language,
                "language": language,
                "language_source": "dataset",
                "digest": "0" * 32,
                "graded_by": GradedBy.TESTS,
                "rules": RULES,
            }
            for number, (index, (language, task, key), n) in enumerate(answers[: samples - start], start + 1)
        ]
        for row in rows:
            row["summary"] = row["cause"] = str(row["cause"]).format(row["language"])
        with database.write() as session:
            session.connection().execute(insert(SampleRow), rows)
            session.connection().execute(
                insert(ReplyRow), [{"sample_id": row["id"], "text": "12"} for row in rows]
            )
            session.connection().execute(insert(AttemptRow), list(map(_attempt, rows)))


def add_scorer(database: Database, name: str) -> None:
    """Gives every sample a second verdict, which is its neighbour's main one."""
    columns = "status, blame, kind, cause, summary, rules"
    with database.write() as session:
        session.driver.execute(
            f"""INSERT OR IGNORE INTO verdict (sample_id, scorer, graded_by, {columns})
            SELECT coalesce(nullif(id - 1, 0), (SELECT max(id) FROM sample)), ?, ?, {columns} FROM sample""",
            [name, GradedBy.RULE],
        )


def _verdicts() -> Iterator[dict[str, Any]]:
    seeded = random.Random(0)
    while True:
        if (draw := seeded.random()) < 0.4:
            yield {"status": Status.PASSED, "blame": "", "kind": "", "cause": ""}
        elif draw < 0.75:
            yield {
                "status": Status.WRONG_ANSWER,
                "blame": Blame.MODEL,
                "kind": Kind.WRONG_ANSWER,
                "cause": "check failed",
            }
        else:
            kind = min(int(seeded.paretovariate(0.8)), _CAUSES)
            yield {
                "status": _FAILURES[kind % 2],
                "blame": Blame.MODEL,
                "kind": list(Kind)[kind % len(Kind)],
                "cause": f"{{}} complains in its way number {kind}",
            }


def _attempt(sample: dict[str, Any]) -> dict[str, Any]:
    same = {name: sample[name] for name in ("id", "status", "blame", "cause", "summary", "language")}
    return same | {
        "sample_id": sample["id"],
        "message": sample["cause"],
        "code": _CODE,
        "file_name": "main.py",
        "created_at": 0,
    }
