"""The export `rows`: the imported rows, with their verdicts after their own columns."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

from graders.files.atomic import Content
from graders.files.formats import csv_lines, json_lines
from graders.files.imported_rows import Unpacked, unpacked
from graders.model.finish import Finish
from graders.model.sample import Case
from graders.model.status import UNDECIDED, Status
from graders.model.text import counted
from graders.workspace.exporting.selected import Selected
from store import ordered_cases, problems
from store.ordered_cases import CaseWithRows

_PREFIX = "codeeval_"
"""This goes before the name of an added column if the rows already have a column of that name."""
_ADDED: Mapping[str, Callable[[Case], object]] = {
    "status": lambda case: str(case.sample.status),
    "passed": lambda case: None if case.sample.status in UNDECIDED else case.sample.status == Status.PASSED,
    "cause": lambda case: case.sample.cause,
    "blame": lambda case: str(case.sample.blame),
    "tests_passed": lambda case: case.sample.tests_passed if case.sample.tests_total else None,
    "tests_total": lambda case: case.sample.tests_total or None,
    "graded_by": lambda case: str(case.sample.graded_by),
    "lookup": lambda case: case.sample.lookup,
    "cut_off": lambda case: case.reply.finish is Finish.CUT_OFF,
    "flaw": lambda case: case.flaw,
    "model": lambda case: case.sample.model,
    "sample": lambda case: case.sample.id,
}
_REPLY = "reply"


def content(source: Selected) -> Content:
    """Writes the rows of the selected samples or, if there are none, those of the selected problems."""
    if not source.scores.cells:
        return _dataset_content(source)
    imported, without_rows = _own_columns(source)
    names = _free_names([*([_REPLY] if without_rows else []), *_ADDED], imported)
    if without_rows:
        source.notes.append(
            f"No imported row is stored for {counted(without_rows, 'sample')}, whose reply is in"
            f" `{names[_REPLY]}`. If a file was imported by an older release, import it again."
        )
    if renamed := [name for usual, name in names.items() if name != usual]:
        source.notes.append(f"The rows keep their own columns, so ours are named {', '.join(renamed)}.")
    return _in_format(source, _rows(source, names), [*imported, *names.values()])


def _dataset_content(source: Selected) -> Content:
    """Writes the rows of a dataset that has no replies, each with its problem's flaw."""
    columns, count = dict[str, object](), 0
    for _, _, stored in problems.with_rows(source.session, source.filter):
        columns |= dict.fromkeys(json.loads(stored.cells))
        count += 1
    flaw_column = _free_names(["flaw"], columns)["flaw"]
    source.written.append(counted(count, "problem"))

    def rows() -> Iterator[Unpacked]:
        for prompt, flaw, stored in problems.with_rows(source.session, source.filter):
            row = unpacked(stored, source.session.database.text, prompt=prompt)
            row.columns[flaw_column] = flaw
            yield row

    return _in_format(source, rows(), [*columns, flaw_column])


def _in_format(source: Selected, rows: Iterable[Unpacked], columns: Sequence[str]) -> Content:
    """Writes JSON Lines, unless the path ends with .parquet or .csv."""
    match source.path.suffix.lower():
        case ".parquet":
            return _parquet(source, rows, columns)
        case ".csv":
            return csv_lines({name: _cell(row.get(name)) for name in columns} for row, _ in rows)
    return json_lines(row for row, _ in rows)


def _own_columns(source: Selected) -> tuple[list[str], int]:
    """Lists the rows' columns, and counts the samples that have no row."""
    names, without_rows = dict[str, object](), 0
    for case, reply_row, problem_row in ordered_cases.as_imported(source.session, source.filter):
        row = reply_row or problem_row
        names |= dict.fromkeys(json.loads(row.cells) if row else _question(case))
        without_rows += reply_row is None
    return list(names), without_rows


def _free_names(wanted: Iterable[str], taken: Collection[str]) -> dict[str, str]:
    """Returns a name for each added column that the rows do not use already.

    Case is ignored, since spreadsheets and the import ignore it.
    """
    lowered, names = {name.strip().lower() for name in taken}, {}
    for usual in wanted:
        names[usual] = usual
        while names[usual] in lowered:
            names[usual] = _PREFIX + names[usual]
    return names


def _question(case: Case) -> dict[str, Any]:
    return {"id": case.sample.key, "prompt": case.prompt}


def _rows(source: Selected, names: Mapping[str, str]) -> Iterator[Unpacked]:
    fetch = lru_cache(maxsize=4)(source.session.database.text)
    for _, group in groupby(ordered_cases.as_imported(source.session, source.filter), _place):
        samples = list(group)
        case, reply_row, problem_row = samples[0]
        if reply_row:
            row = unpacked(reply_row, fetch, prompt=case.reply.prompt, reply=case.reply.text)
        elif problem_row and case.problem:
            row = unpacked(problem_row, fetch, prompt=case.problem.prompt)
        else:
            row = Unpacked(_question(case), "")
        if reply_row is None:
            row.columns[names[_REPLY]] = case.reply.text
        row.columns.update((names[name], _added(value_of, samples)) for name, value_of in _ADDED.items())
        yield row


def _place(sample: CaseWithRows) -> object:
    """Returns a key that the samples of one imported row share."""
    stored, row = sample.case.sample, sample.reply_row
    return (stored.source_id, stored.position, stored.group) if row and row.rollouts else stored.id


def _added(value_of: Callable[[Case], object], samples: Sequence[CaseWithRows]) -> object:
    """Returns an added column's value. For several replies it is a list, with null for any not selected."""
    case, row, _ = samples[0]
    if row is None or row.rollouts is None:
        return value_of(case)
    values = {sample.reply_row.rollout: value_of(sample.case) for sample in samples if sample.reply_row}
    return [values.get(number) for number in range(row.rollouts)]


def _parquet(source: Selected, rows: Iterable[Unpacked], order: Sequence[str]) -> Content:
    from graders.files import arrow  # imported here, since pyarrow would slow every start
    from graders.workspace.exporting import any_parquet

    @cache
    def types_in(digest: str) -> dict[str, Any]:
        schema = arrow.schema_of(source.session.database.text(digest)) if digest else ()
        return {field.name: field.type for field in schema}

    return any_parquet.content(((row, types_in(schema)) for row, schema in rows), order)


def _cell(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value
