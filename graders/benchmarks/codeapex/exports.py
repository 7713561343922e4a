"""The multiple-choice submission."""

from collections.abc import Iterator
from pathlib import Path

from graders.benchmarks import codeapex
from graders.benchmarks.codeapex.choices import CATEGORIES, letter
from graders.benchmarks.codeapex.reading import CHOICE, in_id_order
from graders.errors import UserError
from graders.exporting.atomic import Content
from graders.exporting.formats import json_document
from graders.exporting.material import Material
from graders.text import counted
from store import imports


def submission(material: Material) -> Iterator[tuple[Path, Content]]:
    material.require_one("model")
    material.require_one("group")
    known = (
        problem
        for group in CHOICE
        for problem in imports.problems(material.session, codeapex.NAME, group, "")
    )
    questions = in_id_order({problem.key: problem.level for problem in known})
    if not questions:
        raise UserError("A submission lists its answers by category, so import CodeApex's questions first.")
    letters: dict[str, str] = {}
    for case in material.cases:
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
        material.notes.append(f"{counted(blank, 'question')} without an answer left blank.")
    yield material.path, [b"".join(json_document(document, indent=4)).rstrip()]
