"""Parses a right program so that an audit can change it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable

from graders.languages.mutation import Mutation
from graders.languages.profiles import parse, profile_of
from graders.syntax.nodes import Node, SyntaxTree
from graders.syntax.outline import Role
from graders.syntax.source import Source
from toolchains import languages

LONGEST = 100_000
"""The length, in characters, of the longest code that is mutated."""


class MutableProgram:
    """A program with its syntax tree, and the parts of it that may be mutated.

    Only the solution's own code may change, not the code from the prompt, the tests or a demonstration.
    """

    def __init__(
        self, source: Source, tree: SyntaxTree, mutation: Mutation, is_own_line: Callable[[str], bool]
    ) -> None:
        self.source, self.code, self.tree, self.mutation = source, source.code, tree, mutation
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", self.code))]
        self._own_lines = [bool(line.strip()) and is_own_line(line.strip()) for line in self.code.split("\n")]
        self._left_out = bytearray(len(self.code) + 1)
        self._leave_out((node.start, node.end) for node in tree.captured("ignored"))

    @classmethod
    def of(cls, code: str, language: str, is_own_line: Callable[[str], bool]) -> "MutableProgram | None":
        """Parses code.

        Returns None if the language has no mutations, or the code is too much for its parser.
        """
        mutation = profile_of(language).mutation if language in languages.BY_NAME else None
        source = parse(code, language)
        if mutation is None or len(code) > LONGEST or (tree := source.tree(mutation.query)) is None:
            return None
        return cls(source, tree, mutation, is_own_line)

    def leave_out_demonstration(self) -> None:
        """Excludes `main` and statements outside any function, which tests that call functions never see."""
        if functions := self.source.functions:
            loose = [
                declaration for declaration in self.source.declarations if declaration.role is Role.STATEMENT
            ]
            mains = [function for function in functions if function.name == "main"]
            self._leave_out((part.start, part.end) for part in (*loose, *mains))

    def line_of(self, node: Node) -> int:
        """Returns the line in which a node begins, counted from 0."""
        return bisect_right(self._line_starts, node.start) - 1

    def is_own(self, node: Node) -> bool:
        return self._own_lines[self.line_of(node)] and not self._left_out[node.start]

    @property
    def own_size(self) -> int:
        return sum(self._own_lines)

    def _leave_out(self, spans: Iterable[tuple[int, int]]) -> None:
        for start, end in spans:
            self._left_out[start:end] = b"\1" * (end - start)
