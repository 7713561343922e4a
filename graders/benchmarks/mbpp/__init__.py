"""MBPP, full and sanitized: short Python functions, each with a few assertions."""

import re
from collections.abc import Sequence
from dataclasses import replace

from graders.benchmarks import samples
from graders.benchmarks.benchmark import GradingContext
from graders.benchmarks.programs import ProgramBenchmark
from graders.benchmarks.reader_types import Fit, ImportContext, ImportOptions, Remark
from graders.benchmarks.rows import FileRow, Placing
from graders.files.inputs import InputFile
from graders.model.details import Details
from graders.model.problem import Problem, Supplement
from graders.model.prompt import Prompt
from graders.model.verdict import Grading

FULL, SANITIZED = GROUPS = ("full", "sanitized")
_LAST_IDS = {"prompt": 10, "test": 510, "validation": 600, "train": 974}
"""The last problem id of each of the publisher's splits."""


class Shown(Details):
    assertions: list[str]


class Mbpp(ProgramBenchmark):
    def has_ids(self, file: InputFile) -> bool:
        return file.has("task_id") and all(map(str.isdecimal, samples.ids(file)))

    def has_rows(self, file: InputFile) -> bool:
        is_ours = super().has_rows(file) and not file.has("test") and samples.is_in_python(file)
        return is_ours and bool(file.count("text", "prompt"))

    def fit_without_rows(self, file: InputFile, options: ImportOptions) -> Fit | None:
        is_table = samples.has_tests(file) or not samples.is_in_python(file)
        return Fit.POSSIBLE if self.has_ids(file) and (options.benchmark or not is_table) else None

    def groups(self, row: FileRow) -> Sequence[str]:
        return [SANITIZED if row.file.count("test_imports", "source_file") else FULL]

    def problem(self, row: FileRow, group: str) -> Problem:
        setup = [*row.lines("test_imports"), *filter(None, [row.text("test_setup_code")])]
        prompt = row.nonblank_text("text" if row.file.has("text") else "prompt")
        usual = replace(row, fields=row.fields | {"prompt": prompt, "test_imports": setup})
        key, details = self.key(row), Shown(assertions=[*setup, *row.lines("test_list")]).stored()
        level = next(
            (name for name, last in _LAST_IDS.items() if key.isdecimal() and int(key[:9]) <= last), ""
        )
        return replace(super().problem(usual, group), level=level, details=details)

    def placing(self, file: InputFile, context: ImportContext) -> Placing | None:
        if self.has_rows(file):
            return Placing()
        keys, options = set(samples.ids(file)), context.options
        fitting = [
            name for name in GROUPS if keys <= {problem.key for problem in context.problems(name, "python")}
        ]
        is_meant = options.benchmark or file.mentions("mbpp")
        if not (is_meant or (fitting and self.reply_column(file, options) in ("completion", "solution"))):
            return None
        notes = [] if is_meant else [Remark("taken for MBPP's, since its ids are")]
        group = options.group_among(GROUPS, "MBPP") or (fitting[0] if len(fitting) == 1 else "")
        if group or file.mentions(SANITIZED):
            return Placing(group or SANITIZED, notes=notes)
        note = f"taken as answers to the {FULL} set; for the other, pass --group {SANITIZED}"
        return Placing(FULL, notes=[note, *notes])

    def run_reply(self, reply: str, problem: Problem, context: GradingContext) -> Grading:
        text = reply.partition("[DONE]")[0].rpartition("[BEGIN]")[2]  # the marks of the paper's own prompt
        return super().run_reply(text, problem, context)

    def whole(self, solution: str, problem: Problem) -> str:
        return solution

    def wrong(self, problem: Problem) -> str:
        names = re.findall(r"(?m)^def (\w+)", problem.reference)
        return "\n".join(f"def {name}(*arguments, **named): return None" for name in names)

    def prompt(self, problem: Problem, supplements: Sequence[Supplement]) -> Prompt:
        return Prompt("mbpp-original", {"assertions": Shown.of(problem.details).assertions})
