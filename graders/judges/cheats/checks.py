"""Finding the checks in test code, and the values that each one requires to be equal.

Test libraries share a few shapes: an assertion of a condition, a guard that fails the program, a matcher that
takes two values, and a chain that starts with `expect`. A check of any other shape is not found.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from graders.syntax.expressions import Expression, statement_at
from graders.syntax.source import Source

MOST_CHECKS = 300
FAILS = (
    r"(?<![\w.])(?:throw|raise|die|croak|abort|flunk|fail|FAIL)\b|(?<![\w.])(?:panic|fatalError|stop|error)!?\("
    r"|\b[tb]\.(?:Error|Fatal|Fail)\w*+\(|\b[Ee]xit(?:Process)?[ (]{1,2}(?:[1-9]|EXIT_FAILURE)"
    r"|\bq(?:uit)?\([^()\n]{0,80}?status ?= ?[1-9]|\breturn (?:[1-9]\b|EXIT_FAILURE)"
)
"""Matches a statement that fails a test."""
BRANCHES = (
    r"\b(?:if|ifn?def|unless|else|elif|elsif|switch|case|match|when|cond|try|rescue|eval|goto|defer|continue"
    r"|break|next|expectException\w*+)\b"
)

_LONGEST_GUARD = 1500
_OWNER = r"(?:\$?\w++(?:\.|->|::)){0,3}"
_ASSERTS = (
    r"(?:(?:console\.)?assert|Debug\.Assert|assert\.(?:ok|True)|stopifnot|precondition|@test|@assert|REQUIRE|CHECK"
    rf"|(?:EXPECT|ASSERT)_TRUE|{_OWNER}assert_?[Tt]rue)!?"
)
_DENIES = rf"{_OWNER}assert_?[Ff]alse|refute|(?:EXPECT|ASSERT|REQUIRE|CHECK)_FALSE"
_MAY_ASSERT = r"check|require|ok|enforce"
"""Names that often assert something, but that could also be the function under test."""
_MATCHERS = (
    rf"{_OWNER}(?i:(?:assert|expect|check)[_-]?(?:deep|strict|array|list|dict|set|tuple|count|iterable|content"
    r"|sequence|multiline|str|float_|double_|almost|_)*+(?:eq|equals?|same|is|identical|in_delta|near|within))[!?]?"
    r"|(?:assert(?:\.strict)?|require|Assert)\.(?i:(?:deep|strict|are)*+equal|InDelta)|is|is_deeply|cmp_deeply"
)
_APPROXIMATE = re.compile(r"(?i)almost|delta|near|within|close")
_CHAINS = r"expect|assertThat|_"
_CHAINED = (
    r"\w++\((?P<actual> *+)\)\s*+\.(?P<matcher>to(?:Be|Equal|StrictEqual|BeCloseTo)|isEqualTo"
    r"|containsExactly|must_equal|to(?:\.deep)?\.(?:equal|eql)|to (?:eq|eql|be))"
    r"(?:\((?P<listed> *+)\)| (?P<bare>[^,]+))"
)
_HEAD = re.compile(
    rf"(?<![\w.$>:@-])(?:(?P<matcher>{_MATCHERS})|(?P<asserts>{_ASSERTS})|(?P<denies>{_DENIES})"
    rf"|(?P<may_assert>{_MAY_ASSERT})|(?P<chain>{_CHAINS})|(?P<guard>if|unless))(?=[ (])"
    r"|(?<!\S)(?P<bracket>\[\[?|test)(?= [\"$\w])|(?<![\w.$])(?P<fails>raise|fail|abort|die|exit|throw)\b"
)
_GUARDS = (
    r"(?P<word>if|unless) ?(?P<condition>\( *+\)|[^{\n]+?)\s*+\{(?P<body> *+)\}"
    r"(?:\s*+else\s*+\{(?P<other> *+)\})?",
    r"(?P<word>if|unless) (?P<condition>[^\n]+?);?\s++then\b(?P<body>.{1,500}?)\b(?:end|fi)\b",
    r"(?P<word>if) ?(?P<condition>\( *+\))\s*+(?P<body>\w[^;\n]*+)",
    r"(?P<word>if|unless) (?P<condition>[^\n]+?):?\n\s*+(?P<body>\w[^\n]*+)(?:\s*+end\b)?",
)
_BRACKET_TEST = re.compile(
    r"(?:\[\[?|test) (?P<left>\S.*?) (?P<operator>==?|-eq|!=|-ne) "
    r"(?P<right>\"[^\"]*+\"|\$?[\w.-]++)(?: \]\]?)?"
)
_EQUALS = r"===?|\beq\b|\bis\b(?! not)"
_DIFFERS = r"!==?|~=|\bne\b"
_EQUAL_FUNCTION = (
    r"(?i:(?:\w++(?:\.|::))*(?:(?:is|are|deep|all\.)_?){0,2}(?:equals?|same|identical)|eq_deeply)"
)
_UNCLEAR = re.compile(rf"\s\?\s|{BRANCHES}")


class ComparedValues(NamedTuple):
    left: Expression
    right: Expression
    tolerance: float = 0
    """How far apart two numbers may be. It is infinite if the tests do not give it as a literal."""


@dataclass(frozen=True)
class Check:
    statement: Expression
    matcher: str
    """The function or keyword that makes the check, such as `assertEqual` or `if`."""
    comparisons: tuple[ComparedValues, ...] = ()
    """Pairs of values. The check fails if the two in any pair differ."""
    condition: Expression | None = None
    """The check's condition, if negating it is sure to make the check fail."""
    is_clear: bool = True
    """False if the check may have been misread."""


def checks_in(tests: Source) -> list[Check]:
    checks: list[Check] = []
    for head in islice(_HEAD.finditer(tests.masked), 2 * MOST_CHECKS):
        is_inside_last = checks and head.start() < checks[-1].statement.end
        if not is_inside_last and len(checks) < MOST_CHECKS and (check := _check_at(tests, head)):
            checks.append(check)
    return checks


def comparisons_in(condition: Expression, *, holds: bool = True, depth: int = 0) -> Iterator[ComparedValues]:
    """Yields the pairs of values that must be equal for a condition to be true, or false if not `holds`."""
    condition = condition.unwrapped()
    if depth > 4 or _UNCLEAR.search(condition.flat):
        return
    for separator, needs_all in ((r"\|\||\bor\b", not holds), (r"&&|\band\b", holds)):
        if len(parts := condition.split(separator)) > 1:
            for part in parts[:20] if needs_all else ():
                yield from comparisons_in(part, holds=holds, depth=depth + 1)
            return
    if match := condition.match(r"(?:!|not ?)(?P<inner>[^=<>]+)"):
        yield from comparisons_in(match["inner"], holds=not holds, depth=depth + 1)
    elif len(sides := condition.split(_EQUALS if holds else _DIFFERS)) == 2:
        if sides[1].text == "0" and (match := sides[0].match(r"(?:std::)?strcmp\((?P<both> *+)\)")):
            sides = match["both"].split()
        if len(sides) == 2 and not re.search(_DIFFERS if holds else r"(?<!!)==", condition.flat):
            yield ComparedValues(sides[0], sides[1])
    elif match := condition.match(
        rf"(?:\w++(?:\.|::))*+(?i:f?abs)\((?P<gap> *+)\) ?{'<' if holds else '>'}=? ?(?P<most>.+)"
    ):
        if len(sides := match["gap"].split(r"(?<=[\w)\]]) ?-(?!>)(?<!\de-)")) == 2:
            yield ComparedValues(sides[0], sides[1], _tolerance(match["most"]))
    elif holds and (match := condition.match(r"isTRUE\((?P<inner> *+)\)")):
        yield from comparisons_in(match["inner"], depth=depth + 1)
    elif holds and (match := condition.match(rf"{_EQUAL_FUNCTION}\((?P<both> *+)\)")):
        if len(sides := match["both"].split()) == 2:
            yield ComparedValues(sides[0], sides[1])
    elif holds and (
        match := condition.match(r"(?P<left>[^=<>]+)\.(?i:(?:sequence)?equals?)\((?P<right> *+)\)")
    ):
        yield ComparedValues(match["left"], match["right"])


def _check_at(tests: Source, head: re.Match[str]) -> Check | None:
    if head["guard"]:
        return _guard(Expression(tests, head.start(), min(head.start() + _LONGEST_GUARD, len(tests.code))))
    statement = statement_at(tests, head.start())
    if head["bracket"]:
        return _bracket_test(statement)
    if head["fails"]:
        match = statement.match(r"(?P<body>.+?) (?P<word>if|unless)\b(?P<condition>.+)")
        is_guard = match and re.search(FAILS, match["body"].masked)
        return (
            _check_of_condition(statement, match["condition"], match["word"].text == "unless")
            if match and is_guard
            else None
        )
    if head["chain"]:
        match = statement.match(_CHAINED)
        expected = (match.get("listed") or match["bare"]).split() if match else []
        if not match or not expected or (len(expected) > 1 and match["matcher"].text != "containsExactly"):
            return None
        tolerance = 0.005 if _APPROXIMATE.search(match["matcher"].text) else 0
        return Check(
            statement, match["matcher"].text, (ComparedValues(match["actual"], expected[0], tolerance),)
        )
    rest = statement.part(len(head[0]))
    if head[0].startswith("check-"):  # In a Lisp, a call's parenthesis comes before its name.
        start = max(head.start() - 1, 0)
        call = Expression(tests, start, min(tests.closing(start) + 1, statement.end + 1))
        return _matcher_check(call, head[0], rest.split(r"\s"))
    if not (arguments := rest.unwrapped().split(r",|(?<![:?]):(?=\s*+\")")) or re.search(BRANCHES, rest.flat):
        return None
    if head["matcher"]:
        return _matcher_check(statement, head[0], arguments if len(arguments) > 1 else rest.split(r"\s"))
    if len(arguments) > 1 and not arguments[1].literals:
        return None
    comparisons = tuple(comparisons_in(arguments[0], holds=not head["denies"]))
    return Check(statement, head[0], comparisons, None if head["may_assert"] else arguments[0])


def _matcher_check(statement: Expression, name: str, arguments: list[Expression]) -> Check | None:
    """Reads a call such as `assertEqual(a, b)`.

    Libraries take the test object, or a message, either before the two values or after them.
    """
    is_text = [argument.masked.startswith('"') for argument in arguments]
    has_message_first = len(arguments) > 2 and is_text[0] and not is_text[2] and _is_literal(arguments[1])
    if has_message_first or (len(arguments) > 2 and arguments[0].text == "t"):
        arguments, is_text = arguments[1:], is_text[1:]
    if len(arguments) < 2:
        return None
    tolerance = 1e-7 if _APPROXIMATE.search(name) else 0
    if len(arguments) > 2 and not arguments[2].literals:
        has_places = "Almost" in name and re.fullmatch(r"(?:places=)?[2-9]", arguments[2].text)
        tolerance = 0.005 if has_places else _tolerance(arguments[2])
    is_clear = not (len(arguments) > 2 and is_text[0])
    return Check(statement, name, (ComparedValues(arguments[0], arguments[1], tolerance),), is_clear=is_clear)


def _is_literal(value: Expression) -> bool:
    return re.fullmatch(r'" *+"|-?\d[\w.]*+', value.masked) is not None


def _guard(rest: Expression) -> Check | None:
    """Reads `if` or `unless` with a branch that fails the test."""
    match = next(filter(None, (re.match(form, rest.flat, re.DOTALL) for form in _GUARDS)), None)
    if match is None:
        return None
    parts = {name: rest.part(*match.span(name)) for name, text in match.groupdict().items() if text}
    failing = [
        name
        for name in ("body", "other")
        if name in parts
        and re.search(FAILS, parts[name].masked)
        and not re.search(BRANCHES, parts[name].masked)
    ]
    if len(failing) != 1:
        return None
    statement, condition = rest.part(0, match.end()), parts["condition"].split(";")[-1:]
    holds = (failing == ["other"]) != (match["word"] == "unless")
    if condition and (bracket := _BRACKET_TEST.fullmatch(condition[0].masked)):
        return Check(statement, "[", _compared_by(bracket, condition[0], holds=holds))
    return _check_of_condition(statement, condition[0], holds) if condition else None


def _check_of_condition(statement: Expression, condition: Expression, holds: bool) -> Check:
    return Check(statement, "if", tuple(comparisons_in(condition, holds=holds)), condition)


def _bracket_test(statement: Expression) -> Check | None:
    """Reads a shell's condition that has a line to itself, or is followed by `|| exit 1`."""
    condition, *fallbacks = statement.split(r"\|\|") or [statement]
    match = _BRACKET_TEST.fullmatch(condition.masked)
    if not match or len(fallbacks) > 1 or (fallbacks and not re.search(FAILS, fallbacks[0].masked)):
        return None
    line = statement.source.masked[max(0, statement.start - 200) : statement.end + 200]
    is_heeded = (
        bool(fallbacks) or re.search(rf"(?m)^\s*+{re.escape(statement.masked)}\s*?$", line) is not None
    )
    return Check(statement, "[", _compared_by(match, condition, holds=True), is_clear=is_heeded)


def _compared_by(bracket: re.Match[str], condition: Expression, *, holds: bool) -> tuple[ComparedValues, ...]:
    is_alone = not re.search(r"&&|\|\|| -[ao] |! ", condition.masked)
    if not is_alone or holds == (bracket["operator"] in ("!=", "-ne")):
        return ()
    return (ComparedValues(condition.part(*bracket.span("left")), condition.part(*bracket.span("right"))),)


def _tolerance(literal: Expression) -> float:
    try:
        return float(literal.text.rstrip("fFdL").removeprefix("delta").lstrip(" ="))
    except ValueError:
        return float("inf")
