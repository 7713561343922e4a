"""Imports another database, whose samples, attempts, tags and overrides are merged into this one."""

from pathlib import Path

from graders.benchmarks.reader_types import ImportOptions
from graders.files.locations import Location
from graders.model.errors import UserError
from graders.model.text import storable
from graders.workspace.importing import merged_database
from graders.workspace.importing.report import ImportReport
from store import sources
from store.database import Database, StoreError
from store.merging import copying, snapshot


def take(database: Database, location: Location, options: ImportOptions, report: ImportReport) -> bool:
    """Merges a database that the user has named, and reports on it. Returns False for any other file."""
    path = Path(location.path)
    try:
        if not (location.named and path.is_file()):
            return False
        # This comes before any reading, since closing one of our own files would drop SQLite's locks on it.
        database_files = [file for file in database.files if file.exists() and file.suffix != ".bak"]
        if any(map(path.samefile, database_files)):
            report.errors[str(path)] = "this is the database that is open. Name another to merge into it"
            return True
        if not snapshot.is_database(path):
            return False
    except OSError:
        return False  # the usual reader names the cause
    model = storable(options.model or "").strip()
    try:
        with snapshot.snapshot(path) as other_database, other_database.read() as other_session:
            if model and len(sources.models(other_session)) > 1:
                raise UserError(
                    "it holds several models' replies, so they cannot take one name."
                    " Merge it without --model, and use `rename` before or after"
                )
            with copying.merging(database, other_database, keep=not options.preview) as session:
                taken, line = merged_database.merge(
                    session, other_session, str(path), model, is_preview=options.preview
                )
    except (StoreError, UserError) as error:
        report.errors[str(path)] = str(error)
    else:
        report.taken += taken
        report.merged.append(line)
    return True
