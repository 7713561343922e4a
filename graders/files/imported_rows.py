"""Packs a table's row for storing beside its sample or problem, and restores it as the file had it.

The reply and the prompt are left out, since the sample holds them anyway. A large value becomes a text of its
own, which is stored once however many rows have it.
"""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence, Set
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from graders.files import limits, literals
from graders.files.entries import Entry, Fields, Valued
from graders.files.spool import Spool
from graders.model.imported_row import ImportedRow
from graders.model.text import storable
from toolchains.blob import Blob

_LARGE = 2048
_WORTH_A_PATH = 40
"""The shortest text that is taken out of a row. A shorter one takes less room than a reference to it."""
_LONGEST_FACET = 200
_MOST_ITEMS = 50
"""The most items that a list or an object may have and still give facets."""
_DEEPEST_FACET = 4
_NOT_IN_A_KEY = re.compile(r'[\s:,"\\\x00-\x1f]')
_SIZED = (str, list, dict)
_Path = tuple[str | int, ...]


class Unpacked(NamedTuple):
    columns: dict[str, Any]
    schema: str
    """The digest of the text with its file's Arrow schema, if that had one."""


def _as_json(value: object) -> str:
    """Writes a value that JSON lacks and Arrow has as text, from which the file's schema can restore it."""
    return value.decode(errors="surrogateescape") if isinstance(value, bytes) else str(value)


_encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, default=_as_json).encode
_encode_as_ascii = json.JSONEncoder(separators=(",", ":"), default=_as_json).encode


def of_problem(entry: Entry, spool: Spool, prompt: str, read: Sequence[str]) -> ImportedRow:
    """Packs a dataset's row. `read` has its columns of tests and solutions, which get no facets."""
    return _packed(entry, spool, {prompt: "prompt"}, read)


def of_replies(
    entry: Entry, spool: Spool, texts: Sequence[str], prompt: str = "", read: Sequence[str] = ()
) -> list[ImportedRow]:
    """Packs a row for each of its replies."""
    if len(texts) == 1 and texts not in entry.fields.values():
        return [_packed(entry, spool, {prompt: "prompt", texts[0]: "reply"}, read)]
    return of_rollouts(entry, spool, len(texts), prompt, read)


def of_rollouts(
    entry: Entry, spool: Spool, count: int, prompt: str, read: Sequence[str]
) -> list[ImportedRow]:
    """Packs a row that has a list of replies. Their samples share it, so it keeps them all."""
    row = _packed(entry, spool, {prompt: "prompt"}, read)
    return [row._replace(rollout=number, rollouts=count) for number in range(count)]


def unpacked(row: ImportedRow, fetch: Callable[[str], str], *, prompt: str, reply: str = "") -> Unpacked:
    """Restores a packed row. `fetch` reads a large text by its digest."""
    columns, schema, sample_texts = json.loads(row.cells), "", {"prompt": prompt, "reply": reply}
    # A large object comes before the values that have been taken out of it.
    for path, form, *reference in reversed(json.loads(row.elsewhere or "[]")):
        if form == "schema":
            schema = reference[0]["$text"]
            continue
        text = fetch(reference[0]["$text"]) if reference else sample_texts[form]
        parent = columns
        for step in path[:-1]:
            parent = parent[step]
        parent[path[-1]] = json.loads(text) if form == "json" else text
    return Unpacked(columns, schema)


def facet_name(column: str) -> str:
    """Returns a column's name as filters spell it."""
    return _NOT_IN_A_KEY.sub("_", column.lower())


_facet_name = lru_cache(maxsize=4096)(facet_name)
_schema_blob = lru_cache(maxsize=4)(Blob)


def _packed(entry: Entry, spool: Spool, sample_texts: Mapping[str, str], read: Sequence[str]) -> ImportedRow:
    fields, packer = entry.fields, _Packer(spool, sample_texts)
    written = fields.written if isinstance(fields, Fields) else fields
    if isinstance(fields, Fields) and fields.schema:
        packer.refer((), "schema", _schema_blob(fields.schema))
    cells = {name: packer.pack(value, (name,))[0] for name, value in written.items()}
    facets: dict[str, object] = {}
    # A dialect may have moved a value, so it is known by its identity. Python shares the smallest values.
    values = (fields[name] for name in read if name in fields)
    _add_facets(
        facets,
        "",
        written,
        {id(value) for value in values if isinstance(value, _SIZED) and len(value) > 1},
        0,
    )
    encoded = _encode(cells)
    return ImportedRow(
        encoded if storable(encoded) == encoded else _encode_as_ascii(cells),
        json.dumps(packer.elsewhere) if packer.elsewhere else "",
        storable(_encode(facets)),
        texts=tuple(packer.texts),
    )


class _Packer:
    """Takes out of a row the values that are large, or that its sample or problem already holds."""

    def __init__(self, spool: Spool, sample_texts: Mapping[str, str]) -> None:
        self._spool, self._held = spool, sample_texts
        self.elsewhere: list[tuple[object, ...]] = []
        self.texts: list[Blob] = []

    def refer(self, path: _Path, form: str, text: Blob) -> None:
        self.texts.append(text)
        self.elsewhere.append((path, form, {"$text": text.digest}))

    def pack(self, value: Any, path: _Path) -> tuple[Any, int]:
        """Returns what stays in the row of a value, and roughly the size of that."""
        if isinstance(value, str):
            return self._text(value, path)
        if isinstance(value, dict):
            items, value, size = value.items(), {}, 0
            for key, item in items:
                name = str(key)
                value[name], item_size = self.pack(item, (*path, name))
                size += len(name) + item_size
        elif isinstance(value, list) and value and isinstance(value[0], (str, dict)):
            packed = [self.pack(item, (*path, index)) for index, item in enumerate(value)]
            value, size = [item for item, _ in packed], sum(size for _, size in packed)
        elif isinstance(value, (list, bytes)):
            size = len(_encode(value))
        else:
            return value, 8
        if size < _LARGE:
            return value, size
        self.refer(path, "json", self._spool.blob(_encode(value)))
        return None, 8

    def _text(self, text: str, path: _Path) -> tuple[Any, int]:
        if len(text) < _WORTH_A_PATH:
            return text.value if isinstance(text, Valued) else text, len(text) + 4
        # An overlong reply is shortened before it is stored.
        if len(text) <= limits.TEXT_CHARACTERS and text in self._held:
            self.elsewhere.append((path, self._held[text]))
        elif len(text) >= _LARGE:
            self.refer(path, "text", self._spool.blob(text))
        else:
            return text, len(text)
        return None, 8


def _add_facets(
    facets: dict[str, object], prefix: str, values: Mapping[Any, Any], skipped: Set[int], depth: int
) -> None:
    """Adds an object's short values as text. A cell that spells an object or a list counts as one."""
    for key, value in values.items():
        if id(value) in skipped:
            continue
        name = prefix + _facet_name(str(key))
        if isinstance(value, str) and value.startswith(("{", "[")) and len(value) < 10 * _LARGE:
            value = literals.parsed(value)
        if isinstance(value, dict):
            if depth < _DEEPEST_FACET and len(value) <= _MOST_ITEMS:
                _add_facets(facets, f"{name}.", value, skipped, depth + 1)
        elif isinstance(value, list):
            if 0 < len(value) <= _MOST_ITEMS and all(items := list(map(_facet, value))):
                facets[name] = items
        elif text := _facet(value):
            facets[name] = text


def _facet(value: object) -> str:
    """Returns a short value as text, and nothing for any other."""
    if isinstance(value, str):
        return value if len(value) <= _LONGEST_FACET and value.isprintable() else ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return repr(value).removesuffix(".0") if math.isfinite(value) else ""
    return _facet(str(value)) if isinstance(value, (int, Decimal, date)) else ""
