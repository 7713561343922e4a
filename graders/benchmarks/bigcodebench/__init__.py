"""BigCodeBench: Python functions that use libraries, with `unittest` classes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from graders.benchmarks import samples
from graders.benchmarks.benchmark import GradingContext
from graders.benchmarks.bigcodebench.library_set import LIBRARY_SET
from graders.benchmarks.programs import ProgramBenchmark, python_libraries
from graders.benchmarks.reader_types import ImportContext, Remark
from graders.benchmarks.rows import FileRow, Placing, results_in, tests_of
from graders.benchmarks.samples import Samples
from graders.files.inputs import InputFile
from graders.files.names import is_descriptive
from graders.model.details import Details
from graders.model.problem import Problem
from graders.model.verdict import Grading
from graders.replies.continuation import as_body

_SPLITS = ("complete", "instruct")
_GROUPS = (*_SPLITS, *(f"hard-{split}" for split in _SPLITS))
_INSTRUCTION = "You should write self-contained code starting with"
"""Every prompt of the split `instruct` has these words."""
_CALIBRATION = re.compile(r"\A.*?:\s*?\n\n    pass\n(?=.*?^def task_func\b)", re.DOTALL | re.MULTILINE)
"""The harness puts the signature and a `pass` before each solution that it records in its results."""


class BigCodeBenchDetails(Details):
    entry_point: str
    start: str
    """The imports, the signature and the docstring, which a reply may continue."""


class BigCodeBench(ProgramBenchmark):
    library_set = LIBRARY_SET

    def has_rows(self, file: InputFile) -> bool:
        """Says whether a file holds the dataset's rows. A dataset in its format may have any ids."""
        return file.has(*self.declared.known_by) and (self.has_ids(file) or not samples.reply_column(file))

    def add_replies(self, collected: Samples, row: FileRow, column: str, **place: Any) -> None:
        texts = row.replies(column)
        if results_in(row.file):
            texts = [_CALIBRATION.sub("", text[:20_000]) + text[20_000:] for text in texts]
        collected.add(row, texts, samples.published(row), **place)

    def groups(self, row: FileRow) -> Sequence[str]:
        return [f"hard-{split}" for split in _SPLITS] if row.file.has("q_idx") else _SPLITS

    def problem(self, row: FileRow, group: str) -> Problem:
        problem = super().problem(row, group)
        details = BigCodeBenchDetails(entry_point=row.key("entry_point"), start=problem.prompt).stored()
        prompt = row.nonblank_text(f"{group.removeprefix('hard-')}_prompt")
        return replace(problem, prompt=prompt, details=details)

    def placing(self, file: InputFile, context: ImportContext) -> Placing:
        """Decides which split replies answer, by the user's option, the prompts or the path.

        The word `instruct` in a model's name does not count.
        """
        if chosen := context.options.group_among(_GROUPS, "BigCodeBench"):
            return Placing(chosen)
        names = [name.lower() for name in (file.location.stem, *file.location.folders[:3])]
        telling = " ".join(
            name if is_descriptive(re.sub("|".join(_SPLITS), "", name)) else name.partition("bigcodebench")[2]
            for name in names
        )
        imported = {group for _, group in context.groups}
        has_only_hard = bool(imported) and imported.isdisjoint(_SPLITS)
        subset = "hard-" if file.mentions("hard") or file.has("q_idx") or has_only_hard else ""
        asked = (str(row.get("prompt")) for row in file.known_by[:20] if isinstance(row, dict))
        if any(_INSTRUCTION in prompt for prompt in asked):
            return Placing(f"{subset}instruct")
        if split := re.search("|".join(_SPLITS), telling):
            return Placing(subset + split[0])
        note = Remark(f"taken as {subset}complete; otherwise pass --group {subset}instruct")
        return Placing(f"{subset}complete", notes=[note])

    def libraries(self, problem: Problem | None, language: str) -> Sequence[str]:
        return python_libraries("\n".join([*self.references(problem), tests_of(problem)])) if problem else ()

    def run_reply(self, reply: str, problem: Problem, context: GradingContext) -> Grading:
        task = BigCodeBenchDetails.of(problem.details)
        return self.run_python(reply, {task.entry_point}, task.start, problem, context)

    def whole(self, solution: str, problem: Problem) -> str:
        return BigCodeBenchDetails.of(problem.details).start + solution

    def wrong(self, problem: Problem) -> str:
        return as_body(BigCodeBenchDetails.of(problem.details).start, "return object()")
