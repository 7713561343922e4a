"""Lists the available exports, and writes one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from graders.benchmarks import registry
from graders.benchmarks.exports import Export, ExportSource, WriteExport
from graders.files.atomic import Content, require_other_than, write_files
from graders.files.formats import csv_lines, json_lines
from graders.model.errors import UserError
from graders.model.problem import RIVAL_MARK, Problem
from graders.model.text import counted
from graders.workspace.analysis.causes import Grouping, causes
from graders.workspace.analysis.scores import scores
from graders.workspace.exporting import figure, latex, own_rows, parquet, portable, report, rows, training
from graders.workspace.exporting.compressing import COMPRESSORS, compressed
from graders.workspace.exporting.page import doubts
from graders.workspace.exporting.page.writing import page
from graders.workspace.exporting.selected import Selected, TrainingOptions
from graders.workspace.selection import require_known_columns
from store import cases, problems, queries, tallies
from store.database import Database, Session
from store.filters import Filter, where

_BINARY = (".parquet", ".zip")
_DEFAULT_OPTIONS = TrainingOptions()


class Offer(NamedTuple):
    """An export that the user can choose, with the benchmark that provides it."""

    export: Export
    benchmark: str = ""
    """The benchmark that it belongs to, which is empty for an export that takes any benchmark's samples."""

    @property
    def holds(self) -> Filter:
        """The filter for the samples that this export can hold."""
        selection = where("benchmark", self.benchmark) if self.benchmark else Filter()
        return selection & where("group", *self.export.groups) if self.export.groups else selection

    def writes_problems(self, session: Session, selection: Filter) -> bool:
        """Returns whether the export has something to write of the selected problems, even with no sample."""
        if self.export.name == "rows":
            return any(problems.with_rows(session, selection))
        return self.export.name == "html" and doubts.is_audited(session, selection)


def offers() -> dict[str, Offer]:
    """Returns all exports by name: first each benchmark's own, and then the general ones."""
    special = [Offer(kind, benchmark.name) for benchmark in registry.every() for kind in benchmark.exports]
    return {offer.export.name: offer for offer in (*special, *map(Offer, _GENERAL_EXPORTS))}


def export(
    database: Database, name: str, selection: Filter, path: Path, options: TrainingOptions = _DEFAULT_OPTIONS
) -> str:
    """Writes an export, and returns a few words on what was written."""
    offer = offers()[name]
    require_other_than(database.files, path)
    with database.read() as session:
        source = _selected(session, offer, selection, path, options)
        written = write_files(offer.export.files(source))
    files = "" if written == [path] else f" ({counted(len(written), 'file')})"
    return _summary(f"{path}{files}", source)


def export_to_stdout(
    database: Database,
    name: str,
    selection: Filter,
    stdout: BinaryIO,
    options: TrainingOptions = _DEFAULT_OPTIONS,
) -> str:
    """Writes a single-file export to stdout, and returns a few words on what was written."""
    offer = offers()[name]
    path = Path(offer.export.default_path)
    if path.suffix in _BINARY and stdout.isatty():
        raise UserError(f"The export {name} is not text. Redirect stdout, or name a file with --out.")
    with database.read() as session:
        source = _selected(session, offer, selection, path, options)
        for target, content in offer.export.files(source):
            if target != path:
                raise UserError(f"The export {name} is several files. Name a folder with --out.")
            stdout.writelines(content)
    stdout.flush()
    return _summary("to stdout", source)


def _problems(session: Session, benchmark: str, selection: Filter) -> list[Problem]:
    """Reads a benchmark's problems.

    Where several datasets cover a group, it takes the one that the samples answer.
    """
    every = problems.of_benchmark(session, benchmark)
    contested = {(problem.group, problem.language) for problem in every if RIVAL_MARK in problem.dataset}
    counts = tallies.count_by(
        session, selection & where("paired", "yes"), "group", "fixed_language", "dataset"
    )
    used = {
        row[:2]: row.dataset for row in sorted(counts, key=lambda row: row.samples) if row[:2] in contested
    }
    return [
        problem
        for problem in every
        if used.get((problem.group, problem.language), problem.dataset) == problem.dataset
    ]


def _selected(
    session: Session, offer: Offer, selection: Filter, path: Path, options: TrainingOptions
) -> Selected:
    require_known_columns(session, selection)
    selection &= offer.holds
    current = scores(session, selection)
    if not (current.cells or offer.writes_problems(session, selection)):
        raise UserError(
            f"Nothing to export: no sample matches '{selection}'." if selection else "Nothing to export."
        )
    return Selected(
        path=path,
        selection=str(selection),
        cases=cases.selected(session, selection),
        scores=current,
        problems=partial(_problems, session, offer.benchmark, selection),
        causes=partial(causes, session, selection),
        kinds=partial(causes, session, selection, Grouping.KIND),
        toolchains=partial(queries.toolchains, session, selection),
        session=session,
        filter=selection,
        options=options,
    )


def _summary(place: str, source: Selected) -> str:
    if source.written:
        return " ".join([f"Wrote {place}: {', '.join(source.written)}.", *source.notes])
    totals = source.scores.overall.values()
    counts = {
        "ungraded": sum(score.ungraded for score in totals),
        "pending": sum(score.pending for score in totals),
        "overridden": sum(score.overridden for score in totals),
    }
    beside = "".join(f", {number:,} {name}" for name, number in counts.items() if number)
    wrote = f"Wrote {place}: {counted(sum(score.total for score in totals), 'sample')}{beside}."
    return " ".join([wrote, *source.notes])


def _csv(source: Selected) -> Content:
    return csv_lines(map(rows.result_row, source.cases))


def _json_lines(source: Selected) -> Content:
    sources = portable.OriginalReplies(source.session)
    return json_lines(rows.full_row(case) | {portable.KEY: sources.of(case)} for case in source.cases)


def _one_file(content: Callable[[Selected], Content]) -> WriteExport:
    def files(source: ExportSource) -> Iterator[tuple[Path, Content]]:
        assert isinstance(source, Selected)
        if compressor := COMPRESSORS.get(source.path.suffix.lower()):
            inner = replace(source, path=source.path.with_suffix(""))
            yield source.path, compressed(content(inner), compressor())
        else:
            yield source.path, content(source)

    return files


_GENERAL_EXPORTS = (
    Export("csv", "A row per sample, for a spreadsheet", "results.csv", _one_file(_csv)),
    Export(
        "jsonl", "A line per sample, with prompt, reply and code", "results.jsonl", _one_file(_json_lines)
    ),
    Export("markdown", "Scores, top causes and toolchain versions", "report.md", _one_file(report.markdown)),
    Export("html", "A report to send, with failures to browse", "report.html", _one_file(page)),
    Export("latex", "Tables of groups by models, for a paper", "scores.tex", _one_file(latex.tables)),
    Export("figure", "Trends and scores as .svg, .png or .pdf", "scores.svg", _one_file(figure.picture)),
    Export("parquet", "A typed row per sample, for a notebook", "results.parquet", _one_file(parquet.table)),
    Export(
        "rows", "Your rows with verdicts: .jsonl, .parquet, .csv", "rows.jsonl", _one_file(own_rows.content)
    ),
    Export("sft", "The best passes, for TRL: .jsonl or .parquet", "sft.jsonl", _one_file(training.sft)),
    Export("dpo", "Pairs of a pass and a failure, likewise", "dpo.jsonl", _one_file(training.dpo)),
)
