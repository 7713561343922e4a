"""Lists samples with their models in natural order, which the database's index does not provide."""

from array import array
from collections.abc import Sequence

from graders.model.text import natural
from store import queries, tallies
from store.database import Session
from store.filters import Filter, where

_Owner = tuple[str, str]
"""A benchmark and a model."""


def sample_ids(session: Session, selection: Filter, sort: str = "file") -> Sequence[int]:
    ids = queries.sample_ids(session, selection, sort)
    if sort != "file":
        return ids
    counts = _counts(session, selection.coarse)
    if sorted(counts) == sorted(counts, key=_order):
        return ids
    if not selection.is_coarse:
        counts = _counts(session, selection)
    stretches, start = {}, 0
    for owner in sorted(counts):
        stretches[owner] = ids[start : start + counts[owner]]
        start += counts[owner]
    ordered = array("q")
    for owner in sorted(counts, key=_order):
        ordered.extend(stretches[owner])
    return ordered


def first_ids(session: Session, selection: Filter, least: int) -> Sequence[int]:
    """Quickly returns the start of `sample_ids`, with at least `least` ids. The filter must be coarse."""
    ids: list[int] = []
    for benchmark, model in sorted(_counts(session, selection), key=_order):
        of_model = selection & where("benchmark", benchmark) & where("model", model)
        ids += queries.first_ids(session, of_model, least - len(ids))
        if len(ids) >= least:
            break
    return ids


def _counts(session: Session, selection: Filter) -> dict[_Owner, int]:
    counts = tallies.count_by(session, selection, "benchmark", "model")
    return {(benchmark, model): samples for benchmark, model, samples in counts}


def _order(owner: _Owner) -> tuple[str, ...]:
    benchmark, model = owner
    return benchmark, natural(model), model
