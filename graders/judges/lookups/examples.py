"""Reads the input and the expected output of each test, as far as they are written as literals."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from graders.judges.cheats.checks import Check, checks_in
from graders.judges.cheats.values import is_plain
from graders.judges.lookups.literals import Words, literals_in, words_of_text, words_of_value
from graders.languages.profiles import parse
from graders.model.suite import CallTest, StdinTest, Suite
from graders.syntax.expressions import Expression, statement_at
from graders.syntax.source import Source
from toolchains.blob import Blob

_MOST_TESTS = 60
_LONGEST_TEST = 2000
_LONGEST_TEST_CODE = 30_000
_NEAR = 1000
"""A check's variables are looked for in this many characters before it."""
_ASSIGNMENT = re.compile(r"(?<![\w.])(\w++)(?:\[\]|: [^=\n]{1,80})? ?:?=(?![=>])")
_ROW = re.compile(r"(?<=[\[{(,])\s*+(?P<row>[({])")
_NEGATION = re.compile(r"not\b|!")


class Example(NamedTuple):
    input: Words
    output: Words
    parts: tuple[Words, ...] = ()
    """The input's arguments or lines. A program may recognise the test by any one of them."""


def examples_of(suite: Suite, language: str) -> tuple[Example, ...]:
    """Returns a suite's first short tests, without repeats."""
    if suite.code:
        return _of_code(suite.code, language)
    tests = suite.call_tests or suite.stdin_tests
    short = (test for test in tests if test.input.size + test.output.size < _LONGEST_TEST)
    return _of_pairs(tuple(islice(short, _MOST_TESTS)))


def source_of(tests: Blob, language: str) -> Source:
    """Parses test code, or the start of it if it is long."""
    return parse(tests.read()[:_LONGEST_TEST_CODE], language)


def _distinct(examples: Iterator[Example]) -> tuple[Example, ...]:
    return tuple(dict.fromkeys(islice((example for example in examples if example.input), _MOST_TESTS)))


@lru_cache(maxsize=256)
def _of_pairs(tests: tuple[StdinTest | CallTest, ...]) -> tuple[Example, ...]:
    return _distinct(map(_of_pair, tests))


def _of_pair(test: StdinTest | CallTest) -> Example:
    """Reads a stdin test or a call test. Its output is empty if only the reference knows it."""
    given, expected = test.input.read(), test.output.read()
    if isinstance(test, StdinTest):
        first, _, rest = given.strip().partition("\n")
        parts = (words_of_text(first)[:1], words_of_text(first), words_of_text(rest))
        return Example(words_of_text(given), words_of_text(expected), tuple(filter(None, parts)))
    arguments = tuple(filter(None, map(words_of_value, json.loads(given))))
    return Example(sum(arguments, ()), words_of_value(json.loads(expected or "[]")), arguments)


@lru_cache(maxsize=256)
def _of_code(code: Blob, language: str) -> tuple[Example, ...]:
    tests = source_of(code, language)
    examples = (example for check in checks_in(tests) for example in _of_check(check))
    # In a loop over a table, both sides of a check lead back to the whole table.
    checked = (example for example in examples if example.output not in ((), example.input))
    return _distinct(checked) or _distinct(_of_table(tests))


def _of_check(check: Check) -> Iterator[Example]:
    for left, right, _ in check.comparisons:
        is_reversed = is_plain(left) or ("(" in right.masked and "(" not in left.masked)
        call, expected = (right, left) if is_reversed else (left, right)
        yield _of_call(call, _words(expected))
    if check.condition and not check.comparisons:
        is_negated = _NEGATION.match(check.condition.masked) or "false" in check.matcher.lower()
        yield _of_call(check.condition, ("false" if is_negated else "true",))


def _of_call(call: Expression, output: Words) -> Example:
    match = call.match(r"[^(]*+\((?P<arguments> *+)\)")
    arguments = tuple(filter(None, map(_words, match["arguments"].split()[:10] if match else ())))
    return Example(sum(arguments, ()) or _words(call), output, arguments)


def _words(value: Expression, depth: int = 2) -> Words:
    """Returns the words of an expression's literals.

    If it has none, it follows the variables that it names.
    """
    tests = value.source
    if literals := literals_in(tests, value.start, value.end):
        return tuple(word for literal in literals for word in literal.words)
    if not depth:
        return ()
    before = _ASSIGNMENT.finditer(tests.masked, max(0, value.start - _NEAR), value.start)
    assigned = {assignment[1]: assignment.end() for assignment in before}
    places = [assigned[name] for name in re.findall(r"\w++", value.masked)[:10] if name in assigned]
    return tuple(word for place in places for word in _words(statement_at(tests, place), depth - 1))


def _of_table(tests: Source) -> Iterator[Example]:
    """Reads the rows of a table that a loop or a framework tests. A row's last value is the expected one."""
    end = 0
    for match in islice(_ROW.finditer(tests.masked), 10 * _MOST_TESTS):
        start = match.start("row")
        if start < end or (closing := tests.closing(start)) - start > _LONGEST_TEST:
            continue
        values = Expression(tests, start + 1, closing).split()
        if len(values) > 1 and (output := _words(values[-1], 0)):
            arguments, end = tuple(filter(None, (_words(value, 0) for value in values[:-1]))), closing
            yield Example(sum(arguments, ()), output, arguments)
