"""How to tell what third-party libraries have to do with a failure in Rust."""

import re

from graders.languages.libraries import Libraries, Probe
from toolchains.job import Files
from toolchains.libraries import catalogue
from toolchains.libraries.library import Ecosystem

# A path that starts with one of these lacks a `use`, or names something that std does not have.
_STANDARD = (
    "std|core|alloc|crate|self|super|any|array|atomic|borrow|cell|char|cmp|collections|convert|env|error|f32|f64"
    "|ffi|fmt|fs|future|hash|io|iter|marker|mem|mpsc|net|num|ops|os|panic|path|pin|process|ptr|rc|result|slice"
    "|str|sync|task|thread|time|vec"
)


def is_own(name: str, files: Files) -> bool:
    """Returns whether the code itself declares a module of this name, though not where the name is used."""
    return any(re.search(rf"\bmod {name}\b", file.text) for file in files)


def may_be_hidden(name: str) -> bool:
    """Returns whether a name is a known crate. Any other name before `::` may be the program's own."""
    return bool(catalogue.providing(Ecosystem.RUST, name))


LIBRARIES = Libraries(
    missing=(
        r"^error\[E0463\]: can't find crate for `(\w+)",
        rf"^error\[E043[23]\]: (?:unresolved imports? |.* crate |cannot find (?=`\w+` in the (?:crate root"
        rf"|list)))"
        rf"`(?!(?:{_STANDARD})\b)([a-z]\w*)",
    ),
    is_own=is_own,
    may_be_hidden=may_be_hidden,
    probe=Probe(statement="extern crate {name};\n"),
    import_statement=r"(?:#\[macro_use\]\s{0,99})?\b(?:use|extern crate) NAME\b[^;]{0,2000}",
)
