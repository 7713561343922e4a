"""Exports answers as a Codabench zip, and verdicts as CRUXEval-X's result files."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

from graders.benchmarks.cruxeval_x import dialects, programs
from graders.benchmarks.cruxeval_x.dialect import Dialect, Direction
from graders.benchmarks.cruxeval_x.grading import question_and_answer
from graders.benchmarks.exports import Export, ExportSource
from graders.files.atomic import Content
from graders.files.formats import json_document
from graders.model.errors import UserError
from graders.model.sample import Case
from graders.model.status import SUCCEEDED, UNDECIDED, Status
from graders.model.text import counted

IDS = 800
_ERRORS = {
    Status.COMPILE_ERROR: "SyntaxError",
    Status.WRONG_ANSWER: "AssertionError",
    Status.TIMEOUT: "Timeout",
}

Entry = dict[str, Any]


class _Describe(Protocol):
    def __call__(self, case: Case, asked: str, answer: str, task: Direction, dialect: Dialect) -> Entry: ...


def _codabench(source: ExportSource) -> Iterator[tuple[Path, Content]]:
    def submitted(case: Case, asked: str, answer: str, task: Direction, dialect: Dialect) -> Entry:
        return {"code": asked, "answer": answer}

    files = _files(source, submitted, absent={})
    source.note_answers_only()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, entries in files.items():
            archive.writestr(name, b"".join(json_document(entries, indent=4)))
    yield source.path, [buffer.getvalue()]


def _result_files(source: ExportSource) -> Iterator[tuple[Path, Content]]:
    def result(case: Case, asked: str, answer: str, task: Direction, dialect: Dialect) -> Entry:
        status = case.sample.status
        entry: Entry = {"res": 0 if status in UNDECIDED else status in SUCCEEDED}
        if entry["res"] is False:
            entry |= {"error": _ERRORS.get(status, "Exception"), "error_message": case.diagnosis}
        if case.sample.overridden:
            entry["overridden"] = True
        return entry | {"code": programs.fill(asked, answer, task, dialect), "answer": answer}

    for name, entries in _files(source, result, absent={"res": 0}).items():
        if any("answer" in entry for entry in entries):
            yield source.path / name, json_document(entries, indent=4)


CODABENCH = Export("codabench", "CRUXEval-X's submission", "submission.zip", _codabench)
RESULT_FILES = Export("cruxeval-x", "CRUXEval-X's folder of result files", "infer_results", _result_files)


def _files(source: ExportSource, describe: _Describe, absent: Entry) -> dict[str, list[Entry]]:
    """Returns the entries of all 38 files by file name, each with every id in order.

    Raises UserError for a sample that has no place in any of them.
    """
    source.require_one("model")
    files = {
        (dialect.language, task): [{"id": number, **absent} for number in range(IDS)]
        for dialect in dialects.ALL
        for task in Direction
    }
    extra = 0
    for case in source.cases:
        sample, asked_and_answered = case.sample, question_and_answer(case.reply, case.problem)
        dialect, task = dialects.BY_LANGUAGE[sample.fixed_language], Direction(sample.group)
        place = f"{dialect.short_name}_{task}, id {sample.key}"
        if not (
            sample.key.isascii() and sample.key.isdigit() and len(sample.key) < 9 and int(sample.key) < IDS
        ):
            raise UserError(f"{place}: the leaderboard's ids are 0 to {IDS - 1}. Nothing was written.")
        if asked_and_answered is None:
            raise UserError(f"{place}: its question is unknown; import the dataset. Nothing was written.")
        entries = files[dialect.language, task]
        if "answer" in entries[int(sample.key)]:
            extra += 1
        else:
            entries[int(sample.key)] = {
                "id": int(sample.key),
                **describe(case, *asked_and_answered, task, dialect),
            }

    answered = {(*file, str(e["id"])) for file, entries in files.items() for e in entries if "answer" in e}
    known = {(problem.language, problem.group, problem.key) for problem in source.problems()}
    total = len(files) * IDS
    left_out = f"{counted(total - len(answered), 'entry', 'entries')} of {total:,} left out, by id only"
    unanswered = f"; {len(known - answered):,} of them are problems of the imported dataset" if known else ""
    source.notes.append(f"{left_out}{unanswered}.")
    if extra:
        source.notes.append(f"Only each problem's first sample is taken: {extra:,} others are not.")
    return {
        f"{dialects.BY_LANGUAGE[language].short_name}_{task}.json": e for (language, task), e in files.items()
    }
