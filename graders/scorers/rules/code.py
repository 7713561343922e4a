"""The code of a solution, as rules read it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from graders.languages import names
from graders.languages.profiles import parse
from graders.languages.vocabulary import Vocabulary, vocabulary_of
from graders.model.cause import OVERLONG, UNSUPPORTED_LANGUAGE, Cause
from graders.replies.blocks import Block
from graders.scorers.scorer import Submission
from graders.syntax.nodes import Match, Node, SyntaxTree
from graders.syntax.source import Edit
from toolchains import languages
from toolchains.job import Files, SourceFile

_DEEPEST = 200
"""The deepest tree that is read. Rules walk up from many nodes, so a deeper one would take too long."""
_NAMES = frozenset(("identifier", "field_identifier", "property_identifier", "type_identifier", "variable"))
_NOT_NAMED_IN = frozenset(
    "type value right size parameters object operand argument subscript index indices function scope".split()  # noqa: SIM905
)
"""The grammars' fields that hold what stands beside a declared name, such as its type or its value."""
_OWNER = re.compile(r"([\w$]++)?(?:\[[^\[\]]*+\])?[\s?!]*+(?:\.|::|->)\s*+$")
_LOOKED_BACK = 80


class UnreadableError(Exception):
    """Rules cannot read what they need of this code."""

    def __init__(self, cause: Cause, reason: str) -> None:
        super().__init__(reason)
        self.cause = cause


class CodeLine(NamedTuple):
    file: str
    number: int
    text: str


class Call(NamedTuple):
    name: Node
    owner: str | None
    """The last name before the dot. It is empty for another expression, and None if there is no dot."""


class Binding(NamedTuple):
    """A declaration or an assignment."""

    node: Node
    names: frozenset[str]
    value: Node | None


class Code:
    """The code of a reply, under one choice of its blocks.

    Its files are parsed as one text, and all positions are offsets in that text.
    """

    def __init__(
        self, submission: Submission, language: str, blocks: Sequence[Block], text: str | None = None
    ) -> None:
        """Parses the blocks. If `text` is given, it is read instead, and must have the same length."""
        self.submission, self.language, self.blocks = submission, language, blocks
        known = languages.BY_NAME.get(language)
        self.files: Files = (
            known.files((block.file_name, block.code) for block in blocks)
            if known
            else (SourceFile("reply.txt", "\n".join(block.code for block in blocks) + "\n"),)
        )
        self.text = "".join(file.text for file in self.files) if text is None else text
        self.source = parse(self.text, language)

    def edited(self, edits: Sequence[Edit]) -> "Code":
        """Returns the code after edits that keep every position. One that starts inside another is cut."""
        pieces, position = [], 0
        for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
            pieces += [self.text[position : edit.start], edit.text[max(0, position - edit.start) :]]
            position = max(position, edit.end)
        text = "".join(pieces) + self.text[position:]
        return Code(self.submission, self.language, self.blocks, text) if edits else self

    @cached_property
    def vocabulary(self) -> Vocabulary:
        if vocabulary := vocabulary_of(self.language):
            return vocabulary
        raise UnreadableError(UNSUPPORTED_LANGUAGE, f"rules cannot read {names.title(self.language)}")

    @property
    def tree(self) -> SyntaxTree:
        if self._tree is None:
            raise UnreadableError(OVERLONG, "the code is too long or too deeply nested to be read")
        return self._tree

    def require(self, capture: str, what: str) -> None:
        """Raises UnreadableError unless the language's queries have this capture."""
        if capture not in self.vocabulary.captures:
            raise UnreadableError(
                UNSUPPORTED_LANGUAGE, f"rules know no {what} in {names.title(self.language)}"
            )

    def captured(self, capture: str) -> list[Node]:
        return self.tree.captured(capture)

    def matches(self, capture: str) -> Sequence[Match]:
        return self.tree.matches(capture)

    def may_hide(self, word: str) -> bool:
        """Returns whether the code is broken and has the word, so that the parser may have missed a use."""
        return not self.tree.is_valid and word.lower() in self.source.with_interpolations.lower()

    def line_start(self, position: int) -> int:
        return self._line_starts[bisect_right(self._line_starts, position) - 1]

    def is_first_on_line(self, position: int) -> bool:
        """Returns whether only white space and comments come before a position on its line."""
        return position <= self._code_starts[self.line_start(position)]

    def on_one_line(self, first: int, second: int) -> bool:
        return self.line_start(first) == self.line_start(second)

    def file_at(self, position: int) -> int:
        """Returns the index of the file that holds a position."""
        return bisect_right(self._file_ends, position)

    def line_at(self, position: int) -> CodeLine:
        for file in self.files:
            if position < len(file.text):
                break
            position -= len(file.text)
        number = file.text.count("\n", 0, position)
        return CodeLine(file.name, number + 1, file.text.split("\n")[number])

    @cached_property
    def calls(self) -> list[Call]:
        self.require("call", "calls")
        return [Call(name, self._owner_before(name.start)) for name in self.captured("call")]

    @cached_property
    def references(self) -> list[Call]:
        """The names that are passed on or stored, and so may be called somewhere else."""
        patterns = (*self.captured("name.local"), *self.captured("name.parameter"))
        variables = {name.text for pattern in patterns for name in names_in(pattern)}
        mentions = (Call(name, self._owner_before(name.start)) for name in self.captured("reference"))
        return [
            mention for mention in mentions if mention.owner is not None or mention.name.text not in variables
        ]

    @cached_property
    def import_sources(self) -> dict[str, set[str]]:
        """For each name that is imported from somewhere, the parts of the paths that it comes from."""
        members = self.matches("import.member")
        paths = [f"{match['import.from'].text[:200]}.{match['import.member'].text}" for match in members]
        sources: dict[str, set[str]] = {}
        for path in (*paths, *(node.text[:200] for node in self.captured("import"))):
            *owners, name = re.split(r"[.:]+", path)
            if owners:
                sources.setdefault(name, set()).update(owners)
        return sources

    def is_variable(self, name: Node) -> bool:
        """Returns whether a name means one of the code's own variables there, if the scopes are known."""
        declared_in = self._variables.get(name.text[:200], set())
        return bool(declared_in) and not declared_in.isdisjoint((None, *name.ancestors()))

    @cached_property
    def bindings(self) -> list[Binding]:
        return [
            Binding(
                match["binding"],
                frozenset(name.text for name in names_in(match["binding.name"])),
                match.get("binding.value"),
            )
            for match in self.matches("binding")
        ]

    @cached_property
    def own_functions(self) -> frozenset[str]:
        return frozenset(function.name for function in self.source.functions)

    @cached_property
    def own_bare_functions(self) -> frozenset[str]:
        """The code's own functions that a call without a dot can mean."""
        owned = set(self.captured("name.owned"))
        bare = {name.text for name in self.captured("name.function") if name not in owned}
        return self.own_functions - ({name.text for name in owned} - bare)

    @cached_property
    def own_types(self) -> frozenset[str]:
        return frozenset(name.text for name in self.captured("name.class"))

    @cached_property
    def aliases(self) -> dict[str, str]:
        """The type or import that each of the code's aliases stands for."""
        return {match["alias"].text: match["alias.target"].text for match in self.matches("alias")}

    @cached_property
    def _tree(self) -> SyntaxTree | None:
        tree = self.source.tree(*self.vocabulary.query_files)
        depths: dict[Node | None, int] = {None: 0}
        for node in tree.nodes if tree else ():
            depths[node] = depths[node.parent] + 1
        return tree if max(depths.values()) <= _DEEPEST else None

    @cached_property
    def _variables(self) -> dict[str, set[Node | None]]:
        """The bodies in which each variable is known. None stands for the whole file."""
        bodies: dict[str, set[Node | None]] = {}
        if "scope" not in self.vocabulary.captures:
            return bodies
        scopes, fields = set(self.captured("scope")), set(self.captured("name.field"))
        patterns = (*self.captured("name.local"), *self.captured("name.parameter"))
        for name in (name for pattern in patterns if pattern not in fields for name in names_in(pattern)):
            value = name.parent.child("right") if name.parent else None
            if value and re.fullmatch(rf"(?:[\w.]+\.)?{re.escape(name.text)}", value.text[:200]):
                continue  # `deque = collections.deque` keeps its meaning
            scope = next((outer for outer in name.ancestors() if outer in scopes), None)
            if scope is None and value and value.text[:200].startswith(f"{name.text}("):
                continue  # `sum = sum(numbers)` calls the function before it hides it
            bodies.setdefault(name.text, set()).add(scope.child("body") if scope else None)
        return bodies

    @cached_property
    def _file_ends(self) -> list[int]:
        return list(accumulate(len(file.text) for file in self.files))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n")[:-1])]

    @cached_property
    def _code_starts(self) -> dict[int, int]:
        lines = zip(self._line_starts, self.source.masked.split("\n"), strict=True)
        return {start: start + len(line) - len(line.lstrip()) for start, line in lines}

    def _owner_before(self, position: int) -> str | None:
        before = self.source.with_interpolations[max(0, position - _LOOKED_BACK) : position]
        if not before.rstrip().endswith((".", "::", "->")) or before.endswith(("..", "-> ")):
            return None
        match = _OWNER.search(before)
        return (match[1] or "") if match else ""


def names_in(pattern: Node) -> Iterator[Node]:
    """Yields the names that a declarator or a pattern binds."""
    if pattern.type in _NAMES or not pattern.children:
        yield pattern
    for child in pattern.children:
        if child.is_named and child.field not in _NOT_NAMED_IN and (child.children or child.type in _NAMES):
            yield from names_in(child)


def within(nodes: Sequence[Node], outer: Node) -> Sequence[Node]:
    """Returns the nodes that start inside `outer`. They must be in the order of the code."""
    first = bisect_right(nodes, outer.start - 1, key=_start)
    return nodes[first : bisect_right(nodes, outer.end - 1, key=_start)]


def _start(node: Node) -> int:
    return node.start
