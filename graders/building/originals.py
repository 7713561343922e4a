"""Steps 1 and 2: the user's functions, which are samples that pass if they are fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sqlmodel import Session

from graders import benchmarks
from graders.benchmarks import function
from graders.benchmarks.function.inference import Typed, infer
from graders.benchmarks.function.observation import Observation
from graders.building.settings import Build
from graders.errors import UserError
from graders.importing.pairing import pairer
from graders.text import counted
from store import imports, queries, sources
from store.filters import Filter, where
from store.queries import Case
from store.records import ReplyRecord
from store.status import UNDECIDED, Status
from store.tables import SourceKind

_MODEL = "(original)"


@dataclass(frozen=True)
class Original:
    case: Case

    @property
    def key(self) -> str:
        return self.case.sample.key

    @property
    def id(self) -> int | str:
        """As the dataset has it."""
        is_number = self.key.isascii() and self.key.isdecimal() and len(self.key) < 16
        return int(self.key) if is_number and str(int(self.key)) == self.key else self.key

    @cached_property
    def observation(self) -> Observation | None:
        """None if it is dropped."""
        attempt = self.case.attempt
        is_fit = attempt and attempt.status == Status.PASSED
        return Observation(**attempt.details["observation"]) if attempt and is_fit else None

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
    return where("benchmark", function.NAME) & where("group", group)


def save(session: Session, build: Build, benchmark: str, records: Sequence[ReplyRecord]) -> None:
    """What has not changed keeps its verdict."""
    model = sources.given_name(session, build.out, _MODEL)
    source = imports.save_source(
        session, path=build.out, benchmark=benchmark, kind=SourceKind.REPLIES, model=model, digest=""
    )
    pair = pairer(session, benchmarks.BY_NAME[benchmark])
    imports.save_replies(session, source, records, lambda record: pair("", record))


def are_saved(session: Session, group: str, records: Sequence[ReplyRecord]) -> bool:
    stored = {(sample.key, sample.digest) for sample in queries.outlines(session, selection(group))}
    return stored == {(record.key, record.digest) for record in records}


def load(session: Session, group: str) -> list[Original]:
    """In the file's order. Without every verdict, a later step would take a function for dropped."""
    cases = list(queries.cases(session, selection(group)))
    if not cases:
        raise UserError("Its functions have been deleted. Give the command again.")
    if undecided := [case for case in cases if case.sample.status in UNDECIDED]:
        why = undecided[0].message or "Run step 1 first."
        raise UserError(f"{counted(len(undecided), 'function')} had no verdict. {why}")
    return [Original(case) for case in cases]
