"""Exports multiple-choice answers as a submission to CodeApex."""

from collections.abc import Iterator
from pathlib import Path

from graders.benchmarks.codeapex.choices import CATEGORIES, letter
from graders.benchmarks.codeapex.reading import CHOICE, in_id_order
from graders.benchmarks.exports import Export, ExportSource
from graders.files.atomic import Content
from graders.files.formats import json_document
from graders.model.errors import UserError
from graders.model.text import counted


def _submission(source: ExportSource) -> Iterator[tuple[Path, Content]]:
    source.require_one("model")
    source.require_one("group")
    questions = in_id_order(
        {problem.key: problem.level for problem in source.problems() if problem.group in CHOICE}
    )
    if not questions:
        raise UserError("A submission lists its answers by category, so import CodeApex's questions first.")
    letters: dict[str, str] = {}
    for case in source.cases:
        if case.sample.key not in questions:
            raise UserError(f"No question has the id {case.sample.key}. Nothing was written.")
        letters.setdefault(case.sample.key, letter(case.reply.text))
    document = {
        name: dict(
            enumerate(letters.get(key, "") for key, category in questions.items() if category == level)
        )
        for level, name in CATEGORIES.items()
    }
    if blank := sum(not letters.get(key) for key in questions):
        source.notes.append(f"{counted(blank, 'question')} without an answer left blank.")
    source.note_answers_only()
    yield source.path, [b"".join(json_document(document, indent=4)).rstrip()]


SUBMISSION = Export(
    "codeapex", "CodeApex's multiple-choice submission", "submission.json", _submission, CHOICE
)
