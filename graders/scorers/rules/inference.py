"""Infers types in code without annotations, from its literals, its checks and its calls."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property

from graders.languages.vocabulary import last_part
from graders.scorers.rules.code import Code, within
from graders.syntax.nodes import Node
from graders.syntax.outline import Span

_DEEPEST = 3
_MOST_VALUES = 8
_LONGEST_DOCSTRING = 5000


class Inference:
    """Infers the types of one function's values. That is evidence for a type, and never against one."""

    def __init__(self, code: Code, function: Node, name: str) -> None:
        self._code, self._function, self._name = code, function, name

    def of_parameter(self, name: str, place: int, default: Node | None) -> set[str]:
        """Returns the types that a parameter is checked for, given, or documented as."""
        checks = (match for match in self._code.matches("checked") if match["checked"].text == name)
        types = {
            word.text
            for match in checks
            if self._function.holds(match["checked"])
            for word in match["checked.type"].walk()
            if word.is_named and not word.children
        }
        calls = (match for match in self._code.matches("callee") if match["callee"].text == self._name)
        given = (value for call in calls for value in items(call["arguments"])[place : place + 1])
        for value in filter(None, (default, *given)):
            types |= self.of_value(value)
        return types | self._documented(name) | self._by_methods(name)

    def _documented(self, name: str) -> set[str]:
        """Returns the type in a docstring's `scores (list of int):` or `:param scores: A list`."""
        literals = self._code.source.literals
        first = bisect_left(literals, Span(self._function.start, 0))
        docstring = "".join(self._code.source.text(literal) for literal in literals[first : first + 1])[
            :_LONGEST_DOCSTRING
        ]
        pattern = rf"(?m)^[ \t]*+(?:- |:param |:type )?{re.escape(name)}(?: ?\(|: (?:An? )?)(\w++(?:\[.*\])?)"
        return {
            self._code.vocabulary.type_words.get(word.lower(), word)
            for word in re.findall(pattern, docstring)
        }

    def _by_methods(self, name: str) -> set[str]:
        owners = self._code.vocabulary.owners
        calls = (call for call in self._code.calls if call.owner == name and self._function.holds(call.name))
        return {owners[call.name.text] for call in calls if call.name.text in owners}

    def of_value(self, value: Node, depth: int = 0) -> set[str]:
        vocabulary = self._code.vocabulary
        if literal := vocabulary.literals.get(value.type):
            inner = self.of_value(items(value)[0], depth + 1) if items(value) and depth < _DEEPEST else ()
            return {literal, *(f"{literal}[{item_type}]" for item_type in inner)}
        if callee := value.child("function"):
            name = last_part(callee.text[-200:])
            return {vocabulary.results.get(name, name)}
        assigned = self._values.get(value.text, ()) if depth < _DEEPEST and not value.children else ()
        return {type_name for given in assigned for type_name in self.of_value(given, depth + 1)}

    def returned(self) -> list[Node]:
        """Returns the expressions that the function returns, leaving out those of nested functions."""
        functions = set(self._code.captured("function"))
        return [
            value
            for value in within(self._code.captured("returned"), self._function)
            if next(outer for outer in value.ancestors() if outer in functions) is self._function
        ]

    @cached_property
    def _values(self) -> dict[str, list[Node]]:
        values = defaultdict[str, list[Node]](list)
        for binding in self._code.bindings:
            if binding.value and len(binding.names) == 1:
                values[min(binding.names)].append(binding.value)
        return {name: given[:_MOST_VALUES] for name, given in values.items()}


def items(listing: Node) -> list[Node]:
    return [child for child in listing.children if child.is_named and child.type != "comment"]
