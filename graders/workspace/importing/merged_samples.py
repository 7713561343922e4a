"""Finds the model, variant, group and problem that another database's samples get in this one."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath

from graders.benchmarks import registry
from graders.benchmarks.registry import TABLES
from graders.files import checkpoints
from graders.files.locations import stem_of
from graders.workspace import table_problems
from graders.workspace.importing import merged_names, rivals
from graders.workspace.pairing import Place, pair_again
from store import problems, replies, sources
from store import table_problems as stored_tables
from store.database import Session
from store.merging import brought_problems, datasets, files, imported_rows, liveness, matching, samples
from store.merging.copying import SourceRecords
from store.merging.files import File
from store.merging.matching import Match
from store.merging.samples import MergeTarget, StoredChanges
from store.sources import ImportedFile, SourceKind


class MergedSamples:
    """Brings in the other database's samples. `model` is the name that the user has given them, if any."""

    def __init__(self, session: Session, other_session: Session, copies: SourceRecords, model: str) -> None:
        self._session, self._other, self._copies, self._model = session, other_session, copies, model
        self._problems = datasets.groups(session)
        self._owners: set[tuple[str, str]] = set()
        """The benchmarks and models that this database had before the merge."""
        self.notes: list[str] = []

    def merge(self) -> StoredChanges:
        timestamps = {benchmark.name: benchmark.timestamp_pattern for benchmark in registry.every()}
        their_files = files.of_replies(self._other, timestamps)
        our_files = [
            file
            for file in files.of_replies(self._session, timestamps)
            if self._model in ("", file.source.model)
        ]
        matches = matching.match(their_files, our_files)
        decisions = liveness.decide(matches, our_files)
        names = {} if self._model else merged_names.names_here(self._session, self._other, matches, our_files)
        self._owners = {(file.source.benchmark, file.source.model) for file in our_files}
        destinations = {}
        for decision in decisions:
            match, source = decision.match, decision.match.file.source
            if match.twin and decision.prevails:
                self._copies.bring_up_to_date(match.twin.source, source)
            if match.lacking or decision.handed_over:
                destinations[source.id] = self._destination(match, self._model or names[source.model])
        needed = {
            row.problem_id
            for decision in decisions
            for row in decision.match.lacking
            if row.problem_id and row.id in decision.live
        }
        brought_problems.add(self._session, needed, destinations)
        outcome = samples.store(self._session, decisions, destinations)
        outcome.changed_sources |= {
            decision.match.twin.source.id
            for decision in decisions
            if decision.match.twin and decision.dropped
        }
        imported_rows.merge(self._session)
        self._pair(outcome)
        self.notes = list(dict.fromkeys(self.notes))
        return outcome

    def _destination(self, match: Match, model: str) -> MergeTarget:
        their_source, groups = match.file.source, self._groups(match)
        if match.twin:
            return MergeTarget(match.twin.source, groups)
        source = self._copies.add(their_source, model=model, variant=self._variant(match.file, groups))
        if model != their_source.model and not self._model and not source.renamed_from:
            self.notes.append(
                f"its model {their_source.model} is named {model} here, which keeps two folders apart"
            )
        if (source.benchmark, model) in self._owners:
            groups = self._shared_group(match.file, source) | groups
            self._note_pooling(match.file, source, groups)
        return MergeTarget(source, groups)

    def _groups(self, match: Match) -> dict[str, str]:
        """Names a file's groups after those of its samples here, or else after those of its problems."""
        groups = {}
        for row in match.file.rows:
            there, here, _ = self._problems.get(row.problem_id or 0, ("", "", ""))
            if there == row.group != here:
                groups[there] = here
        for row in reversed(match.file.rows):
            if known := match.known.get(row.id):
                groups[row.group] = known[1].group
        return groups

    def _variant(self, file: File, groups: Mapping[str, str]) -> str:
        """Gives replies a variant of their own if those here answer another dataset with the same ids."""
        source, benchmark = file.source, registry.importable().get(file.source.benchmark)
        answered = {
            (groups.get(row.group, row.group), row.language): self._problems[row.problem_id][2]
            for row in file.live
            if row.problem_id in self._problems
        }
        if benchmark is None or benchmark is TABLES or not answered:
            return source.variant
        keys = _keys(file, groups)
        places = {place: keys[place] for place in answered}
        choice = rivals.choose(self._session, benchmark, "", source.variant, places, answered, "")
        self.notes += choice.notes
        return choice.variant

    def _shared_group(self, file: File, source: ImportedFile) -> dict[str, str]:
        """Moves a table into the group in which its model has answered its problems.

        It applies only to a table whose group is just its file's name.
        """
        stem = stem_of(PurePosixPath(source.first_path))
        is_by_name = source.benchmark == TABLES.name and {row.group for row in file.rows} == {stem}
        if not is_by_name or checkpoints.is_checkpoint(stem):
            return {}
        records = (reply for batch in replies.live(self._other, file.source) for _, reply in batch)
        group = table_problems.group_answering(self._session, source.model, source.variant, records)
        return {stem: group} if group else {}

    def _note_pooling(self, file: File, source: ImportedFile, groups: Mapping[str, str]) -> None:
        keys = _keys(file, groups) if file.is_on_disk else {}
        if any(
            replies.sources_with(self._session, source, cell, cell_keys) for cell, cell_keys in keys.items()
        ):
            self.notes.append(
                f"{source.model} has other files here that answer the same problems, and all are its samples."
                " If they are two models, `delete` the new import, `rename` yours, and merge again"
            )

    def _pair(self, outcome: StoredChanges) -> None:
        """Pairs the samples that have come or come back, and marks anew which are further samples."""
        changed = list(filter(None, (sources.get(self._session, n) for n in sorted(outcome.changed_sources))))
        tables = [source.id for source in changed if source.benchmark == TABLES.name]
        self.notes += table_problems.pair_again(self._session, tables)
        unpaired = samples.unpaired_benchmarks(self._session)
        if outcome.revived:
            unpaired |= {source.benchmark for source in changed}
        problem_files = sources.matching(self._session, kind=SourceKind.PROBLEMS)
        datasets_changed(
            self._session,
            [problem for problem in problem_files if problem.benchmark in unpaired - {TABLES.name}],
        )
        for dataset in problem_files if unpaired else ():
            if dataset.benchmark == TABLES.name and stored_tables.sources_astray(self._session, dataset):
                self.notes += table_problems.dataset_arrived(self._session, dataset, set(), ())
        if outcome.superseded:
            problems.remove(self._session, samples.abandoned_problems(self._session, outcome))
        for benchmark, model in {(source.benchmark, source.model) for source in changed}:
            replies.mark_extra(self._session, benchmark=benchmark, model=model)


def _keys(file: File, groups: Mapping[str, str]) -> dict[Place, set[str]]:
    """Returns a file's ids in each of the places that it has here."""
    keys = defaultdict[Place, set[str]](set)
    for row in file.live:
        keys[groups.get(row.group, row.group), row.language].add(row.key)
    return keys


def datasets_changed(session: Session, changed: Iterable[ImportedFile], new: Sequence[str] = ()) -> list[str]:
    """Pairs our replies with the problems of these files. Returns what the user should know."""
    notes, places, installed = [], defaultdict[str, set[Place]](set), registry.importable()
    for source in changed:
        if source.benchmark == TABLES.name:
            notes += table_problems.dataset_arrived(session, source, set(), new)
        elif source.benchmark in installed:
            places[source.benchmark] |= problems.groups_of(session, source)
    for name, changed_places in places.items():
        pair_again(session, installed[name], changed_places, set())
    return notes
