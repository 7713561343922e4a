"""Importing what has arrived in a folder, queueing it, and saying how it has scored."""

import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from graders.benchmarks.reader_types import ImportOptions
from graders.engine.settings import Settings
from graders.model.status import Status
from graders.workspace.analysis import wording
from graders.workspace.analysis.scores import scores
from graders.workspace.importing import inventory
from graders.workspace.importing.importer import import_locations
from graders.workspace.importing.report import ImportReport
from graders.workspace.running import control
from graders.workspace.running.process_locks import Keeper
from graders.workspace.watching.arrivals import ABANDONED, Arrivals
from graders.workspace.watching.log import NO_ROOM
from store import runs, tallies
from store.database import DISK_FULL, Database
from store.filters import where
from store.run import RunState
from store.sources import SourceKind
from toolchains.errors import ExpectedError, reason

RETRY_SECONDS = 5.0
_LEAST_SCRATCH = 1 << 20


@dataclass(frozen=True)
class Watch:
    """The folder that the user wants watched, with the options for importing and grading its files."""

    folder: Path
    options: ImportOptions = field(default_factory=ImportOptions)
    settings: Settings = field(default_factory=Settings)
    join: bool = False


class Watcher:
    """Imports and queues a folder's files, and reports through `say`."""

    def __init__(self, database: Database, watch: Watch, say: Callable[[str], None]) -> None:
        self._database, self._watch, self._say = database, watch, say
        self._arrivals, self._keeper = Arrivals(watch.folder), Keeper(database)
        self._sources, self._unannounced = set[int](), set[int]()
        self._to_queue: set[Status] = set()
        """The statuses of the watched samples that have yet to be queued."""
        self._refused: set[Path] = set()
        self._left: set[tuple[Path, str]] = set()
        self._said: set[str] = set()
        self._trouble, self._paused_until = "", float("-inf")
        self._was_full = False

    def poll(self, now: float) -> None:
        """Imports the files that are ready, and keeps the grading going. `now` is a time on any steady clock.

        Trouble such as a full disk only pauses the watch, and whatever was not done is tried again.
        """
        if now < self._paused_until:
            return
        try:
            self._take_arrivals(now)
            self._grade()
            self._announce()
        except (ExpectedError, OSError) as error:
            self._pause(error, now)
        else:
            if self._trouble:
                self._trouble = ""
                self._say("The watch goes on.")

    def _pause(self, error: Exception, now: float) -> None:
        trouble = reason(error).replace(DISK_FULL, "the disk is full")
        if trouble != self._trouble:
            self._say(f"Error: {trouble.rstrip('.')}. The watch keeps trying, and will catch up.")
        self._trouble, self._paused_until = trouble, now + RETRY_SECONDS
        self._keeper = Keeper(self._database)  # the old one may have given up
        self._was_full |= self._database.is_disk_full()

    def _take_arrivals(self, now: float) -> None:
        arrived = self._arrivals.look(now)
        database_path = str(self._database.path)
        self._say_left(
            {path: why for path, why in arrived.skipped.items() if not str(path).startswith(database_path)}
        )
        if not arrived.ready:
            return
        options = replace(self._watch.options, watched=self._watch.folder)
        locations = [location for inside in arrived.ready.values() for location in inside]
        try:
            report = import_locations(self._database, locations, options, lambda done, total: None)
            if self._watch.join and (joinable := report.joinable(at_least=1)):
                inventory.join_models(self._database, joinable)
        except (ExpectedError, OSError):
            for path in arrived.ready:
                self._arrivals.read_again(path, now)
            raise
        self._note_taken(report, now)
        for path, inside in arrived.ready.items():
            # An import may know a file that is reached through a link by its real path.
            names = [
                name for location in inside for name in (str(location.path), os.path.realpath(location.path))
            ]
            self._note_errors(
                path, {name: report.errors[name] for name in names if name in report.errors}, now
            )

    def _note_taken(self, report: ImportReport, now: float) -> None:
        for line in report.summary():
            self._say(line)
        self._say_once(*report.remarks(), *(f"Warning: {line}" for line in report.warnings()))
        self._say_left({Path(path): why for path, why in report.left.items()})
        replies = {file.source_id for file in report.taken if file.kind is SourceKind.REPLIES}
        self._sources |= replies
        self._unannounced |= replies
        if report.taken:
            self._to_queue.add(Status.PENDING)
        if any(file.kind is not SourceKind.REPLIES for file in report.taken):
            for path in self._refused:  # it may have lacked only its dataset
                self._arrivals.read_again(path, now + ABANDONED)

    def _note_errors(self, path: Path, errors: Mapping[str, str], now: float) -> None:
        """Records a file's errors.

        It may be half-written, so they are reported only once it has stopped changing.
        """
        if not errors:
            self._refused.discard(path)
            return
        self._refused.add(path)
        if any(words in why for why in errors.values() for words in map(os.strerror, NO_ROOM)):
            self._say_once(f"Waiting for room in the temporary folder, to unpack {path}.")
            self._arrivals.read_again(path, now + RETRY_SECONDS)
        elif self._arrivals.is_abandoned(path, now):
            self._say_once(*(f"Error: {name}: {why}" for name, why in errors.items()))
        else:
            self._say_once(f"Waiting for {path}, which cannot be read yet.")
            self._arrivals.read_again(path, now + ABANDONED)

    def _grade(self) -> None:
        """Queues the samples that wait, and starts a worker if none is running."""
        with self._database.read() as session:
            active = runs.listed(session, (RunState.ACTIVE,))
        is_full = self._is_a_disk_full()
        self._was_full |= is_full
        if self._was_full and not is_full and not active:  # lack of room may have left samples ungraded
            self._was_full = False
            self._to_queue.add(Status.UNGRADED)
        if self._to_queue and self._sources:
            waiting = where("import", *sorted(self._sources)) & where("status", *sorted(self._to_queue))
            with self._database.read() as session:
                self._unannounced |= {
                    row.source_id for row in tallies.count_by(session, waiting, "source_id")
                }
            active = [*active, *control.grade(self._database, waiting, self._watch.settings)]
        self._to_queue.clear()
        if active:
            self._keeper.ensure([run.done for run in active])

    def _is_a_disk_full(self) -> bool:
        return self._database.is_disk_full() or shutil.disk_usage(tempfile.gettempdir()).free < _LEAST_SCRATCH

    def _announce(self) -> None:
        """Says the score of each model whose new samples all have their verdicts."""
        if not self._unannounced:
            return
        new = where("import", *sorted(self._unannounced))
        with self._database.read() as session:
            counts = tallies.count_by(session, new, "source_id", "benchmark", "model", "status")
            waiting = {(row.benchmark, row.model) for row in counts if row.status == Status.PENDING}
            complete: defaultdict[str, list[str]] = defaultdict(list)
            for benchmark, model in sorted({(row.benchmark, row.model) for row in counts} - waiting):
                complete[benchmark].append(model)
            for benchmark, models in complete.items():
                overall = scores(session, where("benchmark", benchmark) & where("model", *models)).overall
                for entrant, score in overall.items():
                    counted = f"{score.passed:,} of {score.total:,} passed, {score.ungraded:,} ungraded"
                    self._say(f"{entrant.title}: {wording.figure(score)}, {counted}")
        self._unannounced = {row.source_id for row in counts if (row.benchmark, row.model) in waiting}

    def _say_left(self, reasons: Mapping[Path, str]) -> None:
        """Reports each skipped file once. Files with the same folder and reason share a line."""
        names: defaultdict[tuple[Path, str], list[str]] = defaultdict(list)
        for path, why in reasons.items():
            if (path, why) not in self._left:
                self._left.add((path, why))
                names[path.parent, why].append(path.name)
        for (folder, why), alike in names.items():
            which = (
                folder / alike[0] if len(alike) == 1 else f"each of {', '.join(sorted(alike))} in {folder}"
            )
            self._say(f"Left {which}: {why}")

    def _say_once(self, *lines: str) -> None:
        for line in lines:
            if line not in self._said:
                self._said.add(line)
                self._say(line)
