"""The kinds of export."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from graders.analysis.scores import scores
from graders.benchmarks import codeapex, cruxeval_x, multicodeif
from graders.benchmarks.codeapex import exports as codeapex_exports
from graders.benchmarks.cruxeval_x import exports as cruxeval_x_exports
from graders.benchmarks.multicodeif import exports as multicodeif_exports
from graders.errors import UserError
from graders.exporting import formats, report, rows
from graders.exporting.atomic import Content, require_other_than, write_files
from graders.exporting.material import Material
from graders.text import counted
from store import queries
from store.database import Database
from store.filters import Filter, where


@dataclass(frozen=True)
class Kind:
    description: str
    default_name: str
    files: Callable[[Material], Iterable[tuple[Path, Content]]]
    holds: Filter = field(default_factory=Filter)
    """The samples that can stand in it."""


def _details(material: Material) -> Iterable[tuple[Path, Content]]:
    files = multicodeif_exports.details(material.cases, material.scores, material.path)
    return ((path, formats.json_document(entries)) for path, entries in files)


def _one_file(content: Callable[[Material], Content]) -> Callable[[Material], Iterable[tuple[Path, Content]]]:
    return lambda material: [(material.path, content(material))]


KINDS = {
    "aggregate": Kind(
        "MultiCodeIF's scores by model and constraint",
        "compilation_results.json",
        _one_file(lambda m: formats.json_document(multicodeif_exports.aggregate(m.scores))),
        where("benchmark", multicodeif.NAME),
    ),
    "details": Kind(
        "MultiCodeIF's folder of per-reply results",
        "compilation_details",
        _details,
        where("benchmark", multicodeif.NAME),
    ),
    "codabench": Kind(
        "CRUXEval-X's submission",
        "submission.zip",
        cruxeval_x_exports.codabench,
        where("benchmark", cruxeval_x.NAME),
    ),
    "cruxeval-x": Kind(
        "CRUXEval-X's folder of result files",
        "infer_results",
        cruxeval_x_exports.result_files,
        where("benchmark", cruxeval_x.NAME),
    ),
    "codeapex": Kind(
        "CodeApex's multiple-choice submission",
        "submission.json",
        codeapex_exports.submission,
        where("benchmark", codeapex.NAME) & where("group", *codeapex.reading.CHOICE),
    ),
    "csv": Kind(
        "A row per sample, for a spreadsheet",
        "results.csv",
        _one_file(lambda m: formats.csv_lines(map(rows.result_row, m.cases))),
    ),
    "jsonl": Kind(
        "A line per sample, with prompt, reply and code",
        "results.jsonl",
        _one_file(lambda m: formats.json_lines(map(rows.full_row, m.cases))),
    ),
    "markdown": Kind("Scores, top causes and toolchain versions", "report.md", _one_file(report.markdown)),
}


def export(database: Database, kind_name: str, selection: Filter, path: Path) -> str:
    """Returns a few words on what was written."""
    kind = KINDS[kind_name]
    require_other_than(database, path)
    selection &= kind.holds
    with database.read() as session:
        current = scores(session, selection)
        if not current.cells:
            raise UserError(
                f"Nothing to export: no sample matches '{selection}'." if selection else "Nothing to export."
            )
        material = Material(session, selection, path, queries.cases(session, selection), current)
        written = write_files(kind.files(material))
    totals = current.overall.values()
    files = "" if written == [path] else f" ({counted(len(written), 'file')})"
    undecided = {"ungraded": sum(s.ungraded for s in totals), "pending": sum(s.pending for s in totals)}
    beside = "".join(f", {number:,} {name}" for name, number in undecided.items() if number)
    wrote = f"Wrote {path}{files}: {counted(sum(s.total for s in totals), 'sample')}{beside}."
    return " ".join([wrote, *material.notes])
