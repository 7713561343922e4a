"""Makes the programs that show whether any test has an edge case, such as an empty list.

A program that fails only in one case passes just when no test has that case. Such programs are not counted
among the mutants: a case may be outside the problem's domain, and short programs would rank as the weakest.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from string import Template
from typing import NamedTuple

from graders.audit.mutants import Mutant
from graders.audit.program import MutableProgram
from graders.languages.mutation import ArgumentKind, ArgumentType
from graders.syntax.nodes import Match, Node


class EdgeCase(NamedTuple):
    """A special kind of value of the argument `$x`, or of the arguments `$x` and `$y`.

    Its fields are templates. Any other name in them, such as `$length`, stands for code that the language's
    profile supplies.
    """

    description: str
    condition: str
    example: tuple[str, ...] = ()
    """An example of such values. It is given for cases that a right program may refuse."""


_ZERO = EdgeCase("`$x` is 0", "$x == $zero", ("$zero",))
_SHORT = (
    EdgeCase("`$x` is empty", "$length == 0", ("$empty",)),
    EdgeCase("`$x` has length 1", "$length == 1", ("$first_only",)),
)
_DUPLICATES = EdgeCase("`$x` has duplicates", "$has_duplicates")
_CAPITAL = EdgeCase("`$x` has a capital letter", "$has_capital")
# A negative number is not an edge case by itself. Such an argument is mostly a count or a size, so a negative
# one is outside the problem's domain.
_CASES_BY_KIND = {
    ArgumentKind.INTEGER: (_ZERO, EdgeCase("`$x` is 1", "$x == 1", ("1",))),
    ArgumentKind.FLOAT: (_ZERO,),
    ArgumentKind.CHARACTER: (_CAPITAL,),
    ArgumentKind.TEXT: (*_SHORT, _CAPITAL, _DUPLICATES),
    ArgumentKind.NUMBERS: (
        *_SHORT,
        _DUPLICATES,
        EdgeCase("`$x` holds a negative number", "$has_negative"),
        EdgeCase("`$x` holds a 0", "$has_zero"),
        EdgeCase("`$x` is not sorted", "$is_unsorted"),
    ),
    ArgumentKind.TEXTS: (
        *_SHORT,
        _DUPLICATES,
        EdgeCase("`$x` holds an empty string", "$has_empty"),
    ),
    ArgumentKind.LIST: _SHORT,
}
_SCALARS = (ArgumentKind.INTEGER, ArgumentKind.FLOAT, ArgumentKind.CHARACTER)
_EQUAL_SCALARS = EdgeCase("`$x` equals `$y`", "$x == $y", ("$x", "$x"))
_EQUAL_SEQUENCES = _EQUAL_SCALARS._replace(condition="$equal")
_NAME = re.compile(r"\w+")


class EdgeCaseProbe(NamedTuple):
    """The two programs that both pass if no test has a certain edge case."""

    summary: str
    mutant: Mutant
    """The right program, changed to fail in that case only."""
    example: str
    """The right program, changed to also call the function with that case, to show that it accepts it.

    It is empty if the case has no example.
    """


@dataclass(frozen=True)
class EntryPoint:
    """A function that tests may call, with the place for a guard before its first statement."""

    program: MutableProgram
    function: Match
    first_statement: Node

    @property
    def parameters(self) -> dict[str, Node]:
        """The whole declaration of each parameter, by the parameter's name."""
        captured = set(self.program.tree.captured("parameter"))
        return {
            name[0]: declaration
            for declaration in self.function["parameters"].children
            for node in declaration.walk()
            if node in captured and (name := _NAME.match(node.text))
        }

    def declared_type(self, parameter: str) -> ArgumentType | None:
        guards, declaration = self.program.mutation.guards, self.parameters[parameter]
        unnamed = _NAME.sub(lambda word: "" if word[0] in self.parameters else word[0], declaration.text)
        spelling = re.sub(guards.qualifiers, "", unnamed)
        declared = (type_ for type_ in guards.types if type_.declared)
        return next((type_ for type_ in declared if re.fullmatch(type_.declared, spelling)), None)

    def failing_when(self, condition: str) -> Mutant:
        guards = self.program.mutation.guards
        return self._starting_with(_filled(guards.when, condition=condition, statement=guards.failure))

    def requiring(self, parameter: str, type_: ArgumentType) -> str:
        """Returns the program, changed to pass only if the argument has this type in every test."""
        guards, check = self.program.mutation.guards, _filled(type_.check, x=parameter)
        return self._starting_with(_filled(guards.unless, condition=check, statement=guards.failure)).code

    def also_called_with(self, example: Mapping[str, str], condition: str) -> str:
        """Returns the program, changed so that the function also calls itself with the `example` arguments.

        It makes no such call when its arguments already meet the condition.
        """
        guards = self.program.mutation.guards
        values = (example.get(name, name) for name in self.parameters)
        arguments = (
            _filled(guards.passed_on, x=value) if value in self.parameters else value for value in values
        )
        is_method = self.function["function"] in self.program.tree.captured("method")
        prefix = guards.method_prefix if is_method else ""
        call = f"{prefix}{self.function['name'].text}({', '.join(arguments)})"
        return self._starting_with(_filled(guards.unless, condition=condition, statement=call)).code

    def _starting_with(self, statement: str) -> Mutant:
        first = self.first_statement
        before = self.program.code[: first.start].rpartition("\n")[2]
        indent = before.removesuffix(before.lstrip())
        if before == indent:
            return Mutant(self.program, first, f"{statement}\n{indent}{first.text}")
        return Mutant(self.program, first, f"\n{indent}    {statement}\n{indent}    {first.text}")


def entries(program: MutableProgram, functions: Sequence[Match]) -> Iterator[EntryPoint]:
    for function in functions:
        statements = (node for node in function["body"].children if node.is_named and program.is_own(node))
        if (first := next(statements, None)) and (entry := EntryPoint(program, function, first)).parameters:
            yield entry


def probes_of(entry: EntryPoint, types: Mapping[str, ArgumentType]) -> Iterator[EdgeCaseProbe]:
    """Yields the probes for each argument whose type is known, and for each pair with the same type."""
    for name, type_ in types.items():
        yield from _probes(entry, _CASES_BY_KIND[type_.kind], type_, x=name)
    for first, second in combinations(types, 2):
        if (type_ := types[first]) == types[second]:
            case = _EQUAL_SCALARS if type_.kind in _SCALARS else _EQUAL_SEQUENCES
            yield from _probes(entry, [case], type_, x=first, y=second)


def _probes(
    entry: EntryPoint, cases: Sequence[EdgeCase], type_: ArgumentType, **names: str
) -> Iterator[EdgeCaseProbe]:
    code = {key: _filled(template, **names) for key, template in type_.code.items()} | names
    for case in cases:
        if not code.keys() >= set(Template(case.condition).get_identifiers()):
            continue
        condition = _filled(case.condition, **code)
        example = dict(zip(names.values(), (_filled(value, **code) for value in case.example), strict=False))
        yield EdgeCaseProbe(
            f"no test calls `{entry.function['name'].text}` when {_filled(case.description, **names)}",
            entry.failing_when(condition),
            entry.also_called_with(example, condition) if example else "",
        )


def _filled(template: str, **values: str) -> str:
    return Template(template).safe_substitute(values)
