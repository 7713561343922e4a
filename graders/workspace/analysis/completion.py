"""Completes the word at the end of a filter."""

import re
from dataclasses import dataclass

from graders.model.imported_row import COLUMN_PREFIX
from graders.model.kind import Kind
from store import annotations, imported_rows, problems, scorers, tallies
from store.column_filters import is_column
from store.database import Session
from store.filter_glossary import GLOSSARY, key_of
from store.filter_keys import FACET_KEYS, KEYS, Value
from store.filters import KEY, Filter, where

_LAST_TERM = re.compile(
    rf'(?:^|\s)-?(?:(?P<key>{KEY}):(?:(?:"[^"]*"|[^\s,"]*),)*)?(?P<start>"[^"]*|[^\s,":]*)\Z'
)


@dataclass(frozen=True)
class FilterCompletion:
    kept: str
    """The text before the word."""
    words: list[str]


def complete(session: Session, text: str, *, names: bool = False) -> FilterCompletion:
    """Returns the completions of a filter's last word.

    With `names`, a bare word may also be completed to a model or a variant.
    """
    match = _LAST_TERM.search(text, max(0, len(text) - 500))
    if match is None:
        return FilterCompletion(text, [])
    start = match["start"].lstrip('"').lower()
    if match["key"]:
        values = _values(session, key_of(match["key"]))
        fitting = sorted(
            (value for value in values if start in value.lower()),
            key=lambda value: not value.lower().startswith(start),
        )
        words = [str(Value.typed(value)) for value in fitting]
    else:
        known = [*_values(session, "model"), *_values(session, "variant")] if names else []
        words = [str(Value.typed(name)) for name in known if name.lower().startswith(start)]
        words += [f"{key}:" for key in KEYS if key.startswith(start) and (start or not names)]
        if (start or not names) and (COLUMN_PREFIX.startswith(start) or is_column(start)):
            keys = (f"{COLUMN_PREFIX}{name}:" for name in imported_rows.columns(session))
            words += [key for key in keys if key.startswith(start)]
    return FilterCompletion(text[: match.start("start")], words)


def _values(session: Session, key: str) -> list[str]:
    """Returns the values to offer for a filter key. Those that samples supply come commonest first."""
    if key in ("passes", "fails"):
        return [*GLOSSARY[key].values, *scorers.names(session)]
    if key in GLOSSARY and GLOSSARY[key].values and key != "kind":  # only a few of the many kinds occur
        return list(GLOSSARY[key].values)
    if key in FACET_KEYS:
        return _commonest(session, Filter(), FACET_KEYS[key][0])
    if is_column(key):
        counts = imported_rows.columns(session).get(key.removeprefix(COLUMN_PREFIX))
        return [value for value, _ in counts.most_common(1000)] if counts else []
    if key == "library":
        return _commonest(session, where("kind", Kind.MISSING_LIBRARY), "name")
    if key == "test":
        return _commonest(session, where("status", "failed"), "failed_test")[:1000]
    if key == "platform":
        return problems.platforms(session)
    return annotations.tags(session) if key == "tag" else []


def _commonest(session: Session, selection: Filter, facet: str) -> list[str]:
    counts = tallies.count_by(session, selection, facet)
    return [value for value, _ in sorted(counts, key=lambda row: -row.samples) if value]
