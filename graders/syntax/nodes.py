"""A whole syntax tree as plain values, with the matches of a query in it. Positions count characters."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple


class NodeRow(NamedTuple):
    """A node as the parser's process sends it. Rows are in the order in which a walk meets the nodes."""

    type: str
    field: str
    is_named: bool
    is_missing: bool
    start: int
    end: int
    parent: int
    """The number of its parent's row, or -1 for the root."""


class TreeRows(NamedTuple):
    nodes: list[NodeRow]
    matches: list[dict[str, int]]
    """For each match, maps the name of each capture to the row of its first node."""
    is_valid: bool


class Node:
    """One node. `type` is the grammar's name for it, or the text of a keyword or an operator."""

    __slots__ = ("_code", "children", "end", "field", "is_error", "is_named", "parent", "start", "type")

    def __init__(self, code: str, row: NodeRow, parent: "Node | None") -> None:
        self._code, self.parent = code, parent
        self.type, self.field, self.is_named = row.type, row.field, row.is_named
        self.start, self.end = row.start, row.end
        self.is_error = row.is_missing or row.type == "ERROR"
        self.children: list[Node] = []

    @property
    def text(self) -> str:
        return self._code[self.start : self.end]

    def child(self, field: str) -> "Node | None":
        """Returns the node's first child in one of the grammar's fields, such as `body`."""
        return next((child for child in self.children if child.field == field), None)

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def walk(self) -> Iterator["Node"]:
        """Yields the node and all its descendants, in the order of the code."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.children)

    def holds(self, other: "Node") -> bool:
        return self.start <= other.start and other.end <= self.end

    def __repr__(self) -> str:
        return f"Node({self.type!r}, {self.start}, {self.end})"


Match = Mapping[str, Node]
"""One match of a query, as the node of each capture."""


class SyntaxTree:
    """The tree of some code, and what a query has matched in it."""

    def __init__(self, code: str, rows: TreeRows) -> None:
        self.nodes: list[Node] = []
        """All nodes, in the order of the code."""
        for row in rows.nodes:
            node = Node(code, row, self.nodes[row.parent] if row.parent >= 0 else None)
            self.nodes.append(node)
            if node.parent:
                node.parent.children.append(node)
        self.root = self.nodes[0]
        self.is_valid = rows.is_valid
        self._matches = [{name: self.nodes[row] for name, row in match.items()} for match in rows.matches]

    def matches(self, capture: str) -> Sequence[Match]:
        """Returns the matches that have this capture, in the order of the captured nodes."""
        return self._by_capture.get(capture, ())

    def captured(self, capture: str) -> list[Node]:
        """Returns the nodes with this capture, without repeats."""
        return list(dict.fromkeys(match[capture] for match in self.matches(capture)))

    @cached_property
    def _by_capture(self) -> dict[str, list[Match]]:
        grouped: dict[str, list[Match]] = {}
        for match in self._matches:
            for capture in match:
                grouped.setdefault(capture, []).append(match)
        return {
            capture: sorted(matches, key=lambda match: match[capture].start)
            for capture, matches in grouped.items()
        }
