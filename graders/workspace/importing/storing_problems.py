"""Stores the problems that have been read from each file of one import."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

from graders.benchmarks.benchmark import Benchmark
from graders.benchmarks.benchmark_file import BenchmarkFile
from graders.benchmarks.reader_types import ImportContext, ProblemFile, SupplementFile
from graders.benchmarks.registry import TABLES
from graders.files.errors import BadFileError
from graders.files.inputs import InputFile
from graders.model.problem import Problem
from graders.workspace import table_problems
from graders.workspace.importing import grouping, rivals
from graders.workspace.importing.destination import Destination
from graders.workspace.importing.report import CopyOf, Taken
from graders.workspace.pairing import Place, pair_again
from store import problems, sources, supplements
from store import table_problems as stored_tables
from store.database import Session
from store.sources import Changes, ImportedFile, SourceKind
from store.table_problems import Known


class ProblemStoring:
    """Stores each file's problems. In a preview it keeps them in memory, for the replies that follow."""

    def __init__(self, destination: Destination) -> None:
        self._to, self._options = destination, destination.options
        self._previewed: defaultdict[tuple[str, str, str], list[Problem]] = defaultdict(list)
        self._new_datasets: set[str] = set()
        self._declared: list[Problem] | None = None

    def context(self, benchmark: Benchmark) -> ImportContext:
        @cache
        def problems_of(group: str, language: str = "") -> Sequence[Problem]:
            with self._to.database.read() as session:
                stored = problems.of_group(session, benchmark.name, group, language)
            return [*stored, *self._previewed.get((benchmark.name, group, language), ())]

        with self._to.database.read() as session:
            groups = set(problems.groups(session, benchmark.name)) if benchmark is not TABLES else set()
        groups.update((problem.dataset, problem.group) for problem in self._in_preview(benchmark))
        return ImportContext(self._options, sorted(groups), problems_of)

    def declared(self) -> list[Problem]:
        """Returns the problems of the tables without replies."""
        if self._declared is None:
            with self._to.database.read() as session:
                stored = problems.declared(session, TABLES.name)
            self._declared = list(
                {_id(problem): problem for problem in (*stored, *self._in_preview(TABLES))}.values()
            )
        return self._declared

    def names(self) -> set[str]:
        """Returns the names of the tables without replies."""
        return {problem.group for problem in self.declared()}

    def _in_preview(self, benchmark: Benchmark) -> list[Problem]:
        return [
            problem
            for place, previewed in self._previewed.items()
            if place[0] == benchmark.name
            for problem in previewed
        ]

    def problems(self, benchmark: Benchmark, file: InputFile, content: ProblemFile) -> Taken:
        records = table_problems.identified(content.records) if benchmark is TABLES else content.records
        if repeated := [key for (*_, key), count in Counter(map(_id, records)).items() if count > 1]:
            raise BadFileError(f"several of its problems have the id {repeated[0]}")
        taken, _ = self.store(benchmark, file, records, with_replies=False)
        return replace(taken, notes=(*content.notes, *taken.notes))

    def store(
        self, benchmark: Benchmark, file: InputFile, records: Sequence[Problem], *, with_replies: bool
    ) -> tuple[Taken, dict[tuple[Place, str], str]]:
        """Stores a file's problems. Also returns their datasets, as `rivals.sort` does."""
        path, datasets = str(file.location.path), dict[tuple[Place, str], str]()
        with self._to.transaction() as session:
            if benchmark is TABLES:
                self._declared, path = None, self._to.path_of(session, file, kind=SourceKind.PROBLEMS)
                records, parts, notes = self._as_table(session, file, path, records, is_export=with_replies)
            else:
                records, datasets, notes = rivals.sort(
                    session, benchmark, file, records, self._to.paths, with_replies=with_replies
                )
            dataset = records[0].dataset if records else ""
            taken = Taken(path, benchmark.name, SourceKind.PROBLEMS, "", dataset, len(records), notes)
            if self._options.preview:
                for record in records:
                    self._previewed[benchmark.name, record.group, record.language].append(record)
            if self._options.preview or ((with_replies or benchmark is TABLES) and not records):
                return taken, datasets
            source = self._to.source(session, taken, file)
            if benchmark is TABLES:
                stored_tables.hand_over(session, parts, source)
                changes = self._save_table(session, source, records, notes)
            else:
                keep = problems.used_by_other_files(session, benchmark.name, path) if with_replies else ()
                places = problems.groups_of(session, source) | {(r.group, r.language) for r in records}
                changes, changed = problems.save(session, source, records, keep)
                if changes.is_any:
                    pair_again(session, benchmark, places, changed)
        return replace(taken, source_id=source.id, changes=changes), datasets

    def _as_table(
        self, session: Session, file: InputFile, path: str, records: Sequence[Problem], *, is_export: bool
    ) -> tuple[list[Problem], list[int], list[str]]:
        """Chooses the dataset name of a table's problems.

        It returns the problems, the stored ones that exports have brought of this table, and notes. A dataset
        keeps all its problems even if others have them too, unless it is only a copy of another.
        """
        of_this_path = {source.id for source in sources.matching(session, path=path)}
        twins = [
            [t for t in table_problems.declared_twins(session, r) if t.source_id not in of_this_path]
            for r in records
        ]
        if is_export:
            is_held = [
                any(t.group == r.group for t in its_twins)
                for r, its_twins in zip(records, twins, strict=True)
            ]
            return (
                [record for record, is_stored in zip(records, is_held, strict=True) if not is_stored],
                [],
                [],
            )
        groups = stored_tables.declared_groups(session, TABLES.name)
        earlier = next((group for group, owner in groups if owner == path), "")
        if isinstance(file, BenchmarkFile) and not f"/{earlier}".endswith(f"/{file.name}"):
            earlier = ""  # it has been given another name
        name, parts = self._options.group or earlier or records[0].group, list[int]()
        by_source: defaultdict[int, list[Known]] = defaultdict(list)
        for twin in chain.from_iterable(twins):
            by_source[twin.source_id].append(twin)
        for source_id, shared in by_source.items():
            holder = sources.get(session, source_id)
            assert holder
            if sources.matching(session, path=holder.path, kind=SourceKind.REPLIES):
                parts += [twin.id for twin in shared if twin.group == name]
                groups = [
                    group_and_path
                    for group_and_path in groups
                    if not (parts and group_and_path == (name, holder.path))
                ]
            elif isinstance(file, BenchmarkFile) and holder.digest != file.digest:
                continue  # it may ask for the same problems in other words
            elif not earlier and len(shared) == len(records) == stored_tables.size(session, source_id):
                return [], [], [CopyOf.dataset(shared[0].dataset, source_id)]
        if not (self._options.group or earlier):
            taken = {group for group, _ in groups} | {problem.group for problem in self._in_preview(TABLES)}
            name = grouping.apart(file.location, name, taken)
        return [replace(record, group=name, dataset=name) for record in records], parts, []

    def _save_table(
        self, session: Session, source: ImportedFile, records: Sequence[Problem], notes: list[str]
    ) -> Changes:
        names = {
            group: stored_tables.dataset_name(session, source, group) for group in {r.group for r in records}
        }
        records = [replace(record, dataset=names[record.group]) for record in records]
        stored = {
            _id(problem): problem
            for group, language in {(record.group, record.language) for record in records}
            for problem in problems.of_group(session, TABLES.name, group, language)
        }
        changes, changed = problems.save(session, source, records)
        for record in records if changed else ():
            before = stored.get(_id(record))
            if before and before.id in changed and TABLES.keeps_verdicts(before, record):
                changed.remove(before.id)
        if changes.new == len(records):
            self._new_datasets.update(names.values())
        if changes.is_any:
            notes += table_problems.dataset_arrived(session, source, changed, self._new_datasets)
        return changes

    def supplements(self, benchmark: Benchmark, file: InputFile, content: SupplementFile) -> Taken:
        path, count = str(file.location.path), len(content.records)
        taken = Taken(path, benchmark.name, SourceKind.SUPPLEMENTS, "", content.what, count, content.notes)
        if self._options.preview:
            return taken
        with self._to.transaction() as session:
            source = self._to.source(session, taken, file)
            changes = supplements.save(session, source, content.records)
        return replace(taken, source_id=source.id, changes=changes)


def _id(problem: Problem) -> tuple[str, str, str, str]:
    return problem.dataset, problem.group, problem.language, problem.key
