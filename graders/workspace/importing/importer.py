"""Imports files: it recognises each one, and stores it in a transaction of its own."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Protocol

from graders.benchmarks import registry, samples
from graders.benchmarks.benchmark import Benchmark
from graders.benchmarks.benchmark_file import BenchmarkFile, is_benchmark_file
from graders.benchmarks.plug_in import PlugInError
from graders.benchmarks.programs import ProgramBenchmark
from graders.benchmarks.reader_types import Fit, ImportOptions, Remark, ReplyFile, SupplementFile
from graders.benchmarks.recognising import best_fits, reading_as
from graders.files import checkpoints, logs
from graders.files.columns import ROLES
from graders.files.errors import BadFileError, UnclearBenchmarkError, UnclearColumnsError
from graders.files.inputs import InputFile
from graders.files.locations import Location
from graders.files.walking import absolute, walk
from graders.model.errors import UserError
from graders.model.text import natural, storable
from graders.workspace import scoring
from graders.workspace.exporting import portable
from graders.workspace.generating import batches
from graders.workspace.importing import generations, leftovers, merging, numbered_replies, published_verdicts
from graders.workspace.importing.destination import Destination
from graders.workspace.importing.report import ImportReport, Taken
from graders.workspace.importing.storing_problems import ProblemStoring
from graders.workspace.importing.storing_replies import ReplyStoring
from store import problems
from store.database import Database


class ImportProgress(Protocol):
    def __call__(self, done: int, total: int) -> None:
        """Receives the number of files that are done, and the number of all."""


def import_paths(
    database: Database,
    paths: Iterable[Path],
    options: ImportOptions,
    progress: ImportProgress = lambda done, total: None,
) -> ImportReport:
    paths, locations = list(paths), []
    for location in walk(*paths):
        locations.append(location)
        progress(0, len(locations))
    report = import_locations(database, locations, options, progress)
    read = [location.path for location in locations if str(location.path) not in report.left]
    fruitful = {place for path in read for place in (path, *path.parents)}
    # A link to what another path has brought is no error.
    fruitful |= {PurePosixPath(os.path.realpath(place)) for place in fruitful}
    for path in paths:
        names = (absolute(path), os.path.realpath(absolute(path)))
        if fruitful.isdisjoint(PurePosixPath(storable(str(name))) for name in names):
            report.errors[str(path)] = "no dataset and no replies were recognised in it"
    return report


def import_locations(
    database: Database, locations: Sequence[Location], options: ImportOptions, progress: ImportProgress
) -> ImportReport:
    report = ImportReport()
    workplaces = (database.path.parent, *([Path.cwd()] if os.path.isdir(os.curdir) else []))  # noqa: PTH112
    distinct = {
        location.path: replace(location, workplaces=workplaces) for location in map(_unlinked, locations)
    }
    importer = _Import(database, options, report, list(distinct.values()))
    # Problems go first, since they name the replies' groups. Replies are read again in their turn, so that
    # only one file is in memory.
    deferred: list[Location] = []
    for number, path in enumerate(sorted(distinct, key=lambda path: natural(str(path)))):
        progress(number - len(deferred), len(distinct))
        if not importer.take(distinct[path], importer.as_problems):
            deferred.append(distinct[path])
    for number, location in enumerate(deferred, len(distinct) - len(deferred)):
        progress(number, len(distinct))
        importer.take(location, importer.as_replies)
    with database.write() as session:
        scoring.enrol(session)
        published_verdicts.keep(session, report.taken)
    progress(len(distinct), len(distinct))
    report.taken = sorted(map(importer.replies.named, report.taken), key=lambda taken: taken.path)
    return report


def _unlinked(location: Location) -> Location:
    """Gives a file that is reached by a link such as `latest` the path of its checkpoint."""
    real = replace(location, path=PurePosixPath(storable(os.path.realpath(location.path))))
    is_hidden = real.path != location.path and not checkpoints.name_of(location)
    return real if is_hidden and real.format is location.format and checkpoints.name_of(real) else location


class _UnknownFileError(BadFileError):
    """The file holds nothing to import. That is an error only if the user has named it."""


class _Import:
    def __init__(
        self, database: Database, options: ImportOptions, report: ImportReport, locations: Sequence[Location]
    ) -> None:
        known = registry.importable()
        destination = Destination(database, options, {str(location.path) for location in locations})
        self._problems = ProblemStoring(destination)
        self.replies = ReplyStoring(destination, self._problems)
        declared = self._problems.declared() if options.dataset else ()
        answers_a_table = any(problem.dataset == options.dataset for problem in declared)
        is_table = options.are_for_a_table or answers_a_table
        chosen = (options.benchmark or (registry.TABLES.name if is_table else "")).lower()
        if chosen and chosen not in known:
            raise UserError(f"Unknown benchmark '{chosen}'. The benchmarks are {', '.join(known)}.")
        self._database, self._options, self._report = database, replace(options, benchmark=chosen), report
        self._tracks = {location.path for location in locations if location.bundles}
        self._benchmarks = [known[chosen]] if chosen else list(known.values())

    def take(self, location: Location, read: Callable[[InputFile], list[Taken] | None]) -> bool:
        """Reads and stores a file, or reports its flaw. Returns False if `read` does not recognise it."""
        if merging.take(self._database, location, self._options, self._report):
            return True
        file = InputFile(location, self._options.named_columns)
        try:
            if is_benchmark_file(location):
                self._report.taken += self._as_benchmark_file(location)
                return True
            is_in_track = not self._tracks.isdisjoint(location.path.parents)
            if is_in_track or (file.is_spreadsheet and not self._options.benchmark):
                _try_reading(file)
            taken = read(file := logs.read(file) or file)
        except (BadFileError, PlugInError) as error:
            is_left = isinstance(error, _UnknownFileError) and not location.named
            (self._report.left if is_left else self._report.errors)[str(location.path)] = str(error)
            if isinstance(error, UnclearColumnsError | UnclearBenchmarkError):
                self._report.unclear = error
            return True
        self._report.taken += taken or ()
        return taken is not None

    def _as_benchmark_file(self, location: Location) -> list[Taken]:
        with reading_as(registry.TABLES):
            dataset = registry.TABLES.read_benchmark_file(file := BenchmarkFile(location))
        return _with_notes([self._problems.problems(registry.TABLES, file, dataset)], file)

    def as_problems(self, file: InputFile) -> list[Taken] | None:
        if _holds_batch_results(file) or portable.is_export(file) or isinstance(file, logs.HarnessLog):
            return None
        best = next(best_fits(file, self._benchmarks, self._options), None)
        if best and best.benchmark is registry.TABLES and not leftovers.cause(file):
            with reading_as(best.benchmark):
                dataset = registry.TABLES.read_dataset(file, self._options)
            return (
                _with_notes([self._problems.problems(best.benchmark, file, dataset)], file)
                if dataset
                else None
            )
        if best is None or not best.holds_problems:
            return None
        with reading_as(best.benchmark):
            content = best.benchmark.read_problems(file)
        return _with_notes([self._problems.problems(best.benchmark, file, content)], file)

    def as_replies(self, file: InputFile) -> list[Taken]:
        if _holds_batch_results(file):
            with self._database.read() as session:
                return self._several(file, batches.read_results(session, file))
        if portable.is_export(file) and not self._options.columns:
            return self._several(file, portable.read(file))
        benchmarks, options = self._benchmarks, self._options
        if generations.is_in(file) and options.benchmark != registry.TABLES.name:
            benchmark, file = generations.read(file, benchmarks, self._problems.context)
            benchmarks, options = [benchmark], replace(options, benchmark=benchmark.name)
        elif not options.benchmark and self._answers_a_table(file):
            benchmarks, options = [registry.TABLES], replace(options, benchmark=registry.TABLES.name)
        elif not options.benchmark and (holder := self._holder_of_ids(file)):
            benchmarks = [holder]
        elif not options.benchmark and (holder := self._holder_of_numbers(file)):
            benchmarks, options = [holder], replace(options, benchmark=holder.name)
        cause = leftovers.cause(file)
        for benchmark, *_ in best_fits(file, benchmarks, options):
            if (
                benchmark is registry.TABLES
                and cause
                and not (options.columns or isinstance(file, logs.HarnessLog))
            ):
                break
            with reading_as(benchmark):
                read = benchmark.read_replies(
                    file, replace(self._problems.context(benchmark), options=options)
                )
            match read:
                case ReplyFile():
                    return self._several(file, [(benchmark, read)])
                case SupplementFile():
                    return _with_notes([self._problems.supplements(benchmark, file, read)], file)
                case [*several]:
                    return self._several(file, [(benchmark, content) for content in several])
        if not (cause or options.benchmark) and file.count(*ROLES["reply"], *ROLES["tests"]):
            cause = "no benchmark's file. To read it as a table, name it or add --benchmark custom"
        raise _UnknownFileError(cause or f"not a file of {options.benchmark or 'a known format'}")

    def _answers_a_table(self, file: InputFile) -> bool:
        """Says whether a file holds bare replies with the ids of a user's dataset, and of no other."""
        declared = {problem.key for problem in self._problems.declared()}
        column = next((name for name in ROLES["id"] if declared and file.has(name)), "")
        ids = set(samples.ids(file, column)) if column and samples.reply_column(file) else set()
        if 2 * len(ids & declared) <= len(ids):
            return False
        best = next(best_fits(file, self._benchmarks, self._options), None)
        if best is None or best.benchmark is registry.TABLES:
            return True
        with self._database.read() as session:
            is_known = problems.has_any(session, best.benchmark.name, ids)
        is_by_ids = best.fit is not Fit.SURE or _are_named_samples(file, ids)
        return column == "task_id" and is_by_ids and not is_known

    def _holder_of_ids(self, file: InputFile) -> Benchmark | None:
        """Finds the one benchmark that can read these bare replies and has problems with their ids."""
        if not _are_named_samples(file, ids := set(samples.ids(file))):
            return None
        with self._database.read() as session:
            holders = [
                benchmark for benchmark in self._benchmarks if problems.has_any(session, benchmark.name, ids)
            ]
        fitting = [benchmark for benchmark in holders if any(best_fits(file, [benchmark], self._options))]
        return fitting[0] if len(fitting) == 1 and registry.TABLES not in holders else None

    def _holder_of_numbers(self, file: InputFile) -> Benchmark | None:
        """Finds the benchmark whose imported problems have the numbers of these bare replies."""
        candidates = [benchmark for benchmark in self._benchmarks if benchmark is not registry.TABLES]
        named = [benchmark for benchmark in candidates if file.mentions(benchmark.name)]
        with self._database.read() as session:
            holding = numbered_replies.of_numbers(session, file, named or candidates, self._options)
        fit = next(best_fits(file, candidates, self._options), None) if holding else None
        if not holding or (fit and (fit.fit is Fit.SURE or not isinstance(fit.benchmark, ProgramBenchmark))):
            return None
        if len(holding) > 1:
            raise UnclearBenchmarkError([benchmark.name for benchmark in holding])
        if not named:
            file.note(
                Remark(f"taken for {holding[0].name}, whose problems have its ids. --benchmark chooses")
            )
        return holding[0]

    def _several(self, file: InputFile, contents: Sequence[tuple[Benchmark, ReplyFile]]) -> list[Taken]:
        if self._options.model and len({content.model for _, content in contents}) > 1:
            raise BadFileError("it holds several models' replies, so they cannot take one name")
        if isinstance(file, logs.HarnessLog) and len(contents) == 1:
            contents = [
                (benchmark, replace(content, model=file.model, variant=content.variant or file.variant))
                for benchmark, content in contents
            ]
        taken = []
        for benchmark in {benchmark.name: benchmark for benchmark, _ in contents}.values():
            of_benchmark = [content for owner, content in contents if owner.name == benchmark.name]
            taken += self.replies.store(benchmark, file, of_benchmark)
        return _with_notes(taken, file)


def _holds_batch_results(file: InputFile) -> bool:
    return any(file.has("custom_id", name) for name in ("response", "result", "error"))


def _are_named_samples(file: InputFile, ids: Collection[str]) -> bool:
    """Says whether a file holds replies without tests, whose ids are not just numbers."""
    are_names = bool(ids) and not any(map(str.isdecimal, ids))
    return are_names and bool(samples.reply_column(file)) and not samples.has_tests(file)


def _try_reading(file: InputFile) -> None:
    """Raises if a file cannot be read, with the error that only skips it unless the user has named it.

    It is skipped because a folder may hold any spreadsheet, and an Exercism track any file.
    """
    try:
        file.has()
    except BadFileError as error:
        raise _UnknownFileError(str(error)) from error


def _with_notes(taken: list[Taken], file: InputFile) -> list[Taken]:
    return [replace(first, notes=(*file.notes, *first.notes)) for first in taken[:1]] + taken[1:]
