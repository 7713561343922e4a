"""HumanEval-X and HumanEvalPack: HumanEval, rewritten by hand in five more languages."""

import re
from collections.abc import Sequence
from dataclasses import replace

from graders.benchmarks.benchmark import GradingContext, Section
from graders.benchmarks.humanevalpack import assembling
from graders.benchmarks.programs import ProgramBenchmark
from graders.benchmarks.reader_types import ImportContext
from graders.benchmarks.rows import FileRow, Placing, tests_of
from graders.files.inputs import InputFile
from graders.judges import test_code
from graders.judges.readings import grade_extracted
from graders.languages.python.given_code import with_given_functions
from graders.model.details import Details
from graders.model.problem import Problem
from graders.model.suite import Suite
from graders.model.verdict import Grading
from graders.replies.continuation import continued, function_of
from graders.replies.parsed import parse_reply
from toolchains.blob import Blob

_GROUPS = ("Python", "CPP", "Go", "Java", "JavaScript", "Rust")


class RepairDetails(Details):
    buggy_solution: str = ""


class HumanEvalPack(ProgramBenchmark):
    def language_of(self, row: FileRow) -> str:
        if (group := self.groups(row)[0]) not in _GROUPS:
            raise row.error(f"its id {self.key(row)} must begin with one of {', '.join(_GROUPS)}")
        return group.lower()

    def problem(self, row: FileRow, group: str) -> Problem:
        problem = super().problem(row, group)
        is_only_comment = problem.language == "rust" and not problem.prompt.rstrip().endswith("{")
        prompt = problem.prompt + (row.nonblank_text("declaration") if is_only_comment else "")
        suite = Suite(Blob(tests_of(problem).lstrip("\n")))
        details = RepairDetails(buggy_solution=row.text("buggy_solution")).stored()
        return replace(problem, prompt=prompt, suite=suite, details=details)

    def placing(self, file: InputFile, context: ImportContext) -> Placing:
        task = re.search("humaneval(fix|explain)", file.location.stem.lower())
        return Placing(variant=task[1] if task else "")

    def libraries(self, problem: Problem | None, language: str) -> Sequence[str]:
        return ["rand"] if language == "rust" and re.search(r"\brand::", tests_of(problem)) else []

    def run(self, code: str, problem: Problem, context: GradingContext) -> Grading:
        tests, language = tests_of(problem), problem.language
        code, tests = assembling.prepared(test_code.solution_in(code, tests, language), tests, language)
        if language == "python":
            tests = with_given_functions(tests, problem.prompt, function_of(problem.prompt, language))
        return self.run_tests(code, tests, problem, context)

    def run_reply(self, reply: str, problem: Problem, context: GradingContext) -> Grading:
        prompt, language = problem.prompt, problem.language
        if language == "python":
            return self.run_python(reply, {function_of(prompt, language)}, prompt, problem, context)
        continuation = continued(prompt, parse_reply(reply), language)
        program = assembling.closed(continuation, language) if continuation else None
        return grade_extracted(program, lambda code: self.run(code, problem, context))

    def wrong(self, problem: Problem) -> str:
        buggy = RepairDetails.of(problem.details).buggy_solution
        return buggy and problem.prompt + buggy

    def sections(self, problem: Problem) -> Sequence[Section]:
        buggy = RepairDetails.of(problem.details).buggy_solution
        return [Section("Buggy solution", buggy)] if buggy else []
