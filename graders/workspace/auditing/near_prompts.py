"""Finds the prompts that are nearly the same, once each dataset's boilerplate is set aside."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from textwrap import indent

import numpy as np

from graders.workspace.auditing import shingles
from graders.workspace.auditing.editions import Identity
from graders.workspace.auditing.shingles import SKETCH_SIZE, Boilerplate, Index, Shingles
from store import problem_texts
from store.database import Session

_LEAST_HITS = 3
_LEAST_SHARE, _LEAST_SHARED = 0.5, 12
"""Prompts are nearly the same if they share this much of the shorter one, and this many shingles."""
_LEAST_SHARE_IF_SHORT, _LEAST_SHARED_IF_SHORT = 0.85, 5
"""Short prompts must share this much of the longer one, since a few words make another problem."""
_LEAST_SHARED_IF_WHOLE = 8
"""A prompt that lies wholly within another is nearly the same if it has this many shingles."""
_EXCERPT = 500


class Prompts:
    """Compares the prompts of all problems, ignoring their datasets' boilerplate."""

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

    def candidates(self) -> Iterator[tuple[Identity, Iterable[Identity]]]:
        """Yields each problem with those whose prompts may be nearly the same, the closest first."""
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
            similar = (self._identities[number] for number in index.sharing(sketch[:size], _LEAST_HITS))
            yield problem, similar

    def share(self, problem: Identity, other: Identity) -> float:
        """Returns how much of their wording two prompts share, or 0 if they are not nearly the same."""
        first, second = self._shingles(problem.id), self._shingles(other.id)
        both = np.intersect1d(first, second, assume_unique=True)
        boilerplate, other_boilerplate = self.boilerplate(problem), self.boilerplate(other)
        is_stock = (
            boilerplate.is_template(both)
            | other_boilerplate.is_template(both)
            | (boilerplate.is_common(both) & other_boilerplate.is_common(both))
        )
        shared = np.count_nonzero(~is_stock)
        shorter, longer = sorted(
            (
                shared + _unshared(first, both, boilerplate),
                shared + _unshared(second, both, other_boilerplate),
            )
        )
        is_contained = shared == shorter and shared >= _LEAST_SHARED_IF_WHOLE
        if is_contained or shared >= max(_LEAST_SHARED, _LEAST_SHARE * shorter):
            return float(shared / shorter)
        is_alike = shared >= max(_LEAST_SHARED_IF_SHORT, _LEAST_SHARE_IF_SHORT * longer)
        return float(shared / longer) if is_alike else 0

    def excerpt(self, problem: Identity) -> str:
        """Returns the start of a prompt, after any template."""
        prompt = problem_texts.prompt(self._session, problem.id)
        is_template = self.boilerplate(problem).is_template(shingles.in_order(prompt))
        start = shingles.line_of_word(prompt, int(is_template.argmin())) if len(is_template) else 0
        rest = prompt[start:].strip()
        before, after = "…" if prompt[:start].strip() else "", "…" if len(rest) > _EXCERPT else ""
        return indent(before + rest[:_EXCERPT] + after, "    ")


def _unshared(every: Shingles, shared: Shingles, boilerplate: Boilerplate) -> int:
    """Counts the shingles of a prompt that are neither shared nor stock phrases."""
    return int(
        np.count_nonzero(~boilerplate.is_common(every)) - np.count_nonzero(~boilerplate.is_common(shared))
    )


def _distinct(identities: Iterable[Identity]) -> set[int]:
    """Returns the ids of the problems that repeat no earlier one in their collection, even as an edition."""
    seen, firsts = set[tuple[object, ...]](), set[int]()
    for problem in identities:
        marks = {(problem.collection, problem.prompt), (problem.collection, problem.group, problem.origin)}
        if problem.prompt and seen.isdisjoint(marks):
            firsts.add(problem.id)
            seen |= marks
    return firsts
