"""Telling whether an error may come from a library's interface. In doubt, it may."""

import re
from collections.abc import Container, Sequence

from graders.languages.profiles import libraries_of
from toolchains.job import Files

_WORD = re.compile(r"[A-Za-z_$][\w$]*")
_KEYWORDS = """
    as async await class com const crate def default extern final fn for from fun func function github if
    import in io let mut net new org private protected pub public require return self static this type use
    val var void
"""
_NO_NAMES = frozenset(_KEYWORDS.split())
_IMPORTS_ALL = re.compile(r'\*(?! as)|macro_use|^\. "')
_DECLARED = re.compile(
    r"(?<![\w$.])([\w$]++)(?=(?:, ?\w++){0,3} ?:?=(?![=>])|\??: ?[&*A-Z]| \*?\w++\.[A-Z]| in )"
    r"|(?:\b[A-Z]\w*+|>|\]) ([a-z_]\w*+)(?= ?[,;)(:])"
    r"|\b(?:as|Ok\(|Some\() ?(?:mut )?([a-z_]\w*+)"
    r"|\b(?:fn|func|function|def|fun) (\w++)"
)
_PARAMETERS = re.compile(r"\|([\w, ]{1,99})\||\(([\w, ]{1,99})\) ?[=-]>|(\w{1,99}) ?[=-]>")
_ROUNDS = 3


class Interface:
    """Tracks the names in a program that stand for something from one library, or derived from it."""

    def __init__(self, language: str, imported: Sequence[str], files: Files) -> None:
        code = "\n".join(file.text for file in files)
        self._in_code = set(_WORD.findall(code))
        self.uses_namespace = re.search(r"\busing namespace (?!std\b)", code) is not None
        pattern = libraries_of(language).import_statement.replace(
            "NAME", f"(?:{'|'.join(map(re.escape, imported))})"
        )
        self._statements: list[str] = re.findall(pattern, code) if pattern else []
        # After a header or `import *`, any name may be the library's.
        self._is_open = not pattern or any(map(_IMPORTS_ALL.search, self._statements))
        self._imported = set(_WORD.findall(" ".join((*self._statements, *imported)))) - _NO_NAMES
        self._derived = set(self._imported)
        lines = [line[:500] for line in code.split("\n")]
        for _ in range(_ROUNDS):
            for line in lines:
                if not self._derived.isdisjoint(_WORD.findall(line)):
                    self._derived |= _declared_in(line)

    def may_declare(self, message: str, source_line: str) -> bool:
        """Returns whether the name that a message calls unknown may have been expected from the library."""
        line = source_line.strip().rstrip(";")
        is_imported = bool(line) and any(
            line in statement or statement in line for statement in self._statements
        )
        return self._is_open or is_imported or not self._imported.isdisjoint(_WORD.findall(message))

    def may_be_involved(self, text: str) -> bool:
        """Returns whether a text names anything from the library, or a value derived from it."""
        return self._is_open or not self._derived.isdisjoint(_WORD.findall(text))

    def has_type_in(self, message: str, standard: Container[str]) -> bool:
        """Returns whether a message names one of the library's imports, or a type that it may declare."""
        types = re.findall(r"(?<=[`'<.:&\[( ])[A-Z]\w*[a-z]\w*(?=[`'<>,;:)\]]|$)", message, re.MULTILINE)
        unknown = any(name not in self._in_code and name not in standard for name in types)
        return (
            unknown
            or (self._is_open and bool(types))
            or not self._imported.isdisjoint(_WORD.findall(message))
        )


def _declared_in(line: str) -> set[str]:
    groups = (
        group
        for pattern in (_DECLARED, _PARAMETERS)
        for groups_of_match in pattern.findall(line)
        for group in groups_of_match
    )
    return {word for group in groups for word in _WORD.findall(group)} - _NO_NAMES - {"_", "main"}
