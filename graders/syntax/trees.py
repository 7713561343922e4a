"""Reading declarations, comments and literals from tree-sitter's tree."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from importlib import import_module
from itertools import accumulate

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from graders.syntax.grammar import TreeSitter
from graders.syntax.layout import parameters_after
from graders.syntax.nodes import NodeRow, TreeRows
from graders.syntax.outline import WITH_MEMBERS, Declaration, Role, Span, are_stubs, does_nothing, mask

_Captures = dict[str, list[Node]]
_MARKS = ("comment", "literal", "interpolation", "prefix", "suffix", "group", "ignored", "error")
"""The captures that mark a node on their own, and are not part of a declaration."""
_DECLARATIONS = frozenset(("wrapper", *Role))
_QUALIFIED = re.compile(r"(?P<owner>\w++)(?:<.*>)?(?:\.prototype)?(?:::|[.:])(?:\w++(?:::|\.))*+(?P<name>.+)")
_SEMICOLON = re.compile(r"[ \t]*+;")
_DEEPEST = 8


@cache
def load(grammar: TreeSitter) -> tuple[Parser, Query]:
    language = Language(getattr(import_module(grammar.module), grammar.function)())
    query = "\n".join(path.read_text(encoding="utf-8") for path in grammar.queries)
    return Parser(language), Query(language, f"{query}\n(ERROR) @error")


def rows_of(code: str, grammar: TreeSitter) -> TreeRows:
    """Returns the whole tree of the code, and the matches of the grammar's queries."""
    parser, query = load(grammar)
    root = parser.parse(f"{code}\n".encode(errors="replace")).root_node
    characters = _characters_before_each_byte(code)
    last = len(characters) - 1
    rows: list[NodeRow] = []
    numbers: dict[int, int] = {}
    cursor, parents = root.walk(), [-1]
    while parents:
        node = cursor.node
        assert node
        numbers[node.id] = len(rows)
        start, end = characters[min(node.start_byte, last)], characters[min(node.end_byte, last)]
        kind, field = sys.intern(node.type), sys.intern(cursor.field_name or "")
        rows.append(NodeRow(kind, field, node.is_named, node.is_missing, start, end, parents[-1]))
        if cursor.goto_first_child():
            parents.append(len(rows) - 1)
            continue
        while parents and not cursor.goto_next_sibling():
            cursor.goto_parent()
            parents.pop()
    matches = [
        {name: numbers[nodes[0].id] for name, nodes in captures.items() if nodes}
        for _, captures in QueryCursor(query).matches(root)
    ]
    return TreeRows(rows, matches, not root.has_error)


class ParsedStretch:
    """One parse of a stretch of code. All positions are those in the whole code."""

    def __init__(self, code: str, stretch: Span, grammar: TreeSitter, closers: str = "") -> None:
        parser, query = load(grammar)
        self._start, self._code = stretch.start, code[stretch.start : stretch.end] + closers
        self._characters = _characters_before_each_byte(self._code)
        # Some grammars want a newline after the last statement.
        self._root = parser.parse(f"{self._code}\n".encode(errors="replace")).root_node
        self._marked: defaultdict[str, set[Node]] = defaultdict(set)
        self._matches: defaultdict[Node, list[_Captures]] = defaultdict(list)
        for _, captures in QueryCursor(query).matches(self._root):
            for name, nodes in captures.items():
                if name in _MARKS:
                    self._marked[name].update(nodes)
                elif name in _DECLARATIONS:
                    self._matches[nodes[0]].append(captures)
        self._comments, self._literals = self._outermost("comment"), self._outermost("literal")
        self._masked = mask(self._code, self._comments, self._literals)

    @property
    def is_valid(self) -> bool:
        return not self._root.has_error

    @property
    def has_lost_a_literal(self) -> bool:
        """Returns whether an error node holds a quotation mark that the parser has put in no literal."""
        spans = self._outermost("error")
        shown = mask(self._code, [*self._comments, *self._literals], ()) if spans else ""
        return any(quote in shown[start:end] for start, end in spans for quote in "\"'`")

    def spans(self, capture: str) -> list[Span]:
        return [Span(self._start + start, self._start + end) for start, end in self._outermost(capture)]

    def declarations(self) -> tuple[Declaration, ...]:
        return self._children(self._root, 0)

    def functions(self) -> list[Declaration]:
        nodes = [
            node
            for node, matches in self._matches.items()
            if any(Role.FUNCTION in captures for captures in matches)
        ]
        return [self._declaration(node, _DEEPEST) for node in nodes]

    def _span(self, node: Node) -> Span:
        last = len(self._characters) - 1
        return Span(self._characters[min(node.start_byte, last)], self._characters[min(node.end_byte, last)])

    def _text(self, node: Node) -> str:
        start, end = self._span(node)
        return self._masked[start:end]

    def _outermost(self, capture: str) -> list[Span]:
        spans: list[Span] = []
        for span in sorted(map(self._span, self._marked[capture]), key=lambda span: (span.start, -span.end)):
            if span.start < span.end and (not spans or span.start >= spans[-1].end):
                spans.append(span)
        return spans

    def _items(self, parent: Node) -> Iterator[Node]:
        for child in parent.named_children:
            if child in self._marked["group"]:
                yield from self._items(child)
            elif child not in self._marked["comment"] and child not in self._marked["ignored"]:
                yield child

    def _children(self, parent: Node, depth: int) -> tuple[Declaration, ...]:
        children: list[Declaration] = []
        prefix: Declaration | None = None
        for node in self._items(parent) if depth < _DEEPEST else ():
            declaration = self._declaration(node, depth)
            if node in self._marked["suffix"] and children:
                children[-1] = replace(children[-1], end=declaration.end)
            elif node in self._marked["prefix"]:
                prefix = prefix or declaration
            elif self._masked[declaration.start - self._start : declaration.end - self._start].strip("; "):
                children.append(replace(declaration, start=prefix.start) if prefix else declaration)
                prefix = None
        return (*children, prefix) if prefix else tuple(children)

    def _declaration(self, node: Node, depth: int) -> Declaration:
        start, end = self._span(node)
        end = start + len(self._code[start:end].rstrip())
        if self._masked[end - 1 : end] != ";" and (semicolon := _SEMICOLON.match(self._masked, end)):
            end = semicolon.end()
        while inner := _first(self._matches.get(node, ()), "inner"):
            node = inner
        matches = self._matches.get(node, [])
        role = next((role for role in Role if _first(matches, role)), Role.STATEMENT)
        declaration = Declaration(self._start + start, self._start + end, role)
        if declaration.is_import or role is Role.STATEMENT:
            return declaration
        matches = sorted(matches, key=lambda captures: role not in captures)
        return self._described(declaration, node, matches, depth)

    def _described(
        self, declaration: Declaration, node: Node, matches: list[_Captures], depth: int
    ) -> Declaration:
        start, end = declaration.start - self._start, declaration.end - self._start
        value = _first(matches, "value") or node
        body_node = _first(matches, "body") or value.child_by_field_name("body")
        body = self._inside(body_node, "{}") if body_node and body_node != node else None
        name_nodes = [_innermost(name) for captures in matches for name in captures.get("name", ())]
        if not name_nodes and declaration.role not in (Role.EXTENSION, Role.NAMESPACE):
            name_nodes = [*filter(None, [node.child_by_field_name("name")])]
        names, owner = self._names(name_nodes, matches)
        name_start, name_end = self._span(name_nodes[0]) if name_nodes else (start, start)
        if declaration.role is Role.EXTENSION and not names:
            names = (" ".join(self._masked[start : body.start - 1 if body else end][:200].split()),)

        parameters, members, is_stub = None, tuple[Declaration, ...](), False
        if declaration.role in WITH_MEMBERS and body_node:
            members = self._children(body_node, depth + 1)
            is_stub = are_stubs(members)
        elif declaration.role in (Role.FUNCTION, Role.PROTOTYPE):
            listed = value.child_by_field_name("parameters") or value.child_by_field_name("parameter")
            head_end = body.start if body else end
            parameters = (
                self._inside(listed, "()") if listed else parameters_after(self._masked, name_end, head_end)
            )
            work = body or (parameters and Span(parameters.end + 1, end))
            is_stub = work is not None and does_nothing(self._masked[work.start : work.end])
        return replace(
            declaration,
            names=names,
            owner=owner,
            modifiers=tuple(re.findall(r"\w+", self._masked[start:name_start][-200:])),
            parameters=self._moved(parameters),
            body=self._moved(body),
            members=members,
            is_stub=is_stub,
        )

    def _names(self, name_nodes: list[Node], matches: list[_Captures]) -> tuple[tuple[str, ...], str]:
        """Returns the names that a declaration gives, and its owner."""
        names = [" ".join(self._text(node)[:200].split()).lstrip("$@%") for node in name_nodes]
        owner = ""
        if names and (qualified := _QUALIFIED.fullmatch(names[0])):
            owner, names[0] = qualified["owner"], qualified["name"]
        if owner_node := _first(matches, "owner"):
            without_arguments = re.split(r"[<\[]", self._text(owner_node))[0]
            owner = "".join(re.findall(r"\w+", without_arguments)[-1:])
        for captures in matches:
            names += (
                word for node in captures.get("names", ()) for word in re.findall(r"\w+", self._text(node))
            )
        return tuple(dict.fromkeys(filter(None, names))), owner

    def _inside(self, node: Node, brackets: str) -> Span:
        start, end = self._span(node)
        if self._masked[start : start + 1] != brackets[0]:
            return Span(start, end)
        return Span(start + 1, end - 1 if self._masked[end - 1] == brackets[1] else end)

    def _moved(self, span: Span | None) -> Span | None:
        return span and Span(self._start + span.start, self._start + span.end)


def _first(matches: Iterable[_Captures], capture: str) -> Node | None:
    return next((captures[capture][0] for captures in matches if captures.get(capture)), None)


def _innermost(node: Node) -> Node:
    """Returns the name inside a declarator such as `*names[3]`."""
    while node.type.endswith("declarator") and node.named_children:
        node = (
            node.child_by_field_name("declarator")
            or node.child_by_field_name("name")
            or node.named_children[-1]
        )
    return node


def _characters_before_each_byte(code: str) -> range | list[int]:
    if code.isascii():
        return range(len(code) + 1)
    starts = (byte & 0xC0 != 0x80 for byte in code.encode(errors="replace"))
    return [0, *accumulate(starts)]
