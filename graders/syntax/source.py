"""Code together with what a parser has found in it."""

import re
import threading
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from cachetools import LRUCache, cached

from graders.syntax import layout
from graders.syntax.grammar import Grammar
from graders.syntax.nodes import SyntaxTree
from graders.syntax.outline import Declaration, Outline, Role, Span, mask
from graders.syntax.processes import outline_of, tree_of

_KEPT_CHARACTERS = 1 << 20
_WORD = re.compile(r"\w+")


class Edit(NamedTuple):
    """Text to put in place of a stretch of code."""

    start: int
    end: int
    text: str = ""


class Source:
    """Code in one language. It is parsed when that is first needed, and may be broken or cut off."""

    def __init__(self, code: str, grammar: Grammar) -> None:
        self.code, self.grammar = code, grammar

    @property
    def parses(self) -> bool:
        """Returns whether a parser accepts the code.

        False proves nothing: only a compiler can tell that it is wrong.
        """
        return self._exact is not None if self.grammar.exact_parser else self._outline.parses

    @property
    def declarations(self) -> Sequence[Declaration]:
        """Returns the items at the code's top level, in order."""
        return self._outline.declarations if self._exact is None else self._exact

    @property
    def imports(self) -> list[Declaration]:
        return [declaration for declaration in self.declarations if declaration.is_import]

    @property
    def functions(self) -> Sequence[Declaration]:
        """Returns the named functions and methods, at any depth."""
        return self._outline.functions

    @property
    def comments(self) -> Sequence[Span]:
        return self._outline.comments

    @property
    def literals(self) -> Sequence[Span]:
        return self._outline.literals

    @property
    def interpolations(self) -> Sequence[Span]:
        """Returns the spans of code inside literals, as in f-strings."""
        return self._outline.interpolations

    @cached_property
    def exposed(self) -> Sequence[Declaration]:
        """Returns the declarations, with each namespace replaced by what is in it."""
        return tuple(_without_namespaces(self.declarations))

    @cached_property
    def names(self) -> frozenset[str]:
        """Returns all names that the code declares outside its types and functions."""
        return frozenset(name for declaration in self.exposed for name in declaration.names)

    @cached_property
    def definitions(self) -> frozenset[str]:
        """Returns the names of the code's types and functions."""
        return frozenset(
            name for declaration in self.exposed if declaration.is_definition for name in declaration.names
        )

    @cached_property
    def masked(self) -> str:
        """Returns the code with its comments and literals blanked. A literal keeps a `"` at either end."""
        return mask(self.code, self.comments, self.literals)

    @cached_property
    def words(self) -> frozenset[str]:
        """Returns the names and keywords in the code.

        Those in a literal count only if they are interpolated.
        """
        return frozenset(_WORD.findall(self.with_interpolations))

    @property
    def open_brackets(self) -> int:
        """Returns how many more brackets the code opens than it closes."""
        return 0 if self.parses else layout.open_brackets(self.masked)

    def tree(self, *queries: Path) -> SyntaxTree | None:
        """Returns the whole syntax tree, with the matches of these query files.

        Each call parses the code again. Returns None if the language has no tree-sitter grammar, or if the
        code exceeds the parser's limits.
        """
        tree_sitter = self.grammar.tree_sitter
        return tree_of(self.code, replace(tree_sitter, queries=queries)) if tree_sitter else None

    def words_in(self, declaration: Declaration) -> set[str]:
        return set(_WORD.findall(self.with_interpolations, declaration.start, declaration.end))

    def places(self, name: str) -> list[int]:
        """Returns each offset at which a name occurs in the code."""
        return [
            match.start()
            for match in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", self.with_interpolations)
        ]

    def text(self, part: Declaration | Span) -> str:
        return self.code[part.start : part.end]

    def masked_text(self, part: Declaration | Span) -> str:
        return self.masked[part.start : part.end]

    def parameters(self, function: Declaration) -> list[str]:
        """Returns the masked text of each parameter."""
        listed = self.masked_text(function.parameters)[:2000] if function.parameters else ""
        while (
            flatter := re.sub(r"\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>|\{[^{}]*\}", _as_one_word, listed)
        ) != listed:
            listed = flatter
        return [parameter.strip() for parameter in listed.split(",") if parameter.strip() not in ("", "void")]

    def has(self, pattern: str) -> bool:
        """Returns whether a pattern matches outside its comments and literals."""
        return re.search(pattern, self.masked) is not None

    def is_quoted(self, position: int) -> bool:
        """Returns whether a position is inside a comment or a literal that has begun before it."""
        for spans in (self.comments, self.literals):
            before = bisect_right(spans, Span(position, 0))
            if before and position < spans[before - 1].end:
                return True
        return False

    def closing(self, opening: int) -> int:
        """Returns the offset of the bracket that closes the `{` or `(` at `opening`, or the code's end."""
        return self._closings.get(opening, len(self.code))

    def with_code(self, code: str) -> "Source":
        """Returns a `Source` for other code in the same language."""
        return self if code == self.code else Source(code, self.grammar)

    def edited(self, edits: Iterable[Edit]) -> "Source":
        pieces, position = [], 0
        for edit in sorted(edits):
            pieces += [self.code[position : edit.start], edit.text]
            position = max(position, edit.end)
        return self.with_code("".join(pieces) + self.code[position:])

    def without(self, declarations: Iterable[Declaration]) -> "Source":
        return self.edited(Edit(declaration.start, declaration.end) for declaration in declarations)

    def replacing(self, pattern: str, template: str) -> "Source":
        """Returns the code with a pattern replaced outside its comments and literals."""
        matches = re.finditer(pattern, self.masked)
        return self.edited(Edit(*match.span(), match.expand(template)) for match in matches)

    @cached_property
    def _exact(self) -> Sequence[Declaration] | None:
        return _parsed_exactly(self.code, self.grammar)[0]

    @cached_property
    def _outline(self) -> Outline:
        return _parsed(self.code, self.grammar)[0]

    @cached_property
    def with_interpolations(self) -> str:
        """Returns the masked code, with the code inside its literals put back."""
        pieces, position = [], 0
        for start, end in self.interpolations:
            pieces += [self.masked[position:start], self.code[start:end]]
            position = end
        return "".join(pieces) + self.masked[position:]

    @cached_property
    def _closings(self) -> dict[int, int]:
        closings = {}
        braces: list[int] = []
        parentheses: list[int] = []
        for bracket in re.finditer(r"[{}()]", self.masked):
            opened = braces if bracket[0] in "{}" else parentheses
            if bracket[0] in "{(":
                opened.append(bracket.start())
            elif opened:
                closings[opened.pop()] = bracket.start()
        return closings


def _size(entry: tuple[object, int]) -> int:
    return entry[1] + 200


@cached(LRUCache(_KEPT_CHARACTERS, getsizeof=_size), lock=threading.Lock())
def _parsed(code: str, grammar: Grammar) -> tuple[Outline, int]:
    """Returns the outline, and its size for the cache.

    It is cached since many replies share a prompt and tests.
    """
    return outline_of(code, grammar), len(code)


@cached(LRUCache(_KEPT_CHARACTERS, getsizeof=_size), lock=threading.Lock())
def _parsed_exactly(code: str, grammar: Grammar) -> tuple[Sequence[Declaration] | None, int]:
    return grammar.exact_parser(code) if grammar.exact_parser else None, len(code)


def _without_namespaces(declarations: Sequence[Declaration]) -> Iterator[Declaration]:
    for declaration in declarations:
        if declaration.role is Role.NAMESPACE:
            yield from _without_namespaces(declaration.members)
        else:
            yield declaration


def _as_one_word(group: re.Match[str]) -> str:
    return "_" + re.sub(r"\W", "", group[0])
