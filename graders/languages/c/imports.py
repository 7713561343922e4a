"""Finding and adding the standard imports that C or C++ code lacks."""

import re
from collections.abc import Mapping, Sequence

from graders.languages.diagnosis import Error
from graders.languages.imports import MissingImport
from graders.syntax.source import Source

NAMESPACE = "using namespace std"


def add(source: Source, missing: Sequence[MissingImport]) -> Source:
    names = dict.fromkeys(name for name, _ in missing)
    lines = "".join(f"#include {name}\n" for name in names if name != NAMESPACE)
    if NAMESPACE in names:
        lines += f"namespace std {{}} {NAMESPACE};\n"
    return source.with_code(lines + source.code)


def find(error: Error, source: Source, table: Mapping[str, str], built_in: str = "") -> list[str]:
    """Returns the headers to add, if the error's line uses a standard name without its header.

    That header comes first, followed by all others that the file lacks. They are found at once because, after
    an unknown type, the compiler's errors no longer name everything that is missing.
    """
    present = {*re.findall(r"<[\w./]+>", source.code), built_in}
    present.update(table.values() if "bits/stdc++.h" in source.code else ())

    def lacking(words: Sequence[str]) -> list[str]:
        return [table[word] for word in words if word in table and table[word] not in present]

    # A name is plainly a standard one if the error is about it, or it is qualified or has template arguments.
    plain = re.findall(r"(?<=std::)\w+|\b\w+(?=<\w)|\bstring\b", error.source_line[:2000])
    words = [*re.findall(r"\w+", error.name.partition("<")[0])[-2:], *plain]
    in_std = [word for word in words if word in table and not table[word].endswith(".h>")]
    is_bare = any(re.search(rf"(?<![:.>\w]){word}\b", error.source_line) for word in in_std)
    namespace = [NAMESPACE] if is_bare and NAMESPACE not in source.masked else []
    if not lacking(words) and not namespace:
        return []
    used = re.findall(
        r"(?<=std::)\w+|(?<![\w.>])\w++(?=[<(]| \w| ?[*&])|\b(?:[A-Z_]{3,}+|c(?:out|in|err)|true|false)\b",
        source.masked,
    )
    return list(dict.fromkeys([*lacking(words)[:1], *namespace, *lacking(used)]))
