"""Rules on the parameters and the results of a function."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from graders.languages.vocabulary import plain
from graders.scorers.rules.code import Code, names_in, within
from graders.scorers.rules.inference import Inference, items
from graders.scorers.rules.rule import (
    Name,
    ReadingRule,
    RuleResult,
    best,
    broken,
    kept,
    undecided,
    unless_hidden,
)
from graders.scorers.rules.type_names import TypeMatch, fit, spellings, split
from graders.syntax.nodes import Match, Node

ANY = "any"
"""In a list of types, it stands for a parameter or a result of whatever type."""
_MOST_OVERLOADS = 20


@dataclass(frozen=True)
class _Value:
    """A parameter or a result."""

    declared: str
    """Its type as it is written, or "" if it has none."""
    inferred: frozenset[str] = frozenset()
    is_optional: bool = False

    def fit(self, code: Code, wanted: str) -> TypeMatch:
        if wanted == ANY or any(fit(code, inferred, wanted) is TypeMatch.YES for inferred in self.inferred):
            return TypeMatch.YES
        return fit(code, self.declared, wanted)


class _Signature(ReadingRule):
    function: Name
    """The function's name. Case and underscores are ignored if no function has exactly this name."""

    def check(self, code: Code) -> RuleResult:
        code.require("function", "signatures")
        every = code.matches("function")
        named = [match for match in every if _name(match) == self.function] or [
            match for match in every if plain(_name(match)) == plain(self.function)
        ]
        if not named:
            for binding in code.bindings:
                if self.function in binding.names and within(code.captured("feature.lambda"), binding.node):
                    text = f"{self.function} is a lambda, whose types rules do not read"
                    return undecided(text, binding.node.start)
            text = f"the code defines no function {self.function}"
            return unless_hidden(
                code, self.function, broken("function not defined", text, name=self.function)
            )
        if "definition.replaceable" not in code.vocabulary.captures:  # so these may be overloads
            return best([self._check(code, match) for match in named[:_MOST_OVERLOADS]])
        least_depth = min(map(_depth, named))
        outermost = [match for match in named if _depth(match) == least_depth]
        first, *rest = (self._check(code, match) for match in outermost[:_MOST_OVERLOADS])
        if any(result.status is not first.status for result in rest):
            return undecided(f"the code has several functions {self.function}, which differ", first.position)
        return first

    @abstractmethod
    def _check(self, code: Code, function: Match) -> RuleResult: ...

    def _finding(self, fitting: TypeMatch, cause: str, seen: str, function: Match) -> RuleResult:
        place = function["function.name"].start
        if fitting is TypeMatch.YES:
            return kept(self.title, place)
        is_broken = any(node.is_error for node in function["function.parameters"].walk())
        if fitting is TypeMatch.MAYBE or is_broken:
            return undecided(f"{self.function} {seen}, which does not show whether {self.title}", place)
        return broken(
            cause, f"{self.function} {seen}, but the rule is that {self.title}", place, self.function
        )


class Takes(_Signature):
    """A function has a parameter of some type or, given a list, exactly these parameters in this order."""

    takes: Name | tuple[Name, ...]
    or_more: bool = False
    """Whether other parameters may stand between and after those of the list. Optional ones always may."""

    @property
    def title(self) -> str:
        return f"{self.function} takes {_listed(self.takes)}"

    def _check(self, code: Code, function: Match) -> RuleResult:
        parameters = _parameters(code, function)
        seen = f"takes {_shown(parameters)}"
        if isinstance(self.takes, str):
            fitting = max((parameter.fit(code, self.takes) for parameter in parameters), default=TypeMatch.NO)
            return self._finding(fitting, "wrong parameter type", seen, function)
        if self.or_more:
            fitting = _fit_among(code, parameters, self.takes)
        else:
            needed = [
                parameter
                for place, parameter in enumerate(parameters)
                if place < len(self.takes) or not parameter.is_optional
            ]
            fitting = _fit_in_order(code, needed, self.takes)
        return self._finding(fitting, "wrong parameters", seen, function)


class Returns(_Signature):
    """A function returns some type or, given a list, exactly these results in this order."""

    returns: Name | tuple[Name, ...]

    @property
    def title(self) -> str:
        return f"{self.function} returns {_listed(self.returns)}"

    def _check(self, code: Code, function: Match) -> RuleResult:
        is_one = isinstance(self.returns, str)
        wanted = (self.returns,) if isinstance(self.returns, str) else self.returns
        cause = "wrong result type" if is_one else "wrong results"
        declared = function.get("function.result")
        if declared is None and "returned" in code.vocabulary.captures:
            inference = Inference(code, function["function"], _name(function))
            fitting = _fit_of_returned(code, inference, wanted, is_one)
            seen = "returns other values" if fitting is TypeMatch.NO else "declares no result"
            return self._finding(fitting, cause, seen, function)
        readings = _declared_results(code, declared, is_one) if declared else [[]]
        fitting = max(_fit_in_order(code, results, wanted) for results in readings)
        seen = f"returns {' '.join(declared.text.split())[:200] if declared else 'nothing'}"
        return self._finding(fitting, cause, seen, function)


def _name(function: Match) -> str:
    return re.split(r"::|\.", function["function.name"].text[:200])[-1]


def _depth(function: Match) -> int:
    """Counts the blocks around a function."""
    return sum(outer.field in ("body", "consequence") for outer in function["function"].ancestors())


def _listed(types: str | tuple[str, ...]) -> str:
    return types if isinstance(types, str) else f"({', '.join(types)})"


def _shown(values: Sequence[_Value]) -> str:
    return f"({', '.join(' '.join(value.declared.split()) or '?' for value in values)[:300]})"


def _parameters(code: Code, function: Match) -> list[_Value]:
    inference, values = Inference(code, function["function"], _name(function)), list[_Value]()
    for match in _declared_in(code, function["function.parameters"]):
        declared, default = _type_of(match), match.get("parameter.default")
        name = match["parameter.name"].text if "parameter.name" in match else ""
        inferred = (
            set() if declared or len(values) > 20 else inference.of_parameter(name, len(values), default)
        )
        values.append(_Value(declared, frozenset(inferred), default is not None))
    return values


def _declared_in(code: Code, listing: Node) -> list[Match]:
    return [match for match in code.matches("parameter") if match["parameter"].parent is listing]


def _type_of(parameter: Match) -> str:
    """Returns a parameter's captured type, or else its text without its name and its default."""
    if "parameter.type" in parameter:
        return parameter["parameter.type"].text
    whole, default = parameter["parameter"], parameter.get("parameter.default")
    text = whole.text[: default.start - whole.start].rstrip("= ") if default else whole.text
    name = next(names_in(parameter["parameter.name"]), None) if "parameter.name" in parameter else None
    return (text[: name.start - whole.start] + text[name.end - whole.start :] if name else text).strip()


def _declared_results(code: Code, declared: Node, is_one: bool) -> list[list[_Value]]:
    """Returns the ways to read a declared result: as it is, and as the tuple that it is or wraps."""
    if named := _declared_in(code, declared):
        return [[_Value(_type_of(match)) for match in named]]
    readings = [[_Value(declared.text)]]
    for spelling in () if is_one else spellings(code, declared.text):
        if tuple_match := re.fullmatch(code.vocabulary.tuples, spelling):
            readings.append([_Value(member) for member in split(tuple_match[tuple_match.lastindex or 0])])
        elif spelling.isalpha() and fit(code, spelling, "tuple") is TypeMatch.YES:
            readings.append([_Value("...")])
    return readings


def _fit_of_returned(code: Code, inference: Inference, wanted: Sequence[str], is_one: bool) -> TypeMatch:
    """Returns how well a function's returned values fit. Only a tuple of another length counts against it."""
    returned = inference.returned()
    tuples = [items(value) for value in returned if code.vocabulary.literals.get(value.type) == "tuple"]
    rows = [[value] for value in returned] if is_one else [row for row in tuples if len(row) == len(wanted)]
    if not rows:
        return TypeMatch.NO if len(tuples) == len(returned) else TypeMatch.MAYBE
    columns = zip(*rows, strict=True)
    types = (
        frozenset(type_name for value in column for type_name in inference.of_value(value))
        for column in columns
    )
    return _fit_in_order(code, [_Value("", inferred) for inferred in types], wanted)


def _fit_in_order(code: Code, values: Sequence[_Value], wanted: Sequence[str]) -> TypeMatch:
    if values and values[-1].declared == "...":  # a tuple that does not say what it holds
        return TypeMatch.MAYBE
    if len(values) != len(wanted):
        return TypeMatch.NO
    return min(
        (value.fit(code, type_name) for value, type_name in zip(values, wanted, strict=True)),
        default=TypeMatch.YES,
    )


def _fit_among(code: Code, values: Sequence[_Value], wanted: Sequence[str]) -> TypeMatch:
    """Returns how well the wanted types are found among the values, in their order."""
    for fitting in (TypeMatch.YES, TypeMatch.MAYBE):
        remaining = iter(values)
        if all(any(value.fit(code, type_name) >= fitting for value in remaining) for type_name in wanted):
            return fitting
    return TypeMatch.NO
