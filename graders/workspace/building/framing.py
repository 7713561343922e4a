"""Step 3 of a build: making each function's frame in each language, and storing it as a problem.

A frame is the code around a translation: its signature, and the checks that it must pass.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from graders.benchmarks.cruxeval_x import dialects
from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.function.observation import Given
from graders.benchmarks.cruxeval_x.notation import InexpressibleError
from graders.benchmarks.cruxeval_x.translation import Translation, frames
from graders.benchmarks.cruxeval_x.translation.details import Origin
from graders.benchmarks.cruxeval_x.translation.frames import Frame
from graders.model.errors import UserError
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.workspace.building import originals
from graders.workspace.building.originals import Original
from graders.workspace.building.settings import Build
from graders.workspace.pairing import pair_again
from store import cases, problems, replies, sources
from store.database import Session
from store.filters import Filter, where
from store.sources import SourceKind

PYTHON = "python"


@dataclass(frozen=True)
class Framing:
    """One function's frame in one language, or the reason why it cannot have one."""

    original: Original
    dialect: Dialect
    frame: Frame | None
    obstacle: str = ""

    def row(self) -> dict[str, Any]:
        place = {"id": self.original.id, "language": self.dialect.short_name}
        if self.frame is None:
            return place | {"dropped": self.obstacle}
        written = {"signature": self.frame.signature, "check": self.frame.tail(self.dialect)}
        return place | written | self.frame.questions(self.dialect)


def selection(group: str) -> Filter:
    return where("benchmark", Translation.name) & where("group", group)


def framed_languages(session: Session, group: str) -> set[str]:
    return {row.language for row in problems.outlines(session, selection(group))}


def frame_all(functions: Iterable[Original], languages: set[str]) -> list[Framing]:
    chosen = [dialect for dialect in dialects.ALL if dialect.language in languages]
    return [
        _framing(function, dialect) for function in functions if function.observation for dialect in chosen
    ]


def _framing(original: Original, dialect: Dialect) -> Framing:
    seen = original.observation
    assert seen
    try:
        if original.typed:
            return Framing(original, dialect, frames.frame(original.typed, dialect))
        if dialect.language != PYTHON:
            raise InexpressibleError(seen.obstacle)
        given = Given.of(original.case.reply.details).input
        return Framing(original, dialect, frames.as_given(given, seen.result, dialect))
    except InexpressibleError as error:
        return Framing(original, dialect, None, str(error))


def _records(framings: Iterable[Framing], group: str) -> Iterator[Problem]:
    for framing in framings:
        if framing.frame:
            yield Problem(
                group=group,
                language=framing.dialect.language,
                key=framing.original.key,
                prompt=framing.original.case.reply.text,
                details=framing.frame.stored(),
            )


def save(session: Session, build: Build, framings: Sequence[Framing]) -> None:
    """Stores the frames as problems, and the Python functions as their replies in Python.

    An existing translation is graded again if only its checks have changed. If its function or signature has
    changed, it is superseded, and so is asked for again.
    """
    records = list(_records(framings, build.group))
    source = sources.save(session, path=build.out, benchmark=Translation.name, kind=SourceKind.PROBLEMS)
    groups = problems.groups_of(session, source) | {(record.group, record.language) for record in records}
    changes, changed = problems.save(session, source, records)
    if changes.is_any:
        pair_again(session, Translation(), groups, changed)
        outdated = [
            case.sample.id
            for case in cases.selected(session, selection(build.group) & where("lang", PYTHON).negated())
            if case.problem
            and (case.reply.prompt, Origin.of(case.reply.details).signature)
            != (case.problem.prompt, Frame.of(case.problem.details).signature)
        ]
        replies.supersede(session, outdated)
    python_replies = [
        Reply(
            group=problem.group, fixed_language=PYTHON, key=problem.key, position=number, text=problem.prompt
        )
        for number, problem in enumerate(record for record in records if record.language == PYTHON)
    ]
    originals.save(session, build, Translation.name, python_replies)


def require_saved(session: Session, group: str, framings: Sequence[Framing]) -> None:
    stored = {
        (problem.language, problem.key): (problem.prompt, problem.details)
        for language in framed_languages(session, group)
        for problem in problems.of_group(session, Translation.name, group, language)
    }
    if stored != {(r.language, r.key): (r.prompt, r.details) for r in _records(framings, group)}:
        raise UserError("These functions and languages have no checks yet. Run step 3 first.")
