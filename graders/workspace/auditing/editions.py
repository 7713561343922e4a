"""Identifies problems, so that a problem's translations and versions are not taken for duplicates."""

import hashlib
import re
import sys
from collections.abc import Iterable
from typing import NamedTuple

from graders.model.problem import TABLES
from graders.model.suite import Suite
from store.problem_texts import ProblemText
from store.texts import LARGE
from toolchains.blob import Blob

_STYLED = re.compile(r"(.*[0-9])[-_/:][A-Za-z]+")
_LEAST_TEST_CHARACTERS = 20
"""Shorter tests are not compared, since two problems may well share a single test such as `1 2`, `3`."""


class Identity(NamedTuple):
    """A problem with digests in place of its texts. A digest is empty if there is nothing to compare."""

    id: int
    benchmark: str
    dataset: str
    group: str
    language: str
    key: str
    table: int
    """The id of the import that brought the problem, if it is from a table, and otherwise 0."""
    is_gap: bool
    prompt_size: int
    prompt: bytes
    tests: bytes

    @property
    def collection(self) -> tuple[object, ...]:
        """A key for the set of problems that it belongs to.

        Each such set may have its own prompt template.
        """
        return (self.table, self.language) if self.table else self[1:5]

    @property
    def number(self) -> str:
        """The part of the id that editions share.

        It is `7` in `Go/7` and `HumanEval_7_filter`, and `wordy` in `go/wordy`.
        """
        digits = re.search("[0-9]+", self.key)
        return digits[0] if digits else self.key.rpartition("/")[2]

    @property
    def origin(self) -> str:
        """The problem's id or, for an infilling gap, the number of the program that the gap is in."""
        return self.number if self.is_gap else self.key

    @property
    def name(self) -> str:
        parts = (self.benchmark if not self.table else "", self.dataset, self.group, self.language)
        return f"{self.key} in {' '.join(dict.fromkeys(filter(None, parts)))}"

    def is_edition_of(self, other: "Identity") -> bool:
        """Returns whether two problems are translations, versions or gaps of one problem.

        Built-in benchmarks derive from each other and keep the numbers. A table's ids mean something only
        within that table.
        """
        if bool(self.table) != bool(other.table) or (self.table and self.dataset != other.dataset):
            return self.table == other.table and self.key == other.key and self.language != other.language
        if self[1:5] == other[1:5] and not self.is_gap:
            return self.key == other.key
        return self.number == other.number

    def is_style_of(self, other: "Identity") -> bool:
        """Returns whether ids such as `7_chat` and `7_base` show one problem, asked in two ways."""
        styled, other_styled = _STYLED.fullmatch(self.key), _STYLED.fullmatch(other.key)
        return self.collection == other.collection and bool(
            styled and other_styled and styled[1] == other_styled[1]
        )


def identity_of(problem: ProblemText) -> Identity:
    suite = problem.suite
    place = map(sys.intern, (problem.benchmark, problem.dataset, problem.group, problem.language))
    return Identity._make(
        (
            *(problem.id, *place, problem.key),
            problem.source_id if problem.benchmark == TABLES else 0,
            suite is not None and suite.suffix is not None,
            len(problem.prompt),
            _digest(["".join(problem.prompt.split())]) if problem.prompt.strip() else b"",
            _tests_digest(suite) if suite else b"",
        )
    )


def _tests_digest(suite: Suite) -> bytes:
    """Hashes the tests alone, whatever their order, layout and limits."""
    if suite.project and suite.project.test_files:
        return _digest(
            [suite.project.test_files.digest, suite.project.files.digest, *suite.project.must_pass]
        )
    if suite.code:
        tests = ["".join(suite.code.read().split())]
    else:
        pairs = [(test.input, test.output) for test in suite.stdin_tests]
        pairs += [(test.input, test.output) for test in suite.call_tests if test.output.size]
        tests = sorted(f"{_content(given)}\0{_content(wanted)}" for given, wanted in pairs)
    return _digest(tests) if len(tests) > 2 or sum(map(len, tests)) >= _LEAST_TEST_CHARACTERS else b""


def _content(text: Blob) -> str:
    return " ".join(text.read().split()) if text.size < LARGE else text.digest


def _digest(texts: Iterable[str]) -> bytes:
    return hashlib.blake2b("\0".join(texts).encode(errors="surrogatepass"), digest_size=12).digest()
