"""Appending replies that the service has graded.

The time does not grow with the samples that a problem already has.
"""

from collections.abc import Sequence

from graders.model.reply import Reply
from store import replies
from store.database import Session
from store.replies import Pairing, SampleNumber
from store.sources import ImportedFile

_IN_CELL = 'benchmark = ? AND model = ? AND variant = ? AND "group" = ? AND fixed_language = ?'
_NEXT_NUMBER = f'SELECT coalesce(max(n) + 1, 0) FROM sample WHERE {_IN_CELL} AND "key" = ? AND superseded = 0'
_IS_ANSWERED = f"""SELECT 1 FROM problem_tally
    WHERE {_IN_CELL} AND is_overall = 0 AND dataset = ? AND problem = ? AND samples > 0"""


def add(
    session: Session, source: ImportedFile, records: Sequence[Reply], pairings: Sequence[Pairing]
) -> list[int]:
    """Stores paired replies after the last samples of their ids, and returns the new samples' ids."""
    session.flush()
    execute = session.driver.execute
    next_numbers: dict[tuple[str, ...], int] = {}
    answered: set[tuple[str, ...]] = set()
    turns = []
    for record, pairing in zip(records, pairings, strict=True):
        cell = source.benchmark, source.model, source.variant, record.group, record.fixed_language
        place, problem = (*cell, record.key), (*cell, pairing.dataset, str(pairing.problem_id))
        if place not in next_numbers:
            (next_numbers[place],) = execute(_NEXT_NUMBER, place).fetchone()
        is_extra = problem in answered or execute(_IS_ANSWERED, problem).fetchone() is not None
        turns.append(SampleNumber(next_numbers[place], is_extra))
        next_numbers[place] += 1
        answered.add(problem)
    return replies.insert(session, source, records, pairings, turns)
