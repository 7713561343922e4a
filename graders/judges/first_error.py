"""The first error of a failed compilation, read for what it says about versions."""

import re
from dataclasses import dataclass
from functools import cached_property

from graders.languages.history import History
from graders.languages.profiles import parse, profile_of
from toolchains.job import Files
from toolchains.language import Language

# Patterns see no more of a line or an error than this, which keeps their time linear in the reply's length.
_LINE_LENGTH, _ERROR_LENGTH = 240, 1000

_SYNTAX = re.compile(
    r"(?i)syntax ?error|parse ?error|\bunexpected (?!type)|^expected (?!.*found `?[A-Z])|['`>\w] expected\b"
    r"|illegal start|not a statement|^expecting\b|\bTS1\d{3}\b|\bCS1(?:0[0-4]|5[12])\d\b"
)
_TYPO = re.compile(
    r"(?i)indent|\bTabError|unterminated|unclosed|unfinished|never closed|unmatched|f-string"
    r"|end[ -]of[ -](?:file|input)|\beof\b|expected ':'|forgot|maybe you meant|missing paren|outside"
    r"|already been declared|duplicate|cannot assign|invalid character|follows|not in scope"
)
"""Matches errors that are plain typing mistakes, unless the language's history lists them as a feature."""
_LITERAL = re.compile(r'\w*" *"?')
"""Matches a blanked literal. Its prefix stands outside the blanks if the parser does not know that prefix."""
_CAN_END_A_LINE = re.compile(r"\s*(?:[#@\[]|\}?\s*(?:if|else|for|foreach|while|do|try)\b)")


@dataclass(frozen=True)
class UnknownName:
    name: str
    owner: str
    """The last part of the standard type or package in which the name was looked up, or ""."""

    def __str__(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name

    def is_among(self, names: list[str]) -> bool:
        return self.name in names or bool(self.owner and (str(self) in names or f".{self.name}" in names))


class FirstError:
    def __init__(self, language: Language, history: History, output: str, files: Files) -> None:
        self._language, self._history, self._files = language, history, files
        first, *later = language.diagnostics.errors(output)
        self.message = first.message[:_ERROR_LENGTH]
        rest = output[max(0, output.find(first.message)) :][:_ERROR_LENGTH]
        end = rest.find(later[0].message, len(first.message)) if later else -1
        self.full_text = rest[:end] if end > 0 else rest
        """The error's message, and the output that follows it up to the next error."""
        self._line = first.line
        self._text = next((file.text for file in files if file.name == first.file), files[0].text)

    @cached_property
    def code(self) -> list[str]:
        """Returns the lines of the file, with comments and the contents of strings blanked."""
        return [line[:_LINE_LENGTH] for line in self._masked.split("\n")]

    @cached_property
    def near_code(self) -> list[str]:
        return [self.code[number] for number in self._near]

    @cached_property
    def near_text(self) -> list[str]:
        lines = self._text.split("\n")
        return [lines[number][:_LINE_LENGTH] for number in self._near]

    @cached_property
    def near_literals(self) -> list[str]:
        pairs = zip(self.near_code, self.near_text, strict=True)
        return [
            text[match.start() : match.end()] for code, text in pairs for match in _LITERAL.finditer(code)
        ]

    @cached_property
    def unknown(self) -> UnknownName | None:
        match = next(
            filter(None, (re.search(pattern, self.full_text) for pattern in self._history.unknown)), None
        )
        if match is None:
            return None
        owner = re.split(r"[.:]", match.groupdict().get("owner") or "")[-1]
        return UnknownName(match["name"], "" if self._is_declared(owner) else owner)

    @cached_property
    def is_balanced(self) -> bool:
        pairs = self._history.brackets
        return all(self._masked.count(pair[0]) == self._masked.count(pair[1]) for pair in pairs)

    @property
    def may_need_newer_version(self) -> bool:
        """Returns whether a newer version could explain the error.

        It could explain an unknown standard name, or a syntax error that is none of the usual typing
        mistakes.
        """
        if (
            _TYPO.search(self.message)
            or "did you forget" in self.full_text
            or "is implemented but" in self.full_text
        ):
            return False
        if self.unknown:
            return bool(self.unknown.owner)
        return bool(_SYNTAX.search(self.message)) and self.is_balanced and not self._lacks_semicolon()

    @cached_property
    def _masked(self) -> str:
        return parse(self._text, profile_of(self._language.name).name).masked

    @cached_property
    def _near(self) -> list[int]:
        """Returns the indexes of the error's line and of the last line of code before it."""
        if not 0 < self._line <= len(self.code):
            return []
        before = [number for number in range(self._line - 1) if self.code[number].strip()]
        return [*before[-1:], self._line - 1]

    def _lacks_semicolon(self) -> bool:
        """Returns whether a line near the error ends like an expression, and the next is a statement."""
        if not self._history.semicolons:
            return False
        for number in self._near:
            line = self.code[number].rstrip()
            following = next(
                filter(None, (later_line.strip() for later_line in self.code[number + 1 :])), "}"
            )
            is_open = re.search(r'(?:[\w)\]"]|\+\+|--)$', line) and not _CAN_END_A_LINE.match(line)
            if is_open and re.match(r"[\w$}]", following):
                return True
        return False

    def _is_declared(self, name: str) -> bool:
        """Returns whether the program declares this type, or the name looks like a type parameter."""
        words = "class|struct|enum|interface|record|trait|object|type|union|protocol|actor|module|mod"
        declaration = re.compile(rf"\b(?:{words}) {re.escape(name)}\b")
        is_parameter = len(name) == 1 and not self._history.has_short_types
        return is_parameter or any(declaration.search(file.text) for file in self._files)
