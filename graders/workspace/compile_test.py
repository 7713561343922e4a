"""Turning the arguments of MultiCodeIF's script into an import and a selection."""

from pathlib import Path, PurePosixPath

from graders.benchmarks.multicodeif import MultiCodeIF
from graders.benchmarks.reader_types import ImportOptions
from graders.files.walking import walk
from graders.model.errors import UserError
from graders.workspace.importing.importer import ImportProgress, import_locations
from graders.workspace.importing.report import ImportReport
from store.database import Database
from store.filters import Filter, where
from store.sources import SourceKind


def import_folders(
    database: Database, output_dir: Path, prompt_dir: Path, model: str | None, progress: ImportProgress
) -> tuple[ImportReport, Filter]:
    """Imports the prompts and the replies, and returns the report and a filter.

    The filter selects only the replies under `output_dir`, whatever else the database holds.
    """
    for role, folder in (("Output", output_dir), ("Prompt", prompt_dir)):
        if not folder.is_dir():
            raise UserError(f"{role} directory does not exist: {folder}")
    replies = list(walk(output_dir))
    if model:
        models = sorted({location.folders[0] for location in replies})
        replies = [r for r in replies if model in (r.folders[0], "/".join(reversed(r.folders[:2])))]
        if not replies:
            raise UserError(
                f"{output_dir} has no folder for the model '{model}'. It has: {', '.join(models)}"
            )
    locations = [*walk(prompt_dir), *replies]
    report = import_locations(database, locations, ImportOptions(benchmark=MultiCodeIF.name), progress)
    paths = {location.path for location in replies}
    sources = [
        t.source_id for t in report.taken if t.kind is SourceKind.REPLIES and PurePosixPath(t.path) in paths
    ]
    if not sources and not report.errors:
        report.errors[str(output_dir)] = (
            "no reply files; expected MODEL/CONSTRAINT_MODEL_TIMESTAMP.json in it"
        )
    return report, where("import", *sources) if sources else Filter()
