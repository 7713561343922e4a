"""MultiPL-E: HumanEval and MBPP, translated. A reply may bring its own prompt and tests."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from graders.benchmarks.benchmark import GradingContext, edited_code
from graders.benchmarks.multipl_e.reading import MultiplEReader, Stops
from graders.benchmarks.rows import tests_of
from graders.judges import suites
from graders.judges.readings import grade_extracted
from graders.model.cause import FLAWED_PROBLEM
from graders.model.problem import Problem, Supplement
from graders.model.prompt import Prompt
from graders.model.reply import Reply
from graders.model.status import Blame, Status
from graders.model.suite import Suite
from graders.model.verdict import Checking, Grading, Jobs, Verdict
from graders.replies.continuation import Continued, continued
from graders.replies.parsed import parse_reply
from toolchains.blob import Blob

_STUBS = {
    "cpp": "throw 1;",
    "csharp": "throw new System.Exception();",
    "java": "throw new RuntimeException();",
    "scala": "???",
    "rust": "panic!()",
    "swift": "fatalError()",
    "bash": "echo codeeval",
    "d": "{ assert(0); }",
    "go": "panic(1)\n}",
    "javascript": "throw 1;\n}",
    "typescript": "throw 1;\n}",
    "php": "throw new Exception();\n}",
    "perl": "die;\n}",
    "r": '\nstop("wrong")\n}',
    "racket": '(error "wrong"))',
    "ruby": "raise\nend",
    "lua": "error()\nend",
    "julia": "error()\nend",
    "python": "raise ValueError",
}
"""For each language, a function body that compiles with any signature and is never right."""
_NULL_IN_TESTS = re.compile(r".*NullReferenceException.*\n *+at Problem\.Main\(")


class MultiplE(MultiplEReader):
    has_problems = False

    def needs_problem(self, reply: Reply) -> bool:
        return reply.suite is None

    def grade(self, reply: Reply, problem: Problem | None, context: GradingContext) -> Grading:
        asked, program = _asked(reply, problem), _program(reply, problem, context.language)
        verdict = yield from grade_extracted(
            program.program if program else None,
            lambda code: suites.grade_program(
                code, context.language, _tests(asked, program), context.seconds
            ),
        )
        if flaw := (yield from _flaw_behind(verdict, asked, context.language)):
            message = f"The problem is flawed: {flaw}.\n\n{verdict.message}"
            return replace(verdict, status=Status.UNGRADED, cause=FLAWED_PROBLEM, summary="", message=message)
        return verdict

    def grade_edited(
        self, reply: Reply, problem: Problem | None, context: GradingContext, files: Mapping[str, str]
    ) -> Grading | Verdict:
        tests = _tests(_asked(reply, problem), _program(reply, problem, context.language))
        return suites.grade_program(edited_code(files), context.language, tests, context.seconds)

    def check(self, problem: Problem, seconds: float | None) -> Checking:
        """Checks a problem with a function that must compile and fail, as there is no reference."""
        if problem.language not in _STUBS:
            return None
        verdict = yield from _grade_stub(problem, problem.language, seconds)
        if verdict.status is Status.PASSED:
            return "it accepts a wrong answer"
        if verdict.cause is None or verdict.cause.blame in (Blame.MACHINE, Blame.DEPENDENCY):
            return None
        is_flawed = verdict.status in (Status.COMPILE_ERROR, Status.UNGRADED)
        return f"no solution can pass ({verdict.cause.text})" if is_flawed else ""

    def prompt(self, problem: Problem, supplements: Sequence[Supplement]) -> Prompt:
        return Prompt(self.name, {"stop_tokens": list(Stops.of(problem.details).stop_tokens)})


def _grade_stub(asked: Reply | Problem, language: str, seconds: float | None) -> Grading:
    return suites.grade_program(
        f"{asked.prompt}    {_STUBS[language]}\n", language, _tests(asked, None), seconds
    )


def _flaw_behind(verdict: Verdict, asked: Reply | Problem, language: str) -> Jobs[str]:
    """Returns the flaw of the problem that explains a failure, or nothing.

    There is no reference solution to run.
    """
    if verdict.status is Status.COMPILE_ERROR and verdict.cause and language in _STUBS:
        stub = yield from _grade_stub(asked, language, None)
        is_same = stub.status is Status.COMPILE_ERROR and stub.summary == verdict.summary
        return "its prompt does not compile, whatever completes it" if is_same else ""
    if _NULL_IN_TESTS.match(verdict.message) and ".Equals(null)" in tests_of(asked):
        return "its tests call `Equals` on the null that they expect"
    return ""


def _asked(reply: Reply, problem: Problem | None) -> Reply | Problem:
    """Returns the reply or its problem, whichever has the prompt, the tests and the stop tokens."""
    return reply if reply.suite or problem is None else problem


def _program(reply: Reply, problem: Problem | None, language: str) -> Continued | None:
    asked = _asked(reply, problem)
    return continued(asked.prompt, parse_reply(reply.text), language, Stops.of(asked.details).stop_tokens)


def _tests(asked: Reply | Problem, program: Continued | None) -> Suite:
    """Returns the tests, without the brace by which they close the function if the reply has closed it."""
    assert asked.suite
    if not (program and program.is_whole):
        return asked.suite
    return replace(asked.suite, code=Blob(re.sub(r"\A\s*\}[ \t]*\n?", "", tests_of(asked))))
