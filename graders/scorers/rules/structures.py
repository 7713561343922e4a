"""The rule that code uses a data structure, with some of its operations or up to a size."""

import re
from functools import cached_property
from typing import Self

from pydantic import PositiveInt, model_validator

from graders.languages.vocabulary import DataStructure, last_part, plain
from graders.scorers.rules import sizes
from graders.scorers.rules.code import Call, Code, names_in, within
from graders.scorers.rules.rule import (
    Name,
    ReadingRule,
    RuleResult,
    broken,
    kept,
    undecided,
    unless_hidden,
    worst,
)
from graders.syntax.nodes import Node

_VARIABLE_AND_DOT = re.compile(r"(?<![\w.>])(?:(?:self|this)(?:\.|->))?\w++(?:\.|->)$")


class UsesType(ReadingRule):
    """The code uses a type, by its name or through a literal. An import alone is no use."""

    uses_type: Name
    loosely: bool = False
    """Whether the name is a word of prose, so that a hash map is "a map" too."""
    operations: tuple[Name, ...] = ()
    """The operations that must each be called on it."""
    only_operations: tuple[Name, ...] = ()
    """The only operations that may change it, unless this is empty."""
    max_size: PositiveInt | None = None
    """The number of items that the code must limit it to."""

    @model_validator(mode="after")
    def _allows_what_it_asks(self) -> Self:
        if self.only_operations and not set(self.operations) <= set(self.only_operations):
            raise ValueError("only_operations must hold all of operations")
        return self

    @property
    def title(self) -> str:
        operations = f" with {', '.join(self.operations)}" if self.operations else ""
        size = f" of at most {self.max_size:,}" if self.max_size else ""
        only = f" with only {', '.join(self.only_operations)}" if self.only_operations else ""
        return f"uses {self.uses_type}{operations}{only}{size}"

    def check(self, code: Code) -> RuleResult:
        use = _Use(code, self.uses_type, self.loosely)
        findings = [use.presence(self.operations)]
        if findings[0].cause:
            return findings[0]
        findings += map(use.operation, self.operations)
        if self.only_operations:
            findings.append(use.no_other_operation(self.only_operations))
        if self.max_size:
            findings.append(sizes.limit(code, self.max_size, use.holding()))
        return worst(findings)


class _Use:
    """How some code uses one data structure."""

    def __init__(self, code: Code, name: str, loosely: bool) -> None:
        code.require("type", "types")
        self._code, self._name = code, name
        self.structure: DataStructure = code.vocabulary.structure(name)
        self._is_loose = loosely or not self.structure.names
        self._may_be_own = self._is_loose and bool(self.structure.made_of)
        """Whether the code may implement it itself, so that a list that is called `stack` counts as one."""
        self._is_standard = (
            bool(self.structure.names) and self.structure in code.vocabulary.structures.values()
        )
        similar = self.structure.similar if self._is_loose else ""
        self._candidates = self._mentions_of(f"{self.structure.names or name} {similar}")
        """Every place where its name or a literal of it stands, whether or not that shows a use."""

    def presence(self, operations: tuple[str, ...]) -> RuleResult:
        code, name = self._code, self._name
        if self._mentions:
            return kept(f"the code uses {name}", self._mentions[0].start)
        material = self._mentions_of(self.structure.made_of)
        if self._is_loose and self.structure.made_of:
            declared = (*code.captured("name.class"), *code.captured("binding.name"))
            if named := next((node for node in declared if plain(name) in plain(node.text[:80])), None):
                return kept(f"the code makes its own {name}", named.start)
            if material and operations and set(map(plain, operations)) <= set(map(plain, code.own_functions)):
                return kept(f"the code makes its own {name}", material[0].start)
        for node in material:
            if self._is_loose or node.text in code.own_types:
                return undecided(f"the code names no {name}, but may make one of this", node.start)
        for node in code.captured("type"):
            written = node.text[:200]
            if written.rstrip("0123456789") == name and not (
                code.is_variable(node) or written in code.aliases
            ):
                return undecided(f"this may be a form of {name}", node.start)
        for call in code.calls:
            if code.vocabulary.owners.get(call.name.text) == name and self._may_be_on_it(call):
                return kept(f"the code calls a method of {name}", call.name.start)
        if self._candidates:
            node = self._candidates[0]
            what = f"its own type {node.text}" if self._is_namesake(node) else f"{name} in an annotation"
            return undecided(f"the code has only {what}, which does not show that it uses one", node.start)
        if change := self._call_on_undeclared():
            return undecided(f"the code does not declare {change.owner}, which may be one", change.name.start)
        if sign := re.search(self.structure.unnamed, code.source.masked):
            return undecided(f"the code names no {name}, but this may be one", sign.start())
        missing = broken("type not used", f"the code uses no {name}", name=name)
        return unless_hidden(code, last_part(name), missing)

    def operation(self, operation: str) -> RuleResult:
        """Checks that an operation is used.

        A standard one must be called, but another may be done in many ways.
        """
        code, wanted = self._code, plain(operation)
        calls = [call for call in code.calls if plain(call.name.text) == wanted]
        if call := next(filter(self._may_be_on_it, calls), None):
            return kept(f"the code calls {operation}", call.name.start)
        is_standard = wanted in map(plain, f"{self.structure.reads} {self.structure.changes}".split())
        written = code.captured(f"operation.{wanted}")
        if written and wanted not in map(plain, self.structure.changes.split()):
            return kept(f"the code has the operation {operation}", written[0].start)
        is_own = plain(self._name) in map(plain, code.own_types) or (
            self._is_loose and not self._mentions_of(self.structure.names)
        )
        if is_own or not is_standard:
            if defined := next(
                (function for function in code.source.functions if plain(function.name) == wanted), None
            ):
                return kept(f"the code defines the operation {operation}", defined.start)
            if self.structure in code.vocabulary.structures.values():
                return undecided(
                    f"the code's {self._name} has no method {operation}, and may do that otherwise"
                )
        for call in code.calls:
            if plain(call.name.text).startswith(wanted) and self._is_variant(call):
                return undecided(
                    f"the code calls {call.name.text}, which is nearly {operation}", call.name.start
                )
        text = f"the code never calls {operation} on its {self._name}"
        place = self._mentions[0].start if self._mentions else None
        return unless_hidden(code, operation, broken("operation not used", text, place, operation))

    def no_other_operation(self, allowed: tuple[str, ...]) -> RuleResult:
        """Checks that only the allowed operations change it.

        Reading it is free. A variant of an allowed operation, such as `getOrDefault`, counts as another one.
        """
        permitted = tuple(map(plain, allowed))
        reads, changes = (
            set(map(plain, listed.split())) for listed in (self.structure.reads, self.structure.changes)
        )
        holders = self.holders - self._other_holders
        for call in self._code.calls:
            name = plain(call.name.text)
            is_variant = name.startswith(permitted) and name not in reads and self._is_variant(call)
            if call.owner in holders and name not in permitted and (name in changes or is_variant):
                text = f"the code calls {call.name.text}, and may use only {', '.join(allowed)}"
                return broken("other operation used", text, call.name.start, call.name.text)
        without_call = (name for name in permitted if name not in changes)
        allowed_here = {node for name in without_call for node in self._code.captured(f"operation.{name}")}
        for match in self._code.matches("change"):
            is_allowed = match["change"] in allowed_here or (
                "change.by" in match and plain(last_part(match["change.by"].text)) in permitted
            )
            if (
                re.split(r"\W", match["change.owner"].text[-200:].rstrip(")"))[-1] in holders
                and not is_allowed
            ):
                text = f"this changes its {self._name} without one of its methods, which may not be allowed"
                return undecided(text, match["change"].start)
        return unless_hidden(
            self._code, "", kept(f"the code changes its {self._name} only with {', '.join(allowed)}")
        )

    def holding(self) -> sizes.Holding:
        """Returns where the code keeps it, including the types from which the code builds its own."""
        code = self._code
        standard = (
            node for node in self._mentions_of(self.structure.names) if node.text not in code.own_types
        )
        is_own = self._may_be_own and not any(standard)
        signs = [*self._mentions, *(self._mentions_of(self.structure.made_of) if is_own else ())]
        signs.sort(key=lambda node: node.start)
        aliases = {
            match["alias"].text for match in code.matches("alias") if within(signs, match["alias.target"])
        }
        signs += (node for node in code.captured("type") if node.text[:200] in aliases)
        signs.sort(key=lambda node: node.start)
        declared = {
            name for binding in code.bindings if within(signs, binding.node) for name in binding.names
        }
        return sizes.Holding(
            self.structure, self._mentions, {*self.holders, *declared, *self._worked_on(is_own)}, is_own
        )

    def _worked_on(self, is_own: bool) -> set[str]:
        """Returns the variables that an operation shows to hold it, although no declaration does."""
        code = self._code
        types = {self._name, *(self.structure.made_of.split() if is_own else ())}
        owners = {call.owner for call in code.calls if code.vocabulary.owners.get(call.name.text) in types}
        functions = set(self.structure.names.split())  # as in `heappush(tasks, task)`
        arguments = {
            last_part(match["change.owner"].text[-200:])
            for match in code.matches("change.by")
            if last_part(match["change.by"].text[-200:]) in functions
        }
        return arguments | (set(filter(None, owners)) - self._other_holders)

    @cached_property
    def holders(self) -> frozenset[str]:
        """The variables that are declared with it, or with a type that holds it."""
        bindings = (binding for binding in self._code.bindings if within(self._mentions, binding.node))
        declared = frozenset(name for binding in bindings for name in binding.names)
        copies = (
            binding
            for binding in self._code.bindings
            if binding.value and binding.value.text[:200] in declared
        )
        return declared.union(*(binding.names for binding in copies))

    @cached_property
    def _mentions(self) -> list[Node]:
        """The places that show a use of it."""
        code = self._code
        used = {last_part(name.text[-200:]) for name in code.captured("used")} - self._other_holders
        idle = {
            node
            for match in code.matches("annotation")
            if "annotation.of" not in match or last_part(match["annotation.of"].text[-200:]) not in used
            for node in within(self._candidates, match["annotation"])
        }
        return [node for node in self._candidates if node not in idle and not self._is_namesake(node)]

    def _is_namesake(self, node: Node) -> bool:
        """Returns whether a name means a type of the code's own, where the standard one is asked for."""
        if not self._is_standard or self._may_be_own or node.text[:200] not in self._code.own_types:
            return False
        is_qualified = self._code.source.masked.endswith((".", "::"), 0, node.start)
        return not is_qualified and node.text not in self._code.aliases

    @cached_property
    def _other_holders(self) -> frozenset[str]:
        """The variables whose declaration starts with another data structure."""
        listed = self._code.vocabulary.structures.values()
        mentions = self._mentions_of(" ".join(structure.names for structure in listed))
        candidates, holders = set(self._candidates), set[str]()
        for binding in self._code.bindings:
            first = within(mentions, binding.value or binding.node)[:1]
            is_whole = first and (binding.value is None or binding.value.start == first[0].start)
            if is_whole and first[0] not in candidates:
                holders |= binding.names
        return frozenset(holders)

    def _call_on_undeclared(self) -> Call | None:
        """Finds a call that would change it, on a variable that the code never declares."""
        code, changes = self._code, self.structure.changes.split()
        patterns = (
            node for role in ("local", "parameter", "field") for node in code.captured(f"name.{role}")
        )
        declared = {"self", "this", *(name.text for pattern in patterns for name in names_in(pattern))}
        for call in code.calls:
            if call.owner and call.owner not in declared and call.name.text in changes:
                before = code.source.masked[max(0, call.name.start - 200) : call.name.start]
                if _VARIABLE_AND_DOT.search(before):
                    return call
        return None

    def _is_variant(self, call: Call) -> bool:
        """Returns whether a call whose name starts like an operation's is a method of the structure."""
        return call.owner in self.holders and call.name.text not in self._code.own_functions

    def _may_be_on_it(self, call: Call) -> bool:
        if call.owner in self.holders:
            return True
        if call.name.text in self._code.own_functions:
            return call.owner == ""
        return call.owner not in self._other_holders

    def _mentions_of(self, names: str) -> list[Node]:
        wanted, code = set(map(plain, names.split())), self._code
        literals = {kind for kind, name in code.vocabulary.literals.items() if plain(name) in wanted}
        renamed = {name.text for name in code.captured("alias.imported")}
        mentions = [node for node in code.tree.nodes if node.is_named and node.type in literals]
        for node in code.captured("type"):
            written = node.text[:200]
            meant = re.split(r"(?<=\w)[<\[]", code.aliases.get(written, ""))[0]
            is_disguise = written in renamed or (meant and self._is_standard and not self._may_be_own)
            spellings = [meant] if is_disguise else [meant, written]
            is_wanted = any({plain(name), plain(last_part(name))} & wanted for name in spellings)
            if is_wanted and (meant or self._may_be_own or not code.is_variable(node)):
                mentions.append(node)
        return sorted(mentions, key=lambda node: node.start)
