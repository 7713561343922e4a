"""Finds where code limits a data structure to a size."""

import re
from collections import defaultdict
from collections.abc import Sequence, Set
from itertools import islice
from typing import NamedTuple

from graders.languages.vocabulary import DataStructure, last_part
from graders.scorers.rules.code import Code, within
from graders.scorers.rules.inference import items
from graders.scorers.rules.rule import RuleResult, broken, kept, undecided, unless_hidden
from graders.syntax.nodes import Node

_SIZE = re.compile(r"(?i)len|size|count|num|total|top|index|\bn\b")
_LIMIT = re.compile(r"(?i)max|cap|limit|threshold|size\b(?! ?\()|\bk\b")
_MEASURE = re.compile(
    r"\b(?:len|cap|size)\( ?[&*]?(?:\w++(?:\.|->))*+(\w++)(\[)?"
    r"|\b(\w++)(\[[^\[\]]*+\])?(?:\.(?:borrow|borrow_mut|lock|read|write|unwrap|keys|keySet)\(\))*+"
    r"(?:\.|->)(?:q?size|len|length|Len|Size|Count|capacity|getSize)\b(?!\s*+=[^=])"
    r"|(?<![\w.>])size\(\)()"
)
"""Matches code that takes a size. Its last group is the thing measured, or an index if that is an item."""
_CAPACITY = re.compile(r"\bcap(?:acity)?\(")
_NUMBER = re.compile(r"\d++(?:\.0*+)?(?:[eE]\d)?(?![\d.xb])")
_WORD = re.compile(r"[^\W\d]\w*+")
_PRODUCT = re.compile(r"\b(\w++) ?\* ?(?:\w++\.)?(\w++)")
_SHORT = 200
"""The longest statement that is read. A longer one does more than name a number or compare with one."""
_STEPS = 3
"""How many assignments a number is followed through."""


class Holding(NamedTuple):
    """Where some code keeps a data structure."""

    structure: DataStructure
    mentions: Sequence[Node]
    holders: Set[str]
    """The variables that hold it."""
    is_own: bool
    """Whether the code implements the structure itself, and so may count its items itself."""


class _Subject:
    """Tells whether a comparison or a bound is about one data structure."""

    def __init__(self, code: Code, holding: Holding) -> None:
        self._code, self._holding = code, holding
        self._holders = {*holding.holders, *_parameters_given(code, holding.holders)}
        short = (binding for binding in code.bindings if binding.node.end - binding.node.start <= _SHORT)
        self._sizes = {name for binding in short if self._measures(binding.node) for name in binding.names}

    def is_compared(self, comparison: Node) -> bool:
        """Returns whether a comparison has its size, or a variable that holds its size or its count."""
        if self._measures(comparison) or not self._sizes.isdisjoint(_words(self._code, comparison)):
            return True
        keeps_count = self._holding.is_own or self._holding.structure.has_fixed_size
        return keeps_count and not _measured(self._code, comparison)

    def is_bounded(self, bound: Node) -> bool:
        """Returns whether a bound stands in an expression or a declaration that has the structure."""
        for outer in islice(bound.ancestors(), 3):
            if outer.end - outer.start > 2 * _SHORT or outer.field == "body" or outer.parent is None:
                break
            if within(self._holding.mentions, outer) or self._holders & _words(self._code, outer):
                return True
        return False

    def _measures(self, node: Node) -> bool:
        owners = _measured(self._code, node)
        is_in_subclass = not owners.isdisjoint(("", "self", "this", "super"))
        return is_in_subclass or not owners.isdisjoint(self._holders)


def limit(code: Code, size: int, holding: Holding) -> RuleResult:
    """Passes if the number reaches a comparison with the structure's size, or a bound on it."""
    code.require("comparison", "limits")
    structure, holders, subject = holding.structure, holding.holders, _Subject(code, holding)
    numbers = [node for node in code.captured("number") if _value(node) == size]
    names = _names_for(code, numbers, holders)

    def has_it(node: Node) -> bool:
        return bool(within(numbers, node)) or not names.isdisjoint(_words(code, node))

    bounds = code.captured("limit")
    comparisons = [node for node in code.captured("comparison") if not _is_loop_condition(node)]
    of_sizes = [node for node in comparisons if _SIZE.search(node.text[:_SHORT])]
    with_names = [node for node in comparisons if not names.isdisjoint(_words(code, node))]
    limits = [
        *filter(subject.is_compared, dict.fromkeys((*of_sizes, *with_names))),
        *filter(subject.is_bounded, bounds),
    ]
    for node in limits:
        if has_it(node) and not _is_scaled(code, node, size, names):
            return kept(f"the code has a limit of {size:,}", node.start)

    reserved = [binding for binding in code.bindings if binding.names & holders and has_it(binding.node)]
    if reserved and (full := next((node for node in limits if _CAPACITY.search(node.text[:_SHORT])), None)):
        return kept(f"the code keeps to its capacity of {size:,}", full.start)
    by_name = [node for node in limits if _LIMIT.search(node.text[:_SHORT])]
    is_passed_on = _is_passed_on(code, numbers, names)
    if by_name and is_passed_on and not _is_scaled(code, by_name[0], size, names):
        return kept(f"the code is given {size:,} as its limit", by_name[0].start)
    other_bounds = [node for node in of_sizes if is_passed_on or _bounds_a_holder(code, node, holders)]
    if elsewhere := next(filter(has_it, (*code.captured("comparison"), *bounds)), None):
        return undecided(
            f"this has {size:,}, but does not plainly limit the structure to it", elsewhere.start
        )
    unclear = [*(node for node in (*of_sizes, *bounds) if _LIMIT.search(node.text[:_SHORT])), *other_bounds]
    if unclear:
        return undecided(f"this may be a limit, but is not plainly one of {size:,}", unclear[0].start)
    if structure.has_fixed_size:
        return undecided(f"the size is fixed, and is not written as {size:,}")
    missing = broken("size not limited", f"nothing holds the size to {size:,}", _first(numbers))
    return unless_hidden(code, str(size), missing)


def _measured(code: Code, node: Node) -> set[str]:
    """Returns the names whose size is taken in a node. A bare `size()` gives an empty name."""
    text = code.source.masked[node.start : min(node.end, node.start + _SHORT)]
    return {match[match.lastindex or 0] for match in _MEASURE.finditer(text)}


def _parameters_given(code: Code, holders: Set[str]) -> set[str]:
    """Returns the parameters that are passed one of these variables, in a language that declares no types."""
    passed = {
        (call["callee"].text, place)
        for call in code.matches("callee")
        for place, argument in enumerate(items(call["arguments"]))
        if last_part(argument.text[-_SHORT:]) in holders
    }
    names: defaultdict[Node | None, list[str]] = defaultdict(list)
    for parameter in code.matches("parameter.name") if passed else ():
        names[parameter["parameter"].parent].append(parameter["parameter.name"].text)
    return {
        name
        for function in code.matches("function")
        for place, name in enumerate(names[function["function.parameters"]])
        if (function["function.name"].text, place) in passed
    }


def _is_scaled(code: Code, node: Node, size: int, names: Set[str]) -> bool:
    """Returns whether the number is multiplied there, so that the limit is a different one."""
    text = code.source.masked[node.start : min(node.end, node.start + _SHORT)]
    factors = {word for product in _PRODUCT.finditer(text) for word in product.groups()}
    return str(size) in factors or not factors.isdisjoint(names)


def _first(nodes: list[Node]) -> int | None:
    return nodes[0].start if nodes else None


def _value(number: Node) -> float | None:
    match = _NUMBER.match(re.sub(r"[_' ]", "", number.text[:40]))
    return float(match[0]) if match else None


def _words(code: Code, node: Node) -> set[str]:
    return set(_WORD.findall(code.source.masked, node.start, min(node.end, node.start + _SHORT)))


def _names_for(code: Code, numbers: list[Node], holders: Set[str]) -> set[str]:
    """Returns the variables that are assigned the number, directly or from each other."""
    short = [binding for binding in code.bindings if binding.node.end - binding.node.start <= _SHORT]
    plain = [
        binding for binding in short if not re.search(r"\w ?[({]|\[", binding.node.text.rpartition("=")[2])
    ]
    names = {name for binding in plain if within(numbers, binding.node) for name in binding.names} - holders
    for _ in range(_STEPS):
        given = (binding for binding in plain if not names.isdisjoint(_words(code, binding.node)))
        names |= {name for binding in given for name in binding.names} - holders
    return names


def _is_loop_condition(comparison: Node) -> bool:
    """Returns whether a comparison is the condition of a loop that has a counter."""
    return comparison.parent is not None and comparison.parent.child("update") is not None


def _is_passed_on(code: Code, numbers: list[Node], names: Set[str]) -> bool:
    """Returns whether the number is an argument of one of the code's own functions or types."""
    defined = code.own_functions | code.own_types
    uses = (node for node in code.tree.nodes if not node.children and node.is_named and node.text in names)
    for node in (*numbers, *uses):
        for outer in islice(node.ancestors(), 4):
            before, bracket, _ = code.source.masked[
                max(outer.start, node.start - _SHORT) : node.start
            ].rpartition("(")
            if bracket and not defined.isdisjoint(_WORD.findall(before)):
                return True
    return False


def _bounds_a_holder(code: Code, comparison: Node, holders: Set[str]) -> bool:
    """Returns whether a comparison has the structure's size and anything but 0 or 1."""
    is_emptiness = any(child.text in ("0", "1") for child in comparison.children[:9])
    return not is_emptiness and not holders.isdisjoint(_words(code, comparison))
