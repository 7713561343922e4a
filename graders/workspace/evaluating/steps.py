"""Runs the steps of an evaluation, for the app and the command. Each does only what is still to do."""

from dataclasses import dataclass
from pathlib import Path

from graders.benchmarks.reader_types import ImportOptions
from graders.model import fingerprint
from graders.model.errors import UserError
from graders.model.status import Status
from graders.workspace.datasets import getting
from graders.workspace.evaluating.run_file import RunFileEntry
from graders.workspace.generating import planning, starting
from graders.workspace.importing.importer import import_paths
from graders.workspace.importing.report import ImportReport
from graders.workspace.running import control
from store import tallies
from store.database import Database
from store.filters import Filter, where
from store.run import Run


@dataclass(frozen=True)
class Imported:
    """A benchmark of a run file whose problems are in the database."""

    entry: RunFileEntry
    report: ImportReport
    problems: Filter

    def samples(self, model: str) -> Filter:
        return self.problems & where("model", model)


def bring(database: Database, entry: RunFileEntry, progress: getting.DownloadProgress) -> Imported:
    """Downloads and imports a benchmark, and checks that its requests can be made."""
    if isinstance(entry.source, Path):
        report = import_paths(
            database, [entry.source], ImportOptions(), lambda done, total: progress(done, total, "importing")
        )
    else:
        report = getting.get(database, entry.source, progress)
    if report.errors:
        raise UserError("\n".join(report.complaints()))
    if not (ids := report.source_ids()):
        raise UserError(" ".join([f"{entry.title} has brought no problems.", *report.warnings()]))
    problems = where("source", *ids) & entry.where
    try:
        with database.read() as session:
            planning.plan(session, problems, entry.asking)
    except UserError as error:
        raise UserError(f"{entry.title}: {error}") from error
    return Imported(entry, report, problems)


def generate(database: Database, imported: Imported) -> starting.Started:
    return starting.generate(database, imported.problems, imported.entry.asking, imported.entry.grading)


def grade_the_rest(database: Database, imported: Imported, started: starting.Started) -> list[Run]:
    """Grades what an earlier evaluation has left undecided, or has graded under another time limit."""
    samples, settings = imported.samples(started.model), imported.entry.grading
    with database.read() as session:
        used = tallies.distinct(session, samples & where("status", Status.PENDING).negated(), "graded_with")
        has_pending = tallies.count(session, samples & where("status", Status.PENDING))
    if any(fingerprint.decoded(text).get("timeout") != settings.timeout for (text,) in used):
        return control.rerun(database, samples, settings)
    return control.grade(database, samples, settings) if has_pending or not started.runs else []
