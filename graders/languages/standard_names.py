"""Reading a language's table of standard names."""

import tomllib
from collections.abc import Mapping
from functools import cache

from graders.languages.profiles import profile_of


@cache
def standard_names(language: str) -> Mapping[str, str]:
    """Maps each standard name to what must be imported for it.

    If several places have it, the first counts.
    """
    standard = profile_of(language).standard_imports
    if standard is None:
        return {}
    table: dict[str, str] = {}
    for place, names in tomllib.loads(standard.table.read_text(encoding="utf-8")).items():
        for name in names.split():
            table.setdefault(name, place.replace("NAME", name))
    return {**standard_names(standard.inherits), **table} if standard.inherits else table
