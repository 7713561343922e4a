"""Writes the samples as a Parquet file, whose columns have the same types whatever the data."""

import json
import tempfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from graders.model.text import storable
from graders.workspace.exporting import rows
from graders.workspace.exporting.selected import Selected

_ROWS_AT_ONCE = 5000
_PIECE = 1 << 20
_TYPES = {
    **dict.fromkeys(("n", "sample", "tests_passed", "tests_total", "tests_skipped"), "int64"),
    **dict.fromkeys(("cpu_seconds", "memory_mb"), "float64"),
    **dict.fromkeys(("published", "cut_off", "overridden", "older_rules", "uncounted", "lookup"), "bool"),
}
_LISTS = ("tags", "missing_libraries")


def table(source: Selected) -> Iterator[bytes]:
    import pyarrow
    import pyarrow.parquet

    def type_of(name: str) -> Any:
        scalar = pyarrow.type_for_alias(_TYPES.get(name, "string"))
        return pyarrow.list_(scalar) if name in _LISTS else scalar

    every = (
        {name: _value(name, value) for name, value in rows.full_row(case).items()} for case in source.cases
    )
    batch = list(islice(every, _ROWS_AT_ONCE))
    schema = pyarrow.schema([(name, type_of(name)) for name in batch[0]])
    with tempfile.TemporaryFile() as file:
        with pyarrow.parquet.ParquetWriter(file, schema, compression="zstd") as writer:
            while batch:
                writer.write_table(pyarrow.Table.from_pylist(batch, schema))
                batch = list(islice(every, _ROWS_AT_ONCE))
        file.seek(0)
        while piece := file.read(_PIECE):
            yield piece


def _value(name: str, value: object) -> object:
    """Converts a cell. One that has no fixed shape, such as `suites` or `tests`, becomes JSON text."""
    if value is None or name in _TYPES or name in _LISTS:
        return value
    return storable(value) if isinstance(value, str) else json.dumps(value)
