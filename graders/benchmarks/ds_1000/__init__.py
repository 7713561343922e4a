"""DS-1000: snippets for Python's data science libraries, which each problem puts into a template."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from graders.benchmarks import samples
from graders.benchmarks.benchmark import GradingContext
from graders.benchmarks.programs import ProgramBenchmark, python_libraries
from graders.benchmarks.reader_types import Fit, ImportOptions
from graders.benchmarks.rows import FileRow, tests_of
from graders.files.columns import ROLES
from graders.files.inputs import InputFile
from graders.judges.readings import grade_extracted
from graders.model.cause import Cause
from graders.model.problem import Problem
from graders.model.status import Status
from graders.model.suite import StdinTest
from graders.model.verdict import Grading, Verdict
from graders.replies.answer import answer_of
from graders.replies.program import Program

_DRIVER = Path(__file__).with_name("driver.py")
_LACKS_RESULT = "in test_execution\nKeyError: 'result'\n"
"""The end of the traceback when the snippet has not set the variable `result`."""
_MARK = "DS-1000 reports: "
_TESTS = f"failure = failed_check(context, snippet())\nassert not failure, {_MARK!r} + failure"


class Ds1000(ProgramBenchmark):
    def has_ids(self, file: InputFile) -> bool:
        """Says whether a file has DS-1000's ids. Other datasets have a `metadata.problem_id` too."""
        return any(samples.ids(file, "metadata.perturbation_origin_id"))

    def fit_without_rows(self, file: InputFile, options: ImportOptions) -> Fit | None:
        is_named = options.benchmark and not samples.has_tests(file)
        return Fit.SURE if is_named else super().fit_without_rows(file, options)

    def reply_column(self, file: InputFile, options: ImportOptions | None) -> str:
        return super().reply_column(file, options) or ("code" if file.has("code") else "")

    def key(self, row: FileRow) -> str:
        plain = [name for name in ROLES["id"] if name in row.fields and "metadata" not in row.fields]
        return row.key(plain[0]) if plain else super().key(row)

    def groups(self, row: FileRow) -> Sequence[str]:
        return ["DS-1000"]

    def libraries(self, problem: Problem | None, language: str) -> Sequence[str]:
        return python_libraries(tests_of(problem))

    def whole(self, solution: str, problem: Problem) -> str:
        return f"def snippet():\n    return {_literal(solution)}\n\n\n{_DRIVER.read_text(encoding='utf-8')}"

    def run(self, code: str, problem: Problem, context: GradingContext) -> Grading:
        tests = f"context = {_literal(tests_of(problem))}\n{_TESTS}"
        return _explained((yield from self.run_tests(code, tests, problem, context)))

    def run_reply(self, reply: str, problem: Problem, context: GradingContext) -> Grading:
        snippet = snippet_in(reply)
        program = Program(self.whole(snippet, problem)) if snippet.strip() else None
        return grade_extracted(program, lambda code: self.run(code, problem, context))

    def wrong(self, problem: Problem) -> str:
        return self.whole("", problem)


def _explained(verdict: Verdict) -> Verdict:
    """Rewrites a failure's message to show the problem's own check, and not our code that calls it."""
    if verdict.status is Status.RUNTIME_ERROR and _LACKS_RESULT in verdict.message:
        message = f"The snippet does not set the variable `result`.\n\n{verdict.message}"
        return replace(verdict, cause=Cause("result is not set"), message=message, summary="")
    _, is_reported, report = verdict.message.partition(f"\n{_MARK}")
    if verdict.status is not Status.WRONG_ANSWER or not is_reported:
        return verdict
    summary = report.partition("\n")[0]
    tests = tuple(replace(result, test=StdinTest.of(summary, ""), name=summary) for result in verdict.tests)
    return replace(verdict, message=report, summary="", tests=tests)


def _literal(code: str) -> str:
    """Writes code as a string literal that keeps its lines.

    The lines matter because a job gets only the libraries whose imports can be seen in it. The string is raw
    where it can be, since the user sees and edits the snippet.
    """
    if re.fullmatch(r"[\n\t -~]*", code) and "'''" not in code and not code.endswith(("'", "\\")):
        return f"r'''{code}'''"
    lines = (line.encode("unicode_escape").decode().replace("'", "\\'") for line in code.split("\n"))
    return "'''" + "\n".join(lines) + "'''"


def snippet_in(reply: str) -> str:
    """Cuts the snippet out of a reply by the publishers' rule.

    Unlike theirs, it may open with a bare fence.
    """
    text = re.sub(r"\A\s*```(?:py)?(?=\n)", "", answer_of(reply).partition("</code>")[0])
    text = text.replace("```python", "").partition("```")[0]
    return text.partition("\nEND SOLUTION")[0].replace("<code>", "")
