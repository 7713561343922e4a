"""Lists what has been imported, and changes it by renaming a model or deleting an import."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from graders.benchmarks import registry
from graders.model.errors import UserError
from graders.model.problem import RIVAL_MARK, TABLES
from graders.model.text import counted, storable
from graders.workspace import table_problems
from graders.workspace.pairing import pair_again
from store import problems, replies, sources, supplements
from store.database import Database, Session, StoreError
from store.sources import ImportedFile, SourceKind
from store.sweeping import sweep


@dataclass
class Import:
    """The files in one folder that share a benchmark, model, variant and dataset.

    It is known by the number of its first file.
    """

    files: list[ImportedFile] = field(default_factory=list)
    count: int = 0

    @property
    def first(self) -> ImportedFile:
        return self.files[0]

    @property
    def path(self) -> str:
        return self.first.path if len(self.files) == 1 else str(PurePosixPath(self.first.path).parent)

    @property
    def content(self) -> str:
        return f"{self.count:,} {self.first.kind} in {counted(len(self.files), 'file')}"

    @property
    def question(self) -> str:
        loss = " Their verdicts, tags and notes go too." if self.first.kind == SourceKind.REPLIES else ""
        return f"Delete {self.content} from {self.path}?{loss} The files themselves stay."


def listed(session: Session) -> list[Import]:
    imports: dict[tuple[object, ...], Import] = {}
    for source, count in sources.listed(session):
        owner = (source.benchmark, source.kind, source.variant, source.model)
        batch = imports.setdefault(
            (*owner, PurePosixPath(source.path).parent, _dataset(session, source)), Import()
        )
        batch.files.append(source)
        batch.count += count
    return [batch for _, batch in sorted(imports.items(), key=lambda pair: pair[0])]


def _dataset(session: Session, source: ImportedFile) -> str:
    """Returns what sets a file of problems apart from its neighbours, so that it can be deleted alone."""
    names = problems.datasets_of(session, source) if source.kind == SourceKind.PROBLEMS else ()
    return min((name for name in names if source.benchmark == TABLES or RIVAL_MARK in name), default="")


def find(database: Database, numbers: Sequence[int]) -> list[Import]:
    with database.read() as session:
        known = {batch.first.id: batch for batch in listed(session)}
    if unknown := [number for number in numbers if number not in known]:
        raise UserError(f"There is no import {unknown[0]}. `codeeval-tui imports` lists them.")
    return [known[number] for number in dict.fromkeys(numbers)]


def delete(database: Database, batch: Import) -> str:
    """Deletes an import and gives its space back. The files themselves are never touched."""
    with database.write() as session:
        for source in filter(None, [sources.get(session, file.id) for file in batch.files]):
            if source.benchmark == TABLES:
                table_problems.delete(session, source)
                continue
            if source.kind == SourceKind.SUPPLEMENTS:
                supplements.save(session, source, [])
            elif source.kind == SourceKind.PROBLEMS:
                groups = problems.groups_of(session, source)
                problems.save(session, source, [])
                pair_again(session, registry.get(source.benchmark), groups, set())
            sources.remove(session, source)
        replies.mark_extra(session, benchmark=batch.first.benchmark, model=batch.first.model)
        sweep(session)
    try:
        database.shrink()
    except StoreError as error:
        return (
            f"Deleted {batch.content}. Their space will be used again, but the file stays as large: {error}"
        )
    return f"Deleted {batch.content}."


def join_question(joinable: Mapping[str, Sequence[str]]) -> str:
    offers = (
        f"{len(models)} models, such as {models[0]}, into {joint}" for joint, models in joinable.items()
    )
    return f"Some names differ only in the language. Join {'; and '.join(offers)}?"


def join_models(database: Database, joinable: Mapping[str, Sequence[str]]) -> str:
    """Gives each set of models its joint name."""
    with database.write() as session:
        for joint, models in joinable.items():
            for model in set(models) - {joint}:
                sources.rename_model(session, model, joint)
    return f"Joined them into {', '.join(joinable)}."


def rename_model(database: Database, old: str, new: str) -> str:
    if not (new := storable(new).strip()):
        raise UserError("A model needs a name.")
    with database.write() as session:
        if storable(old) not in (known := sources.models(session)):
            raise UserError(f"There is no model '{old}'. The models are: {', '.join(known) or 'none'}")
        sources.rename_model(session, storable(old), new)
    return f"Renamed {old} to {new}."
