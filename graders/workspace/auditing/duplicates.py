"""Finds the problems that have the same prompt as another, nearly the same prompt, or the same tests.

No step compares all pairs. Equal texts are grouped by their digests, and similar prompts meet in an index of
a few shingles of each.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from graders.model.finding import Finding, FindingKind
from graders.workspace.auditing.editions import Identity, identity_of
from graders.workspace.auditing.near_prompts import Prompts
from store import problem_texts
from store.database import Session

_MOST_FINDINGS = 3
_MOST_CANDIDATES = 6
_MOST_LOOKED_AT = 200


class _Match(NamedTuple):
    other: Identity
    is_same_prompt: bool
    is_same_tests: bool
    share: float
    """The share of their wording that is the same, or 0 if they are not nearly the same."""

    @property
    def closeness(self) -> float:
        return self.share + self.is_same_prompt + self.is_same_tests


def duplicates(session: Session, problem_ids: Collection[int]) -> Iterator[tuple[int, list[Finding]]]:
    """Compares these problems with all in the database, and yields the id and findings of each duplicate."""
    identities = list(map(identity_of, problem_texts.every(session)))
    prompts = Prompts(session, identities)
    matches = _Matches(problem_ids, prompts, identities)
    matches.add_equal_texts()
    for problem, candidates in prompts.candidates():
        matches.add(problem, candidates)
    for problem in identities:
        if best := matches.best.get(problem.id):
            yield problem.id, [_finding(problem, match, prompts) for match in best]


class _Matches:
    """The closest duplicates of each selected problem."""

    def __init__(self, selected: Collection[int], prompts: Prompts, identities: Sequence[Identity]) -> None:
        self.best: dict[int, list[_Match]] = {}
        self._selected, self._prompts = set(selected), prompts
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
        """Returns whether a group's shared text is a template.

        It is if many problems of one dataset have it, and differ in their other text.
        """
        variants = {(problem.collection, getattr(problem, other_text)): problem for problem in group}.values()
        origins = {(problem.collection, problem.origin) for problem in variants}
        counts = Counter(collection for collection, _ in origins)
        return any(
            counts[problem.collection] > self._prompts.boilerplate(problem).limit for problem in variants
        )

    def add_equal_texts(self) -> None:
        for group in (*self._by_prompt.values(), *self._by_tests.values()):
            # Each dataset's first problem goes first, so that copies within a dataset do not hide one in
            # another.
            firsts = {problem.collection: problem for problem in reversed(group)}
            candidates = list(dict.fromkeys((*firsts.values(), *group)))
            for problem in group:
                self.add(problem, candidates)

    def add(self, problem: Identity, candidates: Iterable[Identity]) -> None:
        """Compares a problem with the first few candidates that are not editions of it."""
        distinct = (
            candidate
            for candidate in islice(candidates, _MOST_LOOKED_AT)
            if not problem.is_edition_of(candidate)
        )
        for candidate in islice(distinct, _MOST_CANDIDATES):
            if self._selected.isdisjoint((problem.id, candidate.id)):
                continue
            is_same_prompt = problem.prompt == candidate.prompt and problem.prompt in self._by_prompt
            is_same_tests = problem.tests == candidate.tests and problem.tests in self._by_tests
            if problem.prompt == candidate.prompt:
                share = float(is_same_prompt)
            else:
                share = self._prompts.share(problem, candidate)
            if share or (is_same_tests and not problem.is_style_of(candidate)):
                self._keep(problem, _Match(candidate, is_same_prompt, is_same_tests, share))
                self._keep(candidate, _Match(problem, is_same_prompt, is_same_tests, share))

    def _keep(self, problem: Identity, match: _Match) -> None:
        """Keeps a problem's few best matches, with one edition of each.

        Those in other datasets are preferred.
        """
        if problem.id not in self._selected:
            return

        def is_in_same_dataset(candidate: _Match) -> bool:
            return candidate.other.collection == problem.collection

        kept: list[_Match] = []
        every = [*self.best.get(problem.id, ()), match]
        for candidate in sorted(
            every, key=lambda candidate: (not is_in_same_dataset(candidate), -candidate.closeness)
        ):
            if not any(candidate.other.is_edition_of(earlier.other) for earlier in kept):
                kept.append(candidate)
        kept.sort(key=lambda candidate: (is_in_same_dataset(candidate), -candidate.closeness))
        self.best[problem.id] = kept[:_MOST_FINDINGS]


def _finding(problem: Identity, match: _Match, prompts: Prompts) -> Finding:
    same, excerpt = [], prompts.excerpt(problem)
    if match.is_same_prompt:
        same.append("the same prompt")
        evidence = f"Apart from layout, both say:\n{excerpt}"
    else:
        evidence = f"This one says:\n{excerpt}\nThe other says:\n{prompts.excerpt(match.other)}"
        if match.share:
            same.append("nearly the same prompt")
            evidence = f"They share {match.share:.0%} of their wording, boilerplate aside.\n{evidence}"
    if match.is_same_tests:
        same.append("the same tests")
    summary = f"{' and '.join(same)} as {match.other.name}"
    return Finding(FindingKind.DUPLICATE, summary, evidence, match.other.id)
