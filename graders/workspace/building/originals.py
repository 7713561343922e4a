"""Steps 1 and 2: the user's functions. Each is stored as a sample, which passes if it is fit for use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from graders.benchmarks import registry
from graders.benchmarks.cruxeval_x.function import Function
from graders.benchmarks.cruxeval_x.function.inference import Typed, infer
from graders.benchmarks.cruxeval_x.function.observation import Observation
from graders.model.errors import UserError
from graders.model.reply import Reply
from graders.model.sample import Case
from graders.model.status import UNDECIDED, Status
from graders.model.text import counted
from graders.workspace.building.settings import Build
from graders.workspace.pairing import pairer
from store import cases, queries, replies, sources
from store.database import Session
from store.filters import Filter, where
from store.sources import SourceKind

_MODEL = "(original)"


@dataclass(frozen=True)
class Original:
    """One of the user's Python functions, with what running it showed."""

    case: Case

    @property
    def key(self) -> str:
        return self.case.sample.key

    @property
    def id(self) -> int | str:
        """The id as the dataset will have it, which is an integer if the key is a plain number."""
        is_number = self.key.isascii() and self.key.isdecimal() and len(self.key) < 16
        return int(self.key) if is_number and str(int(self.key)) == self.key else self.key

    @cached_property
    def observation(self) -> Observation | None:
        """What running the function showed, or None if the function has been dropped."""
        attempt = self.case.attempt
        is_fit = attempt and attempt.status == Status.PASSED
        return Observation.of(attempt.details) if attempt and is_fit else None

    @cached_property
    def typed(self) -> Typed | None:
        return infer(self.observation) if self.observation and not self.observation.obstacle else None

    def run_row(self) -> dict[str, Any]:
        if self.observation:
            return {"id": self.id, "result": self.observation.result}
        return {"id": self.id, "dropped": self.case.sample.cause, "message": self.case.message}

    def type_row(self) -> dict[str, Any]:
        assert self.observation
        if self.typed is None:
            return {"id": self.id, "python_only": self.observation.obstacle}
        parameters = {name: str(type_) for name, type_ in self.typed.parameters}
        return {"id": self.id, "parameters": parameters, "result": str(self.typed.result)}


def selection(group: str) -> Filter:
    return where("benchmark", Function.name) & where("group", group)


def save(session: Session, build: Build, benchmark: str, records: Sequence[Reply]) -> None:
    """Stores the user's functions as samples of a benchmark. An unchanged one keeps its verdict."""
    model = sources.given_name(session, build.out, _MODEL)
    source = sources.save(session, path=build.out, benchmark=benchmark, kind=SourceKind.REPLIES, model=model)
    replies.save(session, source, records, pairer(session, registry.get(benchmark)))


def are_saved(session: Session, group: str, records: Sequence[Reply]) -> bool:
    stored = {(sample.key, sample.digest) for sample in queries.oldest_first(session, selection(group))}
    return stored == {(record.key, replies.digest(record)) for record in records}


def load(session: Session, group: str) -> list[Original]:
    """Returns a build's functions in the order of their file.

    Raises UserError if any has no verdict yet, since a later step would take it for a dropped one.
    """
    stored = list(cases.selected(session, selection(group)))
    if not stored:
        raise UserError("Its functions have been deleted. Give the command again.")
    if undecided := [case for case in stored if case.sample.status in UNDECIDED]:
        why = undecided[0].message or "Run step 1 first."
        raise UserError(f"{counted(len(undecided), 'function')} had no verdict. {why}")
    return [Original(case) for case in stored]
