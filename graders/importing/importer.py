"""Importing: recognise each file, and store it in a transaction of its own."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sqlmodel import Session

from graders import benchmarks
from graders.benchmarks import custom
from graders.benchmarks.benchmark import Benchmark, ProblemFile, ReplyFile, Setting, SupplementFile
from graders.errors import UserError
from graders.generation import batches
from graders.importing import limits
from graders.importing.claims import Claims
from graders.importing.errors import BadFileError, UnclearColumnsError
from graders.importing.files import InputFile, Location, storable, walk
from graders.importing.pairing import pair_again, pairer
from graders.importing.report import Report, Taken
from store import imports, sources
from store.database import Database
from store.records import ProblemRecord
from store.tables import Problem, Source, SourceKind

Progress = Callable[[int, int], None]
"""Told how many files are done, and of how many."""


@dataclass(frozen=True)
class Options:
    model: str | None = None
    benchmark: str | None = None
    group: str | None = None
    answer_key: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)
    """For files of no benchmark: by role, the column that has it."""
    language: str = ""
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
    # Problems go first, since they name the replies' groups. Replies are read again in their turn, so that
    # only one file is in memory. Where two files have the same ids, the later name wins: the later timestamp.
    deferred: list[Location] = []
    for number, path in enumerate(sorted(distinct, reverse=True)):
        progress(number - len(deferred), len(distinct))
        if not importer.take(distinct[path], importer.problems):
            deferred.append(distinct[path])
    for number, location in enumerate(deferred, len(distinct) - len(deferred)):
        progress(number, len(distinct))
        if not importer.take(location, importer.replies):
            importer.leave(location)
    progress(len(distinct), len(distinct))
    report.taken.sort(key=lambda taken: taken.path)
    return report


class _Import:
    def __init__(self, database: Database, options: Options, report: Report) -> None:
        self._database, self._options, self._report = database, options, report
        chosen = (options.benchmark or custom.NAME * bool(options.columns or options.language)).lower()
        if chosen and chosen not in benchmarks.IMPORTED:
            raise UserError(
                f"Unknown benchmark '{chosen}'. The benchmarks are {', '.join(benchmarks.IMPORTED)}."
            )
        self._benchmarks = [benchmarks.IMPORTED[chosen]] if chosen else list(benchmarks.IMPORTED.values())
        self._claims = Claims()
        self._previewed: defaultdict[tuple[str, str], list[ProblemRecord]] = defaultdict(list)
        with database.read() as session:
            self._groups = {name: set(imports.groups(session, name)) for name in benchmarks.BY_NAME}

    def take(self, location: Location, read: Callable[[InputFile], list[Taken] | None]) -> bool:
        """False where the file is not recognised."""
        try:
            taken = read(InputFile(location))
        except BadFileError as error:
            self._report.errors[str(location.path)] = str(error)
            if isinstance(error, UnclearColumnsError):
                self._report.unclear = error
            return True
        self._report.taken += taken or ()
        return taken is not None

    def leave(self, location: Location) -> None:
        reason = f"not a file of {self._options.benchmark or 'a known format'}"
        (self._report.errors if location.named else self._report.left)[str(location.path)] = reason

    def problems(self, file: InputFile) -> list[Taken] | None:
        for benchmark in self._benchmarks:
            if content := benchmark.read_problems(file):
                return [self._problems(benchmark, file, content)]
        return None

    def replies(self, file: InputFile) -> list[Taken] | None:
        with self._database.read() as session:
            results = batches.read_results(session, file)
        if results is not None:
            return [self._replies(benchmark, file, content) for benchmark, content in results]
        for benchmark in self._benchmarks:
            match benchmark.read_replies(file, self._setting(benchmark)):
                case ReplyFile() as content:
                    return [self._replies(benchmark, file, content)]
                case SupplementFile() as content:
                    return [self._supplements(benchmark, file, content)]
                case [*several]:
                    if len(several) > 1 and self._options.model:
                        raise BadFileError("it holds several models' replies, so they cannot take one name")
                    return [self._replies(benchmark, file, content) for content in several]
        return None

    def _problems(self, benchmark: Benchmark, file: InputFile, content: ProblemFile) -> Taken:
        path, name = str(file.location.path), benchmark.name
        records, notes = self._claims.problems(path, name, content.records)
        self._groups[name].update((record.dataset, record.group) for record in records)
        dataset = content.records[0].dataset if content.records else ""
        taken = Taken(path, name, SourceKind.PROBLEMS, "", dataset, len(records), (*content.notes, *notes))
        if self._options.preview:
            for record in records:
                self._previewed[name, record.group].append(record)
            return taken
        with self._database.write() as session:
            source = _source(session, taken, file)
            changes, changed = imports.save_problems(session, source, records)
            if changes.new or changes.changed or changes.removed:
                pair_again(session, benchmark, {(r.group, r.language) for r in content.records}, changed)
        return replace(taken, source_id=source.id, changes=changes)

    def _setting(self, benchmark: Benchmark) -> Setting:
        def problems(group: str) -> Sequence[Problem | ProblemRecord]:
            with self._database.read() as session:
                return [
                    *imports.problems(session, benchmark.name, group, ""),
                    *self._previewed[benchmark.name, group],
                ]

        options, groups = self._options, sorted(self._groups[benchmark.name])
        chosen = len(self._benchmarks) == 1
        return Setting(
            groups, problems, chosen, options.group, options.answer_key, options.columns, options.language
        )

    def _replies(self, benchmark: Benchmark, file: InputFile, content: ReplyFile) -> Taken:
        path, name, variant = str(file.location.path), benchmark.name, content.variant
        for record in content.records:
            if max(len(record.text), len(record.prompt)) > limits.TEXT_CHARACTERS:
                place, most = f"entry {record.position + 1}", f"{limits.TEXT_CHARACTERS:,} characters"
                raise BadFileError(f"{place}: its reply or prompt is longer than {most}")
        with self._database.read() as session:
            model = storable((self._options.model or "").strip()) or sources.given_name(
                session, path, content.model
            )
        records, notes = self._claims.replies(path, (name, model, variant), content.records)
        taken = Taken(path, name, SourceKind.REPLIES, model, variant, len(records), (*content.notes, *notes))
        if self._options.preview:
            return taken
        with self._database.write() as session:
            source, pair = _source(session, taken, file), pairer(session, benchmark)
            changes = imports.save_replies(session, source, records, lambda record: pair(variant, record))
            unpaired = imports.unpaired(session, source) if benchmark.has_problems else 0
            twins = tuple(imports.twin_variants(session, source))
            notes = _unknown(imports.unknown_ids(session, source) if unpaired else ())
        taken = replace(taken, notes=(*taken.notes, *notes))
        return replace(taken, source_id=source.id, changes=changes, unpaired=unpaired, twins=twins)

    def _supplements(self, benchmark: Benchmark, file: InputFile, content: SupplementFile) -> Taken:
        path, count = str(file.location.path), len(content.records)
        taken = Taken(path, benchmark.name, SourceKind.SUPPLEMENTS, "", content.what, count, content.notes)
        if self._options.preview:
            return taken
        with self._database.write() as session:
            source = _source(session, taken, file)
            changes = imports.save_supplements(session, source, content.records)
        return replace(taken, source_id=source.id, changes=changes)


def _unknown(places: Sequence[tuple[str, int]], most: int = 5) -> list[str]:
    named = ", ".join(f"id {key} at entry {position + 1}" for key, position in places[:most])
    more = f" and {len(places) - most:,} more" * (len(places) > most)
    return [f"kept, but no imported problem matches {named}{more}"] * bool(places)


def _source(session: Session, taken: Taken, file: InputFile) -> Source:
    owner = {"model": taken.model, "variant": taken.variant} if taken.kind is SourceKind.REPLIES else {}
    return imports.save_source(
        session, path=taken.path, benchmark=taken.benchmark, kind=taken.kind, digest=file.digest, **owner
    )
