"""Storing replies that were graded as they arrived, with their verdicts."""

from collections.abc import Sequence
from dataclasses import replace

from graders.benchmarks.registry import TABLES
from graders.model.attempt import Attempt
from graders.model.reply import Reply
from graders.workspace.table_problems import TablePairer
from store import attempts, recorded, sources
from store.database import Database, Session
from store.replies import Pairing
from store.sources import SourceKind
from toolchains.machine import fingerprint

_KEY_LENGTH = 12

Graded = tuple[Reply, Attempt]


def model_name(model: str, step: int | None) -> str:
    """Each step of a training run is a model of its own, such as `policy-200`."""
    return model if step is None else f"{model}-{step}"


def record(database: Database, by_model: dict[str, list[Graded]]) -> None:
    """Adds each reply as a further sample of its problem, all in one transaction."""
    with database.write() as session:
        for model, graded in by_model.items():
            _record(session, model, graded)


def _record(session: Session, model: str, graded: Sequence[Graded]) -> None:
    source = sources.save(
        session, path=sources.RECORDED, benchmark=TABLES.name, kind=SourceKind.REPLIES, model=model
    )
    pairer, records, pairings = TablePairer(session, source), [], []
    for reply, attempt in graded:
        problem = pairer.problem(_with_key(reply))
        assert problem
        records.append(replace(reply, key=reply.key or problem.key, has_id=bool(reply.key)))
        pairings.append(
            Pairing(
                problem.id,
                attempt.language,
                attempt.language_source,
                problem.dataset,
                "",
                attempt.graded_by,
                False,
            )
        )
    ids = recorded.add(session, source, records, pairings)
    attempts.record(
        session,
        [replace(attempt, sample_id=number) for number, (_, attempt) in zip(ids, graded, strict=True)],
    )


def _with_key(reply: Reply) -> Reply:
    """Gives a key to a reply that has no id, prompt or tests, so that it shares a problem only with identical
    replies.
    """
    if reply.key:
        return reply
    return replace(reply, key=fingerprint.digest(reply.text)[:_KEY_LENGTH], has_id=False)
