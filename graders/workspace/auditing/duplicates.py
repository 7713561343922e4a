"""Finding the problems that have the same prompt as another, nearly the same prompt, or the same tests.

No step compares all pairs. Equal texts are grouped by their digests, and similar prompts meet in an index of
a few shingles of each.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from textwrap import indent
from typing import NamedTuple

import numpy as np

from graders.model.finding import Finding, FindingKind
from graders.workspace.auditing import shingles
from graders.workspace.auditing.editions import Identity, identity_of
from graders.workspace.auditing.shingles import SKETCH_SIZE, Boilerplate, Index
from store import problem_texts
from store.database import Session

_MOST_FINDINGS = 3
_MOST_CANDIDATES = 6
_MOST_LOOKED_AT = 200
_LEAST_HITS = 3
_LEAST_SHARE, _LEAST_SHARED = 0.5, 12
"""Prompts are nearly the same if they share this much of the shorter one, and this many shingles."""
_LEAST_SHARE_IF_SHORT, _LEAST_SHARED_IF_SHORT = 0.85, 5
"""Or else this much of the longer one. In a short prompt, a few words make another problem."""
_LEAST_SHARED_IF_WHOLE = 8
"""Or else all of the shorter one, if it has this many."""
_EXCERPT = 500


class _Match(NamedTuple):
    other: Identity
    is_same_prompt: bool
    is_same_tests: bool
    share: float
    """How much of their wording they share, or 0 if they are not nearly the same."""

    @property
    def closeness(self) -> float:
        return self.share + self.is_same_prompt + self.is_same_tests


def duplicates(session: Session, problem_ids: Collection[int]) -> Iterator[tuple[int, list[Finding]]]:
    """Compares these problems with all in the database, and yields each that has findings with them."""
    identities = list(map(identity_of, problem_texts.every(session)))
    wording = _Wording(session, identities)
    matches = _Matches(problem_ids, wording, identities)
    matches.add_equal_texts()
    matches.add(wording.candidates())
    for problem in identities:
        if best := matches.best.get(problem.id):
            yield problem.id, [_finding(problem, match, wording) for match in best]


class _Wording:
    """The prompts of all problems, as far as they are not their datasets' boilerplate."""

    def __init__(self, session: Session, identities: Sequence[Identity]) -> None:
        self._session, self._identities = session, identities
        self._shingles = lru_cache(256)(lambda number: shingles.of(problem_texts.prompt(session, number)))
        self._counted = _distinct(identities)
        prompts, characters = Counter[object](), Counter[object]()
        for problem in identities:
            prompts[problem.collection] += problem.id in self._counted
            characters[problem.collection] += problem.prompt_size * (problem.id in self._counted)
        self._boilerplates = {key: Boilerplate(prompts[key], characters[key]) for key in prompts}
        for problem in identities:
            if problem.id in self._counted:
                self.boilerplate(problem).add(self._shingles(problem.id))

    def boilerplate(self, problem: Identity) -> Boilerplate:
        return self._boilerplates[problem.collection]

    def candidates(self) -> Iterator[tuple[Identity, Identity]]:
        """Yields the pairs of problems whose prompts may be nearly the same."""
        sketches = np.zeros((len(self._identities), SKETCH_SIZE), np.uint32)
        sizes, indexed = [], []
        for problem, sketch in zip(self._identities, sketches, strict=True):
            every, boilerplate = self._shingles(problem.id), self.boilerplate(problem)
            lowest = every[~boilerplate.is_template(every)][:SKETCH_SIZE]
            sketch[: len(lowest)] = lowest
            sizes.append(len(lowest))
            indexed.append(lowest[~boilerplate.is_common(lowest) & (problem.id in self._counted)])
        index = Index(indexed)
        del indexed
        for problem, sketch, size in zip(self._identities, sketches, sizes, strict=True):
            others = (self._identities[number] for number in index.sharing(sketch[:size], _LEAST_HITS))
            yield from _pairs(problem, others)

    def share(self, problem: Identity, other: Identity) -> float:
        """How much of their wording two prompts share, or 0 if they are not nearly the same."""
        first, second = self._shingles(problem.id), self._shingles(other.id)
        both = np.intersect1d(first, second, assume_unique=True)
        own, others = self.boilerplate(problem), self.boilerplate(other)
        is_stock = (
            own.is_template(both) | others.is_template(both) | (own.is_common(both) & others.is_common(both))
        )
        shared = np.count_nonzero(~is_stock)
        shorter, longer = sorted(
            shared
            + np.count_nonzero(~boilerplate.is_common(every))
            - np.count_nonzero(~boilerplate.is_common(both))
            for boilerplate, every in ((own, first), (others, second))
        )
        if (
            shared >= max(_LEAST_SHARED, _LEAST_SHARE * shorter)
            or shared == shorter >= _LEAST_SHARED_IF_WHOLE
        ):
            return float(shared / shorter)
        is_alike = shared >= max(_LEAST_SHARED_IF_SHORT, _LEAST_SHARE_IF_SHORT * longer)
        return float(shared / longer) if is_alike else 0

    def excerpt(self, problem: Identity) -> str:
        """The start of a prompt, after any template."""
        prompt = problem_texts.prompt(self._session, problem.id)
        is_template = self.boilerplate(problem).is_template(shingles.in_order(prompt))
        start = shingles.line_of_word(prompt, int(is_template.argmin())) if len(is_template) else 0
        rest = prompt[start:].strip()
        return indent(
            ("…" if prompt[:start].strip() else "") + rest[:_EXCERPT] + ("…" if rest[_EXCERPT:] else ""),
            "    ",
        )


def _distinct(identities: Iterable[Identity]) -> set[int]:
    """The ids of the problems that are no copy or edition of an earlier one in their collection."""
    seen, firsts = set[tuple[object, ...]](), set[int]()
    for problem in identities:
        key = problem.number if problem.is_gap else problem.key
        marks = {(problem.collection, problem.prompt), (problem.collection, problem.group, key)}
        if problem.prompt and seen.isdisjoint(marks):
            firsts.add(problem.id)
            seen |= marks
    return firsts


def _pairs(problem: Identity, others: Iterable[Identity]) -> Iterator[tuple[Identity, Identity]]:
    apart = (other for other in islice(others, _MOST_LOOKED_AT) if not problem.is_edition_of(other))
    return ((problem, other) for other in islice(apart, _MOST_CANDIDATES))


class _Matches:
    """The closest duplicates of each selected problem."""

    def __init__(self, selected: Collection[int], wording: _Wording, identities: Sequence[Identity]) -> None:
        self.best: dict[int, list[_Match]] = {}
        self._selected, self._wording = set(selected), wording
        self._by_prompt = self._grouped(identities, "prompt", other_text="tests")
        self._by_tests = self._grouped(identities, "tests", other_text="prompt")

    def _grouped(
        self, identities: Sequence[Identity], text: str, other_text: str
    ) -> dict[bytes, list[Identity]]:
        """Groups the problems that have one text in common, unless that is a template of their dataset."""
        counts = Counter(getattr(problem, text) for problem in identities)
        groups: defaultdict[bytes, list[Identity]] = defaultdict(list)
        for problem in identities:
            if (digest := getattr(problem, text)) and counts[digest] > 1:
                groups[digest].append(problem)
        return {digest: group for digest, group in groups.items() if not self._is_template(group, other_text)}

    def _is_template(self, group: Sequence[Identity], other_text: str) -> bool:
        """Whether many problems of one dataset are in a group, though their other text differs."""
        variants = {(problem.collection, getattr(problem, other_text)): problem for problem in group}.values()
        works = {
            (problem.collection, problem.number if problem.is_gap else problem.key) for problem in variants
        }
        counts = Counter(collection for collection, _ in works)
        return any(
            counts[problem.collection] > self._wording.boilerplate(problem).limit for problem in variants
        )

    def add_equal_texts(self) -> None:
        for group in (*self._by_prompt.values(), *self._by_tests.values()):
            # The first of each dataset come first, so that copies at home do not hide one elsewhere.
            firsts = {problem.collection: problem for problem in reversed(group)}
            others = list(dict.fromkeys((*firsts.values(), *group)))
            for problem in group:
                self.add(_pairs(problem, others))

    def add(self, pairs: Iterable[tuple[Identity, Identity]]) -> None:
        for problem, other in pairs:
            if problem.id not in self._selected and other.id not in self._selected:
                continue
            is_same_prompt = problem.prompt == other.prompt and problem.prompt in self._by_prompt
            is_same_tests = problem.tests == other.tests and problem.tests in self._by_tests
            share = (
                1
                if is_same_prompt
                else 0
                if problem.prompt == other.prompt
                else self._wording.share(problem, other)
            )
            if share or (is_same_tests and not problem.is_style_of(other)):
                self._keep(problem, _Match(other, is_same_prompt, is_same_tests, share))
                self._keep(other, _Match(problem, is_same_prompt, is_same_tests, share))

    def _keep(self, problem: Identity, match: _Match) -> None:
        """Keeps one edition each of a few other problems, those of other datasets first."""
        if problem.id not in self._selected:
            return

        def is_at_home(each: _Match) -> bool:
            return each.other.collection == problem.collection

        kept: list[_Match] = []
        every = [*self.best.get(problem.id, ()), match]
        for each in sorted(every, key=lambda each: (not is_at_home(each), -each.closeness)):
            if not any(each.other.is_edition_of(earlier.other) for earlier in kept):
                kept.append(each)
        kept.sort(key=lambda each: (is_at_home(each), -each.closeness))
        self.best[problem.id] = kept[:_MOST_FINDINGS]


def _finding(problem: Identity, match: _Match, wording: _Wording) -> Finding:
    prompt = "the same prompt" if match.is_same_prompt else "nearly the same prompt" if match.share else ""
    same = " and ".join(filter(None, (prompt, "the same tests" if match.is_same_tests else "")))
    if match.is_same_prompt:
        evidence = ["Apart from layout, both say:", wording.excerpt(problem)]
    else:
        evidence = (
            [f"They share {match.share:.0%} of their wording, boilerplate aside."] if match.share else []
        )
        evidence += [
            "This one says:",
            wording.excerpt(problem),
            "The other says:",
            wording.excerpt(match.other),
        ]
    return Finding(
        FindingKind.DUPLICATE, f"{same} as {match.other.name}", "\n".join(evidence), match.other.id
    )
