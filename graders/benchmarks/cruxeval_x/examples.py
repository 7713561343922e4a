"""The few-shot examples, which are whole programs like the dataset's."""

from collections.abc import Sequence
from typing import Any

from graders.benchmarks.benchmark import Asked, Prompt, SupplementFile
from graders.benchmarks.cruxeval_x import dialects, programs
from graders.benchmarks.cruxeval_x.dialect import Dialect, Task
from graders.importing.entries import entries
from graders.importing.files import InputFile
from store.records import SupplementRecord


def is_in(file: InputFile) -> bool:
    """They have the dataset's shape and its first ids, so only their folder tells."""
    return next(iter(file.location.folders), "").lower().startswith("examples")


def read(file: InputFile, dialect: Dialect) -> SupplementFile:
    records = []
    for entry in entries(file.records):
        if len(programs.slots(code := entry.text("code"), dialect)) < len(Task):
            raise entry.error("no call or no expected value was found in its check")
        example = {"language": dialect.language, "code": code}
        records.append(SupplementRecord(("examples",), f"{dialect.short_name} {entry.key()}", example))
    return SupplementFile("few-shot examples", records)


def prompt(problem: Asked, supplements: Sequence[Any]) -> Prompt:
    dialect, task = dialects.BY_LANGUAGE[problem.language], Task(problem.group)
    examples = []
    for code in dict.fromkeys(each["code"] for each in supplements if each["language"] == problem.language):
        place = programs.slots(code, dialect)[task]
        examples.append(
            {"question": programs.with_hole(code, place, task, dialect).strip(), "answer": code[place]}
        )
    return Prompt(f"cruxeval-x-{task}", {"examples": examples, "hole": dialect.hole(task)})
