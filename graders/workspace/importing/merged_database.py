"""Merges the contents of another database into this one, and reports what they add."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from graders.benchmarks import registry
from graders.model.problem import RIVAL_MARK
from graders.model.reply import Reply
from graders.model.text import counted
from graders.workspace.importing.merged_samples import MergedSamples, datasets_changed
from graders.workspace.importing.report import Taken
from store import sources
from store.database import Session
from store.merging import annotations, copying, datasets, findings, history, samples, supplements
from store.merging.copying import SourceRecords
from store.merging.datasets import Datasets, MergedDataset
from store.sources import ImportedFile, SourceKind


def merge(
    session: Session, other_session: Session, path: str, model: str, *, is_preview: bool
) -> tuple[list[Taken], str]:
    """Returns what was taken from the other database, and a line that sums it up."""
    copies, last_source = SourceRecords(session, path), copying.last_id(session, "source")
    merged_datasets = Datasets(session, copies, registry.TABLES.name, _has_rivals).merge(other_session)
    arrived = _sources(session, {number for dataset in merged_datasets for number in dataset.changed})
    new_sources = [source for source in arrived if source.id > last_source]
    notes = datasets_changed(session, arrived, datasets.names_of(session, new_sources))
    added, left = supplements.merge(session, other_session, copies)
    incoming = MergedSamples(session, other_session, copies, model)
    outcome = incoming.merge()
    datasets.take_checks(session)
    findings.merge(session)
    verdicts = history.merge(session, registry.TABLES.name)
    annotated = annotations.merge(session)
    dropped = datasets.drop_unused_old_versions(session, new_sources)
    merged_datasets = [
        dataset for dataset in merged_datasets if not (dataset.changed and dataset.changed <= dropped)
    ]
    counts = samples.counted(session, outcome)
    gains = Counter(
        {
            ("problem", ""): sum(dataset.added for dataset in merged_datasets),
            ("test or answer of yours", "tests or answers of yours"): added,
            ("sample", ""): sum(count.new for count in counts.values()),
            ("attempt", ""): verdicts.attempts,
            ("override", ""): verdicts.overrides,
            ("sample's tags or note", "samples' tags or notes"): annotated,
        }
    )
    gained = ", ".join(counted(number, *nouns) for nouns, number in (+gains).items())
    line = f"Merging {path} {'would add' if is_preview else 'added'} {gained or 'nothing'}."
    taken = [_dataset_taken(path, dataset) for dataset in merged_datasets] + [
        Taken(
            path,
            entrant.benchmark,
            SourceKind.REPLIES,
            entrant.model,
            entrant.variant,
            changes.new + changes.changed + changes.unchanged,
            changes=None if is_preview else changes,
        )
        for entrant, changes in counts.items()
    ]
    notes += [*incoming.notes, *_notes(verdicts, len(outcome.superseded), left)]
    if taken:
        taken[0] = replace(taken[0], notes=[*taken[0].notes, *notes])
    return taken, line


def _sources(session: Session, numbers: Iterable[int]) -> list[ImportedFile]:
    return list(filter(None, (sources.get(session, number) for number in sorted(numbers))))


def _has_rivals(name: str) -> bool:
    benchmark = registry.importable().get(name)
    return benchmark is None or benchmark.needs_problem(Reply(group="", key="", text=""))


def _dataset_taken(path: str, dataset: MergedDataset) -> Taken:
    notes = []
    if dataset.is_apart:
        label = dataset.name.rpartition(RIVAL_MARK)[2]
        notes.append(
            f"its dataset of {dataset.benchmark} differs from the one here, so it is kept apart as {label}."
            " Replies stay with the dataset that they have"
        )
    if dataset.differing:
        notes.append(
            f"{dataset.benchmark} differs in {counted(dataset.differing, 'problem')}, and this database's"
            " version stays. Import the other's file of problems to use that"
        )
    return Taken(path, dataset.benchmark, SourceKind.PROBLEMS, "", dataset.name, dataset.count, notes)


def _notes(verdicts: history.Merged, superseded: int, supplements_left: int) -> list[str]:
    notes = (
        (
            verdicts.disagreements,
            "sample",
            "the two databases' verdicts differ on {}. The later counts, and both are kept",
        ),
        (
            verdicts.inapplicable,
            "sample",
            "graded there against other tests, and so pending here: {}. Run `grade`",
        ),
        (superseded, "sample", "it has a newer state of a file, which supersedes {} here"),
        (
            supplements_left,
            "problem",
            "it has other tests or answers of yours for {}. Import their file to use those",
        ),
    )
    return [note.format(counted(number, noun)) for number, noun, note in notes if number]
