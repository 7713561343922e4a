"""Importing: recognise each file, and store it in a transaction of its own."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from sqlmodel import Session

from graders import benchmarks
from graders.benchmarks.benchmark import Benchmark, ProblemFile, ReplyFile
from graders.importing.files import BadFileError, InputFile, Location, storable, walk
from graders.importing.report import Report, Taken
from graders.text import counted
from store import imports
from store.database import Database
from store.records import Pairing, ReplyRecord
from store.tables import Problem, SourceKind

Progress = Callable[[int, int], None]
"""Told how many files are done, and of how many."""


@dataclass(frozen=True)
class Options:
    model: str | None = None
    benchmark: str | None = None
    preview: bool = False
    """Recognise the files and store nothing."""


def import_paths(
    database: Database, paths: Iterable[Path], options: Options, progress: Progress = lambda done, total: None
) -> Report:
    found: dict[Path, list[Location]] = {path: [] for path in paths}
    for path, locations in found.items():
        for location in walk(path):
            locations.append(location)
            progress(0, len(locations))
    report = import_locations(database, [each for some in found.values() for each in some], options, progress)
    for path, locations in found.items():
        if all(str(location.path) in report.left for location in locations):
            report.errors[str(path)] = "no dataset and no replies were recognised in it"
    return report


def import_locations(
    database: Database, locations: Sequence[Location], options: Options, progress: Progress
) -> Report:
    report = Report()
    distinct = {location.path: location for location in locations}
    importer = _Import(database, options, report)
    # Problems go first, since they name the replies' groups. Replies are read again in their turn,
    # so that only one file is in memory, and newest first, since a later timestamp wins.
    deferred: list[Location] = []
    for number, location in enumerate(distinct.values()):
        progress(number - len(deferred), len(distinct))
        if not importer.take(location, defer_replies=True):
            deferred.append(location)
    for number, location in enumerate(sorted(deferred, key=lambda location: location.path, reverse=True)):
        progress(len(distinct) - len(deferred) + number, len(distinct))
        importer.take(location, defer_replies=False)
    progress(len(distinct), len(distinct))
    report.taken.sort(key=lambda taken: taken.path)
    return report


class _Import:
    def __init__(self, database: Database, options: Options, report: Report) -> None:
        self._database, self._options, self._report = database, options, report
        self._benchmarks = (
            [benchmarks.BY_NAME[options.benchmark.lower()]] if options.benchmark else benchmarks.ALL
        )
        self._claimed: dict[tuple[object, ...], dict[tuple[str, int], str]] = {}
        with database.read() as session:
            self._groups = {name: set(imports.groups(session, name)) for name in benchmarks.BY_NAME}

    def take(self, location: Location, *, defer_replies: bool) -> bool:
        """False where the file holds replies and was deferred."""
        file, path = InputFile(location), str(location.path)
        try:
            for benchmark in self._benchmarks:
                match benchmark.read(file, sorted(self._groups[benchmark.NAME])):
                    case ProblemFile() as content:
                        self._groups[benchmark.NAME].update((p.dataset, p.group) for p in content.records)
                        self._report.taken.append(self._problems(benchmark, file, content))
                        return True
                    case ReplyFile() if defer_replies:
                        return False
                    case ReplyFile() as content:
                        self._report.taken.append(self._replies(benchmark, file, content))
                        return True
            formats = " or ".join(benchmark.NAME for benchmark in self._benchmarks)
            (self._report.errors if location.named else self._report.left)[path] = f"not a file of {formats}"
        except BadFileError as error:
            self._report.errors[path] = str(error)
        return True

    def _problems(self, benchmark: Benchmark, file: InputFile, content: ProblemFile) -> Taken:
        path, records, name = str(file.location.path), content.records, benchmark.NAME
        dataset = records[0].dataset if records else ""
        taken = Taken(path, name, SourceKind.PROBLEMS, "", dataset, len(records), content.notes)
        if self._options.preview:
            return taken
        with self._database.write() as session:
            source = imports.save_source(
                session, path=path, benchmark=name, kind=taken.kind, digest=file.digest
            )
            changes, changed = imports.save_problems(session, source, records)
            if changes.new or changes.changed or changes.removed:
                _pair_again(
                    session, benchmark, {(record.group, record.language) for record in records}, changed
                )
        return replace(taken, source_id=source.id, changes=changes)

    def _replies(self, benchmark: Benchmark, file: InputFile, content: ReplyFile) -> Taken:
        path, name, variant = str(file.location.path), benchmark.NAME, content.variant
        model = storable((self._options.model or "").strip()) or content.model
        records, notes = self._unclaimed(path, (name, model, variant), content.records)
        taken = Taken(path, name, SourceKind.REPLIES, model, variant, len(records), (*content.notes, *notes))
        if self._options.preview:
            return taken
        with self._database.write() as session:
            source = imports.save_source(
                session,
                path=path,
                benchmark=name,
                kind=taken.kind,
                model=model,
                variant=variant,
                digest=file.digest,
            )
            pair = _pairer(session, benchmark)
            changes = imports.save_replies(session, source, records, lambda record: pair(variant, record))
            unpaired, twins = imports.unpaired(session, source), tuple(imports.twin_variants(session, source))
        return replace(taken, source_id=source.id, changes=changes, unpaired=unpaired, twins=twins)

    def _unclaimed(
        self, path: str, owner: tuple[str, ...], records: Sequence[ReplyRecord]
    ) -> tuple[list[ReplyRecord], list[str]]:
        """Two files of one import may not take turns superseding each other."""
        kept, rivals = [], set[str]()
        for record in records:
            claims = self._claimed.setdefault((*owner, record.group, record.fixed_language), {})
            if (holder := claims.setdefault((record.key, record.n), path)) == path:
                kept.append(record)
            else:
                rivals.add(holder)
        skipped = counted(len(records) - len(kept), "reply", "replies")
        return kept, [f"{skipped} left out, because {', '.join(sorted(rivals))} has the same ids"] * bool(
            rivals
        )


def _pairer(session: Session, benchmark: Benchmark) -> Callable[[str, ReplyRecord], Pairing]:
    @cache
    def matcher(variant: str, group: str, language: str) -> Callable[[ReplyRecord], Problem | None]:
        return benchmark.matcher(imports.problems(session, benchmark.NAME, group, language), variant)

    def pair(variant: str, record: ReplyRecord) -> Pairing:
        problem = matcher(variant, record.group, record.fixed_language)(record)
        resolution = benchmark.language(record, problem)
        return Pairing(problem.id if problem else None, resolution.language, resolution.decider)

    return pair


def _pair_again(
    session: Session, benchmark: Benchmark, arrived: set[tuple[str, str]], changed: set[int]
) -> None:
    groups = imports.groups(session, benchmark.NAME)
    for source in imports.reply_sources(session, benchmark.NAME):
        if (group := benchmark.group_of(source.path, source.variant, groups)) and (group, "") in arrived:
            imports.regroup(session, source, group)
    pair = _pairer(session, benchmark)
    for group, language in arrived:
        imports.pair_again(
            session,
            benchmark.NAME,
            group,
            language,
            lambda sample, record: pair(sample.variant, record),
            changed,
        )
