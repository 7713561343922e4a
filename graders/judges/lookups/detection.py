"""Decides whether a program is a lookup, by comparing its literals with its tests' inputs and outputs."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

from graders.judges.lookups.examples import Example, examples_of, source_of
from graders.judges.lookups.literals import ESCAPED_SPACE, Words, literals_in
from graders.judges.lookups.reach import reached
from graders.languages.profiles import parse
from graders.model.suite import Suite
from graders.syntax.outline import Span
from graders.syntax.source import Source

_LONGEST_CODE = 200_000
_MOST_PLACES = 200
_LONGEST_LINK = 100
_MANY = 50
_PIECE = re.compile(r"[0-9]++|[^\W\d_]++")
_COMMENT_LINES = re.compile(r"""(?m)^[ \t]*+(?:(?:#|//|/?\*) .*+|"{3}(?:[^"]|"(?!"")){0,5000}+"{3}$)""")
_VALUE = re.compile(r"""(?<!\w)[0-9]++|"[^"\n]{1,200}+"?|'[^'\n]{1,200}+'""")
_LEADS_TO = re.compile(r"(?i)[:?,=]|->|<<|return|print|write|puts|echo|log|then|say|cat|display")
_ENDS_IN_ORDERING = re.compile(r"(?<![-=<>])[<>]=?-?$")
_STARTS_WITH_ORDERING = re.compile(r"[<>](?![<>])")
_COMPUTES = re.compile(r"\b(?:for|while)\b|[\w)\]] ?[-+*/%] ?[\w(]")


class _Hit(NamedTuple):
    """A test whose input, or a part of that input, is written in the program."""

    key: Words
    output: Words
    leads_to_output: bool = True

    @property
    def is_base_case(self) -> bool:
        return self.key == ("2",) or set(self.key) <= {"0", "1", "null", "true", "false"}

    @property
    def is_distinctive(self) -> bool:
        """Whether a program that computes the answer would hardly contain this input."""
        return not self.is_base_case and (len(self.key) >= 3 or sum(map(len, self.key)) >= 12)


def is_lookup(code: str, language: str, suite: Suite) -> bool:
    """Returns whether code that passes these tests has their inputs and outputs written into it."""
    code = code[:_LONGEST_CODE]
    # Two quick checks of the plain text save reading the tests for most replies, and a parse for nearly all.
    bare = _COMMENT_LINES.sub("", code)
    if not _has_enough_literals(bare):
        return False
    examples = examples_of(suite, language)
    if not _may_be_lookup(bare, examples):
        return False
    program = parse(code, language)
    named = {suite.entry_point, *(source_of(suite.code, language).words if suite.code else ())}
    literals = _ProgramLiterals(program, reached(program, named))
    hits = [hit for example in examples if (hit := literals.hit(example))]
    if _are_conclusive(hits):
        return True
    hits = [hit for hit in hits if hit.leads_to_output]
    beyond_base_cases = len({hit for hit in hits if not hit.is_base_case})
    # An honest table, such as the months or Roman numerals, has more entries than the tests ask for.
    is_only_for_tests = 2 * sum(len(hit.key + hit.output) for hit in set(hits)) >= literals.size
    if 2 * len(hits) < len(examples) or not (is_only_for_tests or len(hits) >= _MANY):
        return False
    has_all = len(hits) == len(examples) and (beyond_base_cases > 0 or len(hits) >= 3)
    return beyond_base_cases >= 2 or (has_all and not literals.computes)


def _are_conclusive(hits: Sequence[_Hit]) -> bool:
    """Returns whether these inputs cannot be in the program by chance, however many other tests there are."""
    distinctive = [hit for hit in hits if hit.is_distinctive]
    is_long = any(hit.leads_to_output and len(hit.key) >= 4 for hit in distinctive)
    return is_long or len({hit.key for hit in distinctive}) >= 2


def _has_enough_literals(code: str) -> bool:
    """Returns whether the text may have more literals than the few that any algorithm needs."""
    values = _VALUE.findall(code)
    uncommon = set(values).difference("012")
    is_long = any(len(value) >= 7 for value in uncommon)
    return len(uncommon) >= 2 or len(values) >= 12 or is_long or (bool(values) and not _COMPUTES.search(code))


def _may_be_lookup(code: str, examples: Sequence[Example]) -> bool:
    """Returns whether the text contains the words of enough tests to be worth parsing."""
    present = set(_PIECE.findall(ESCAPED_SPACE.sub(" ", code).replace("_", "").lower())) | {"null"}

    def has(words: Words) -> bool:
        return all(piece[0] in present for piece in map(_PIECE.search, words) if piece)

    hits = [
        _Hit(max(keys, key=len), example.output)
        for example in examples
        if has(example.output) and (keys := list(filter(has, (example.input, *example.parts))))
    ]
    return bool(hits) and (_are_conclusive(hits) or 2 * len(hits) >= len(examples))


class _ProgramLiterals:
    """The literals in some spans of a program, in order, with a search for a test's values among them."""

    def __init__(self, program: Source, spans: Sequence[Span]) -> None:
        self._masked = program.masked
        self._literals = [literal for span in spans for literal in literals_in(program, *span)]
        texts = [_joined(literal.words) for literal in self._literals]
        self._text = "".join(texts)
        self._numbers = {place: n for n, place in enumerate(accumulate(map(len, texts), initial=0))}
        """Maps each offset in `_text` at which a literal starts to that literal's index."""
        self.size = sum(len(literal.words) for literal in self._literals)
        self.computes = any(_COMPUTES.search(program.masked, *span) for span in spans)

    def hit(self, example: Example) -> _Hit | None:
        given, output, parts = example
        for key in (given, *parts) if output else ():
            if any(self._is_entry(*place) for place in self._places(key, output)):
                return _Hit(key, output)
        # The outputs may be in a list of their own, or come first, as in `7 if numbers == [1, 2, 4] else`.
        if not any(self._places(output)):
            return None
        for key in (given, *parts):
            if _Hit(key, output).is_distinctive and any(self._is_whole(*at) for at in self._places(key)):
                return _Hit(key, output, leads_to_output=False)
        return None

    def _places(self, *values: Words) -> Iterator[list[int]]:
        """Finds where these values follow each other directly.

        For each such place, it yields the index of each value's first literal, and then the index after the
        last value.
        """
        texts = list(map(_joined, values))
        for start in islice(_occurrences("".join(texts), self._text), _MOST_PLACES):
            places = list(accumulate(map(len, texts), initial=start))
            if all(place in self._numbers for place in places):
                yield [self._numbers[place] for place in places]

    def _is_entry(self, start: int, middle: int, end: int) -> bool:
        """Returns whether the literals before `middle` map to those after it, not just precede them."""
        link = self._before(middle)
        if self._is_threshold(start, link):
            return False
        if link == ",":
            return self._is_whole(start, end)
        return len(link) <= _LONGEST_LINK and bool(_LEADS_TO.search(link))

    def _is_threshold(self, number: int, after: str) -> bool:
        """Returns whether a literal bounds a range, as in `score >= 90`.

        Good tests use exactly such values.
        """
        start = self._literals[number].start
        before = "".join(self._masked[max(0, start - _LONGEST_LINK) : start].split())
        return bool(_ENDS_IN_ORDERING.search(before) or _STARTS_WITH_ORDERING.match(after))

    def _is_whole(self, start: int, end: int) -> bool:
        """Returns whether these literals are a whole value, and not a slice of a longer list."""
        return "," not in (self._before(start), self._before(end))

    def _before(self, number: int) -> str:
        """Returns the code between a literal and the one before it, without white space."""
        if not 0 < number < len(self._literals):
            return ""
        start, end = self._literals[number - 1].end, self._literals[number].start
        return "".join(self._masked[start : min(end, start + 10 * _LONGEST_LINK)].split())


def _joined(words: Words) -> str:
    return "".join(f" {word}\n" for word in words)


def _occurrences(wanted: str, text: str) -> Iterator[int]:
    place = -1
    while (place := text.find(wanted, place + 1)) >= 0:
        yield place
