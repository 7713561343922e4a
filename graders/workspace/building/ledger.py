"""The state of each of a build's problems, and how many of them each language has translated."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from graders.benchmarks.cruxeval_x import dialects
from graders.benchmarks.cruxeval_x.translation.details import Origin, Way
from graders.model.cause import CONTENT_FILTER
from graders.model.problem import ProblemOutline
from graders.model.sample import Sample
from graders.model.status import UNDECIDED, Status
from graders.workspace.building import framing
from store import cases, problems, queries
from store.database import Session


class StagedTranslation(NamedTuple):
    """One translation, with the stage of the build that asked for it."""

    sample: Sample
    origin: Origin


@dataclass(frozen=True)
class ProblemState:
    """One problem of a build, with the translations that have been tried for it."""

    problem: ProblemOutline
    tries: Sequence[StagedTranslation]
    """The translations of the problem, oldest first."""

    @property
    def accepted(self) -> StagedTranslation | None:
        return next(
            (translation for translation in self.tries if translation.sample.status == Status.PASSED), None
        )

    @property
    def is_undecided(self) -> bool:
        """Whether a verdict is still to come.

        A reply that the server's content filter withheld will never get one.
        """
        return not self.accepted and any(
            sample.status in UNDECIDED and sample.cause_id != CONTENT_FILTER.id for sample, _ in self.tries
        )


def read(session: Session, group: str) -> list[ProblemState]:
    selection, tries = framing.selection(group), defaultdict(list)
    details = cases.details_of_replies(session, selection)
    for sample in queries.oldest_first(session, selection):
        tries[sample.problem_id].append(StagedTranslation(sample, Origin.of(details[sample.id])))
    return [ProblemState(problem, tries[problem.id]) for problem in problems.outlines(session, selection)]


HEADINGS = ("language", "checks", *Way, "accepted", "undecided")


def yields(states: Sequence[ProblemState]) -> list[dict[str, str | int]]:
    """Returns the table of accepted translations: a row for each language, with HEADINGS as its keys.

    Python's functions are the originals, so they are not counted as translations of any kind.
    """
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for state in states:
        row = counts[language := state.problem.language]
        row.update(checks=1, accepted=bool(state.accepted), undecided=state.is_undecided)
        if state.accepted and language != framing.PYTHON:
            row[state.accepted.origin.way] += 1
    return [
        {"language": language, **{str(name): int(counts[language][name]) for name in HEADINGS[1:]}}
        for language in dialects.BY_LANGUAGE
        if language in counts
    ]


def common_keys(states: Sequence[ProblemState], languages: int) -> set[str]:
    counts = Counter(state.problem.key for state in states if state.accepted)
    return {key for key, count in counts.items() if count == languages}
