"""Writes rows of any shape as Parquet, without holding them all in memory."""

import json
import pickle
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import time
from decimal import Decimal
from typing import IO, Any

import pyarrow
import pyarrow.parquet
from pyarrow import types

from graders.files import limits
from graders.model.text import storable

Row = Mapping[str, Any]
Types = Mapping[str, Any]
"""The Arrow types that a row's columns had in the imported file, if that file had types."""

_BATCH_BYTES = 4 << 20
_BATCH_ROWS = 5000
_PIECE = 1 << 20
_CONVERSION_ERRORS = (pyarrow.ArrowException, ValueError, TypeError, AttributeError, ArithmeticError)


def content(rows: Iterable[tuple[Row, Types]], order: Sequence[str] = ()) -> Iterator[bytes]:
    """Yields the bytes of the Parquet file.

    A column keeps the type that it had, or else gets one that fits all its values. If none fits, the column
    is text, and values that are not text are written as JSON.
    """
    with tempfile.TemporaryFile() as spool, tempfile.TemporaryFile() as file:
        stated = _spool_rows(rows, spool)
        kinds = _types(spool, {name: stated.get(name) for name in order or stated})
        schema = pyarrow.schema([(storable(name), kind or pyarrow.string()) for name, kind in kinds.items()])
        with pyarrow.parquet.ParquetWriter(file, schema, compression="zstd") as writer:
            for batch in _batches(spool):
                arrays = [_array([row.get(name) for row in batch], kind) for name, kind in kinds.items()]
                writer.write_table(pyarrow.Table.from_arrays(arrays, schema=schema))
        file.seek(0)
        while piece := file.read(_PIECE):
            yield piece


def _spool_rows(rows: Iterable[tuple[Row, Types]], spool: IO[bytes]) -> dict[str, Any]:
    """Writes the rows to the spool in batches.

    Returns each column's type if all its rows state the same one, and otherwise None.
    """
    stated: dict[str, Any] = {}
    batch, size = [], 0
    for row, row_types in rows:
        for name in row:
            kind = row_types.get(name)
            if (before := stated.setdefault(name, kind)) is not kind and before != kind:
                stated[name] = None
        batch.append(row)
        if (size := size + limits.bytes_in(row)) > _BATCH_BYTES or len(batch) == _BATCH_ROWS:
            pickle.dump(batch, spool)
            batch, size = [], 0
    if batch:
        pickle.dump(batch, spool)
    return stated


def _batches(spool: IO[bytes]) -> Iterator[list[Row]]:
    spool.seek(0)
    with suppress(EOFError):
        while True:
            yield pickle.load(spool)


def _types(spool: IO[bytes], stated: Types) -> dict[str, Any]:
    """Returns each column's type, or None where it must be text."""
    kinds = {name: pyarrow.null() if kind is None else kind for name, kind in stated.items()}
    for batch in _batches(spool):
        for name in (name for name in kinds if stated[name] is None and kinds[name] is not None):
            kinds[name] = _widened(kinds[name], [row.get(name) for row in batch])
    for batch in _batches(spool):
        for name, kind in kinds.items():
            try:
                _array([row.get(name) for row in batch], kind)
            except _CONVERSION_ERRORS:
                kinds[name] = None
    # Parquet has no form for an object without keys.
    return {name: None if "struct<>" in str(kind) else kind for name, kind in kinds.items()}


def _widened(kind: Any, values: Sequence[Any]) -> Any:
    try:
        both = [pyarrow.schema([("", candidate)]) for candidate in (kind, pyarrow.array(values).type)]
        return pyarrow.unify_schemas(both, promote_options="permissive").types[0]
    except _CONVERSION_ERRORS:
        return None


def _array(values: Sequence[Any], kind: Any) -> Any:
    if kind is None:
        return pyarrow.array([_as_text(value) for value in values], pyarrow.string())
    if isinstance(kind, pyarrow.BaseExtensionType):
        is_json = kind.extension_name == "arrow.json"
        stored = [json.dumps(value) if is_json and value is not None else value for value in values]
        return pyarrow.ExtensionArray.from_storage(kind, _array(stored, kind.storage_type))
    if types.is_temporal(kind):  # the import has read these as text
        with suppress(*_CONVERSION_ERRORS):
            return pyarrow.array(values, pyarrow.string()).cast(kind)
    if any(word in str(kind) for word in ("decimal", "map<", "binary", "time", "date", "duration")):
        values = [_from_json(value, kind) for value in values]
    return pyarrow.array(values, kind)


def _from_json(value: Any, kind: Any) -> Any:
    """Converts a value that was stored as JSON back to its Arrow type, such as a decimal or a time."""
    if value is None:
        return None
    if types.is_struct(kind):
        return {field.name: _from_json(value.get(field.name), field.type) for field in kind}
    if types.is_map(kind):
        return [(_from_json(key, kind.key_type), _from_json(item, kind.item_type)) for key, item in value]
    if isinstance(value, list):
        return [_from_json(item, kind.value_type) for item in value]
    if types.is_decimal(kind):
        return Decimal(value)
    if types.is_time(kind):
        return time.fromisoformat(value)
    if types.is_duration(kind):
        return int(value)
    if types.is_temporal(kind):
        return pyarrow.scalar(value).cast(kind).as_py()
    return value.encode(errors="surrogateescape") if "binary" in str(kind) else value


def _as_text(value: object) -> str | None:
    if value is None:
        return None
    return storable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
