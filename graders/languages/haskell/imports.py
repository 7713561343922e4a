"""Finding and adding the standard imports that Haskell code lacks."""

import re
from collections.abc import Sequence

from graders.languages.imports import MissingImport
from graders.syntax.source import Edit, Source

_HEADER = re.compile(r"(?ms)\A(?:.{0,5000}?^module\b.{0,5000}?\bwhere\b[^\n]*\n|(?:\s*\{-#.*?#-\}\n)*)")


def add(source: Source, missing: Sequence[MissingImport]) -> Source:
    """Adds imports after the module's header and the pragmas."""
    lines = "".join(f"import {name}\n" for name in dict.fromkeys(name for name, _ in missing))
    header = _HEADER.match(source.code)
    end = header.end() if header else 0
    return source.edited([Edit(end, end, f"\n{lines}")])
