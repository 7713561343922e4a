"""Finding and adding the standard imports that Rust code lacks."""

import re
from collections.abc import Mapping, Sequence

from graders.languages.diagnosis import Error
from graders.languages.imports import MissingImport, by_name
from graders.syntax.source import Edit, Source

_SUGGESTION = re.compile(r"\+ +use ((?:std|core)::[\w:]+);")


def find(error: Error, source: Source, table: Mapping[str, str]) -> list[str]:
    suggested = _SUGGESTION.search(error.diagnostic.text)
    return [table.get(error.name, suggested[1])] if suggested else by_name(error, source, table)


def add(source: Source, missing: Sequence[MissingImport]) -> Source:
    """Adds each import to the module in which its error is. It goes last there, so that no line moves."""
    starts = [0, *(match.end() for match in re.finditer("\n", source.code))]
    modules = [
        declaration.body
        for declaration in source.declarations
        if "mod" in declaration.modifiers and declaration.body
    ]
    edits = set()
    for name, error in missing:
        position = starts[min(error.diagnostic.line, len(starts)) - 1]
        end = next((end for start, end in modules if start <= position < end), None)
        last = len(source.code)
        edits.add(Edit(last, last, f"use {name};\n") if end is None else Edit(end, end, f"use {name}; "))
    return source.edited(edits)
