"""Makes mutants: copies of a right program, each with one small change that should make it wrong."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import unified_diff
from random import Random
from typing import NamedTuple

from graders.audit.program import MutableProgram
from graders.languages.mutation import Mutation
from graders.model.text import one_line
from graders.syntax.nodes import Node

_OPPOSITES = {"==": "!=", "&&": "||", "+": "-", "+=": "-=", "++": "--", "&": "|", "<<": ">>"}
_OPPOSITES |= {"min": "max", "floor": "ceil", "break": "continue"}
_OTHER_OPERATORS = {
    "<": ("<=",),
    "<=": ("<",),
    ">": (">=",),
    ">=": (">",),
    "*": ("/", "+"),
    "/": ("*",),
    "//": ("*", "/"),
    "%": ("*",),
    "**": ("*",),
    "^": ("|",),
    "+=": ("=",),
    "*=": ("+=",),
    "/=": ("*=",),
    "//=": ("*=",),
    "%=": ("*=",),
}
_NEGATING = ("==", "!=", "===", "!==", "in", "not in", "is", "is not")
_NUMBER = re.compile(r"(-?[0-9]{1,18})(\.[0-9]*|_?[a-zA-Z]{1,5}|_?[iuf][0-9]+)?")
_MAX_SNIPPET_LENGTH = 40


class Mutant(NamedTuple):
    """A program in which one node of the syntax tree is replaced by another text."""

    program: MutableProgram
    node: Node
    text: str

    @property
    def code(self) -> str:
        return self.program.code[: self.node.start] + self.text + self.program.code[self.node.end :]

    @property
    def summary(self) -> str:
        is_deleted = self.text == self.program.mutation.empty_statement
        change = "is deleted" if is_deleted else f"becomes `{one_line(self.text, _MAX_SNIPPET_LENGTH)}`"
        original = one_line(self.node.text, _MAX_SNIPPET_LENGTH)
        return f"line {self.program.line_of(self.node) + 1}: `{original}` {change}"

    def diff(self, origin: str) -> str:
        """Returns the change as a unified diff. `origin` is the name that it gives the right program."""
        before, after = self.program.code.split("\n"), self.code.split("\n")
        return "\n".join(unified_diff(before, after, origin, "mutant", lineterm="")) + "\n"


def mutants_of(program: MutableProgram) -> list[Mutant]:
    """Returns all of a program's mutants, always in the same order.

    The order takes one mutant from each line in turn, and within a line from each place in turn. So the first
    few mutants are spread over the whole program.
    """
    changes = dict.fromkeys(_changes(program))
    mutants = [
        Mutant(program, node, text) for node, text in changes if text != node.text and program.is_own(node)
    ]
    Random(program.code.encode(errors="replace")).shuffle(mutants)
    mutants = _round_robin(mutants, lambda mutant: mutant.node)
    return _round_robin(mutants, lambda mutant: program.line_of(mutant.node))


def _changes(program: MutableProgram) -> Iterator[tuple[Node, str]]:
    tree, mutation = program.tree, program.mutation
    opposites = _opposites(mutation)
    conditions = set(tree.captured("condition"))
    for node in tree.captured("operator") + tree.captured("boolean"):
        # A test that catches a condition made constant also catches its negation, so negating the condition
        # would show nothing new.
        is_subsumed = node.text in _NEGATING and node.parent in conditions
        if node.text in opposites and not is_subsumed:
            yield node, opposites[node.text]
        yield from ((node, operator) for operator in _OTHER_OPERATORS.get(node.text, ()))
    for node in tree.captured("number"):
        if number := _NUMBER.fullmatch(node.text):
            yield from ((node, f"{int(number[1]) + step}{number[2] or ''}") for step in (1, -1))
    for node in tree.captured("condition"):
        yield from ((node, mutation.true), (node, mutation.false))
    for node in tree.captured("iterated"):
        yield from ((node, template.replace("VALUE", node.text)) for template in mutation.shortened)
    yield from ((node, '""') for node in tree.captured("string"))
    yield from ((node, mutation.empty_statement) for node in tree.captured("statement"))
    for match in tree.matches("wrapper"):
        if program.is_own(match["wrapper"]):
            yield match["wrapper"], match["inner"].text


def _opposites(mutation: Mutation) -> dict[str, str]:
    pairs = {**_OPPOSITES, **mutation.opposites, mutation.true: mutation.false}
    return pairs | {second: first for first, second in pairs.items()}


def _round_robin(mutants: Sequence[Mutant], group_of: Callable[[Mutant], Hashable]) -> list[Mutant]:
    """Reorders mutants round-robin: the first of every group, then the second of every group, and so on."""
    seen = Counter[Hashable]()

    def turn(mutant: Mutant) -> int:
        seen[group_of(mutant)] += 1
        return seen[group_of(mutant)]

    return sorted(mutants, key=turn)
