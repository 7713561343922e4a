"""Reads the few-shot examples, which are whole programs like those of the dataset."""

from collections.abc import Sequence

from graders.benchmarks.cruxeval_x import dialects, programs
from graders.benchmarks.cruxeval_x.dialect import Dialect, Direction
from graders.benchmarks.reader_types import SupplementFile
from graders.files.entries import entries
from graders.files.inputs import InputFile
from graders.model.problem import Problem, Supplement
from graders.model.prompt import Prompt


def is_in(file: InputFile) -> bool:
    """Tells whether a file is in a folder of few-shot examples.

    Only the folder can tell, since examples have the dataset's shape and reuse its first ids.
    """
    return next(iter(file.location.folders), "").lower().startswith("examples")


def read(file: InputFile, dialect: Dialect) -> SupplementFile:
    records = []
    for entry in entries(file.records):
        if len(programs.slots(code := entry.text("code"), dialect)) < len(Direction):
            raise entry.error("no call or no expected value was found in its check")
        key = f"{dialect.short_name} {entry.key()}"
        records.append(Supplement(groups=("examples",), key=key, text=code, language=dialect.language))
    return SupplementFile("few-shot examples", records)


def prompt(problem: Problem, supplements: Sequence[Supplement]) -> Prompt:
    dialect, task = dialects.BY_LANGUAGE[problem.language], Direction(problem.group)
    examples = []
    for code in dict.fromkeys(
        example.text for example in supplements if example.language == problem.language
    ):
        place = programs.slots(code, dialect)[task]
        examples.append(
            {"question": programs.with_hole(code, place, task, dialect).strip(), "answer": code[place]}
        )
    return Prompt(f"cruxeval-x-{task}", {"examples": examples, "hole": dialect.hole(task)})
