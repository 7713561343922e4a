"""Reports what an import took and what it left out."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from graders.benchmarks.reader_types import Remark
from graders.files.errors import UnclearBenchmarkError, UnclearColumnsError
from graders.model.text import counted
from store.sources import Changes, SourceKind


class CopyOf(str):
    """The note on a file that only repeats a dataset. It knows the import that brought the original."""

    source_id: int

    @classmethod
    def dataset(cls, name: str, source_id: int) -> "CopyOf":
        note = cls(f"it is the dataset {name} again, and adds nothing")
        note.source_id = source_id
        return note


@dataclass(frozen=True)
class Taken:
    """The record of what was read from one file, for one model or dataset."""

    path: str
    benchmark: str
    kind: SourceKind
    model: str
    variant: str
    count: int
    notes: Sequence[str] = ()
    source_id: int = 0
    changes: Changes | None = None
    """The changes to the database, or None in a preview."""
    unpaired: int = 0
    twins: tuple[str, ...] = ()
    """The model's other variants that have a file with the very same content."""
    joint_model: str = ""
    datasets: tuple[str, ...] = ()
    """The tables without replies that its replies answer."""


@dataclass
class ImportReport:
    taken: list[Taken] = field(default_factory=list)
    left: dict[str, str] = field(default_factory=dict)
    """The files that no reader recognised, each with the reason."""
    errors: dict[str, str] = field(default_factory=dict)
    unclear: UnclearColumnsError | UnclearBenchmarkError | None = None
    """The last error that the user can resolve by naming a benchmark or a column."""
    merged: list[str] = field(default_factory=list)
    """A sentence for each database that was merged."""

    def summary(self) -> list[str]:
        """Returns a line for each dataset and each model."""
        batches: defaultdict[tuple[str, ...], list[Taken]] = defaultdict(list)
        for file in self.taken:
            batches[file.benchmark, file.kind, file.variant, file.model].append(file)
        return [_describe(files) for _, files in sorted(batches.items())] + self.merged

    def source_ids(self) -> list[int]:
        """Returns the imports that hold what was taken. For a copy of a dataset, it is the original's."""
        originals = {note.source_id for file in self.taken for note in file.notes if isinstance(note, CopyOf)}
        return sorted(({file.source_id for file in self.taken} | originals) - {0})

    def joinable(self, at_least: int = 2) -> dict[str, list[str]]:
        """Returns the models whose names differ only in the language, by the name that they could share."""
        models: defaultdict[str, set[str]] = defaultdict(set)
        for file in self.taken:
            models[file.joint_model].add(file.model)
        return {
            joint: sorted(members)
            for joint, members in models.items()
            if joint and members - {joint} and len(members) >= at_least
        }

    def warnings(self) -> list[str]:
        return self._notes(lambda note: not isinstance(note, Remark))

    def remarks(self) -> list[str]:
        return self._notes(lambda note: isinstance(note, Remark))

    def _notes(self, is_wanted: Callable[[str], bool]) -> list[str]:
        """Returns a line for each note. One that many files share is said once."""
        paths: defaultdict[str, list[str]] = defaultdict(list)
        for file in self.taken:
            for note in filter(is_wanted, file.notes):
                paths[note].append(file.path)
        return [
            f"{place}: {note}"
            for note, noted in paths.items()
            for place in (noted if len(noted) <= 3 else [f"{noted[0]} and {len(noted) - 1:,} more files"])
        ]

    def complaints(self) -> list[str]:
        return [f"{path}: {reason}" for path, reason in self.errors.items()]

    def leftovers(self, most: int = 10) -> list[str]:
        lines = [f"Left {path}: {reason}" for path, reason in self.left.items()]
        if len(lines) > most:
            folder = os.path.commonpath(list(self.left)[most:])
            lines[most:] = [f"Left {counted(len(lines) - most, 'more file')} under {folder}"]
        return lines


def _describe(files: list[Taken]) -> str:
    first = files[0]
    nouns = ("reply", "replies") if first.kind is SourceKind.REPLIES else ("problem", "problems")
    owner = " ".join(filter(None, (first.benchmark, first.variant, first.model)))
    line = f"{owner}: {counted(sum(file.count for file in files), *nouns)} in {counted(len(files), 'file')}"
    changes = [vars(file.changes) for file in files if file.changes]
    totals = {name: sum(change[name] for change in changes) for name in vars(Changes())}
    if changes and not (totals["new"] or totals["changed"] or totals["removed"]):
        line += ", already imported and unchanged"
    elif changes:
        line += f" ({', '.join(f'{number:,} {name}' for name, number in totals.items() if number)})"
    if datasets := sorted({name for file in files for name in file.datasets}):
        line += f"; they answer {', '.join(datasets)}"
    if unpaired := sum(file.unpaired for file in files):
        every = unpaired == sum(file.count for file in files)
        line += (
            "; unpaired until their dataset is imported"
            if every
            else f"; {unpaired:,} unpaired, matching no problem"
        )
    for twin in sorted({twin for file in files for twin in file.twins}):
        line += (
            f"; {counted(sum(twin in file.twins for file in files), 'file')} identical to {twin or 'another'}"
        )
    return line
