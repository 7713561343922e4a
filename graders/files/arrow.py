"""Reads Parquet and Arrow files."""

import base64
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from typing import IO, Any

import pyarrow
import pyarrow.ipc
import pyarrow.parquet

from graders.files import documents, limits
from graders.files.errors import BadFileError
from graders.files.locations import Format

_ROWS_AT_ONCE = 32


def rows(file: IO[bytes], kind: Format, most: int) -> Iterator[dict[str, Any]]:
    """Yields each row, with its column names in lower case. The file may unpack to at most `most` bytes."""
    size, numbers, schema = 0, count(), ""
    try:
        for batch in _parquet(file, most) if kind is Format.PARQUET else _arrow(file):
            limits.check(size := size + batch.nbytes, most)
            limits.check_row(batch.nbytes // max(1, batch.num_rows))
            is_large = batch.nbytes > limits.FILE_BYTES
            batch.validate(full=True)
            if len({name.lower() for name in batch.column_names}) < batch.num_columns:
                raise BadFileError("two of its columns have the same name")
            schema = schema or _encoded(batch.schema)
            index = (batch.schema.pandas_metadata or {}).get("index_columns", ())
            for start in range(0, batch.num_rows, _ROWS_AT_ONCE):
                for row in _rows_of(batch.slice(start, _ROWS_AT_ONCE)):
                    if is_large:
                        limits.check_row(limits.bytes_in(row))
                    yield documents.normalised(_counted(index, next(numbers)) | row, schema)
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError, LookupError, TypeError) as error:
        name = kind.name.capitalize()
        raise BadFileError(f"not a whole {name} file: {' '.join(str(error).split())[:200]}") from error


def schema_of(encoded: str) -> Any:
    """Decodes the Arrow schema that a row's `Fields` holds as text."""
    return pyarrow.ipc.read_schema(pyarrow.py_buffer(base64.b64decode(encoded)))


def _encoded(schema: Any) -> str:
    return base64.b64encode(schema.remove_metadata().serialize()).decode()


def _parquet(file: IO[bytes], most: int) -> Iterator[Any]:
    table = pyarrow.parquet.ParquetFile(
        file, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True
    )
    groups = range(table.num_row_groups)
    limits.check(sum(table.metadata.row_group(group).total_byte_size for group in groups), most)
    for group in groups:
        stated = table.metadata.row_group(group)
        limits.check_row(stated.total_byte_size // max(1, stated.num_rows))
        yield from table.iter_batches(_ROWS_AT_ONCE, row_groups=[group], use_threads=False)


def _arrow(file: IO[bytes]) -> Iterator[Any]:
    """Reads either form of Arrow: a Feather file, or the stream that Hugging Face's `datasets` saves."""
    is_stream = file.read(6) != b"ARROW1"
    file.seek(0)
    if is_stream:
        yield from pyarrow.ipc.open_stream(file)
    else:
        table = pyarrow.ipc.open_file(file)
        yield from map(table.get_batch, range(table.num_record_batches))


def _counted(index: Iterable[Any], number: int) -> dict[str, Any]:
    """Returns the columns that pandas has saved as no more than a start and a step."""
    ranges = (level for level in index if isinstance(level, dict) and level.get("name"))
    return {str(level["name"]): level["start"] + number * level["step"] for level in ranges}


def _rows_of(batch: Any) -> Iterator[dict[str, Any]]:
    columns = [_values(column) for column in batch.columns]
    return (dict(zip(batch.column_names, values, strict=True)) for values in zip(*columns, strict=True))


def _values(column: Any) -> list[Any]:
    """Returns a column's values.

    A column whose type Python cannot represent is returned as binary. That only matters if it is used.
    """
    try:
        if pyarrow.types.is_temporal(column.type):
            column = column.cast(pyarrow.string())
        values = column.to_pylist()
    except (pyarrow.ArrowException, ValueError, OverflowError, LookupError):
        return [b""] * len(column)
    return [_plain(value, column.type) for value in values] if _needs_reading(column.type) else values


def _needs_reading(kind: Any) -> bool:
    return "binary" in str(kind) or "json" in str(kind)


def _plain(value: Any, kind: Any) -> Any:
    """Decodes bytes that are text, and parses values of Arrow's JSON type."""
    if isinstance(value, bytes):
        with suppress(UnicodeDecodeError):
            return value.decode()
    elif isinstance(value, str) and getattr(kind, "extension_name", "") == "arrow.json":
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    elif isinstance(value, list) and hasattr(kind, "value_type"):
        return [_plain(item, kind.value_type) for item in value]
    elif isinstance(value, dict) and pyarrow.types.is_struct(kind):
        return {field.name: _plain(value[field.name], field.type) for field in kind}
    return value
