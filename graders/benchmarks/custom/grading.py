"""A reply with the tests that its row brought."""

import re

from graders import comparing, compilation, execution
from graders.benchmarks.cruxeval_x import dialects, programs
from graders.replies.blocks import Block, blocks
from graders.replies.program import program
from graders.verdict import Grading, Verdict
from store.queries import Case
from store.status import Status
from toolchains import languages

_ENDS_ITSELF = re.compile(r"exit|quit|unittest|pytest|\breturn\b", re.IGNORECASE)


def grade(case: Case, language: str, seconds: float | None) -> Grading:
    tests, found = case.reply.details.get("tests"), blocks(case.reply.text)
    if not tests or not found or language not in languages.BY_NAME:
        return (yield from compilation.grade(case.reply.text, language, seconds))
    code = "\n\n".join(block.code for block in program(found, language).needed())
    if isinstance(tests, str):
        code += f"\n\n{_self_starting(tests) if language == 'python' else tests}"
    return (yield from try_code(case, language, code, seconds))


def try_code(case: Case, name: str, code: str, seconds: float | None) -> Grading:
    tests, language = case.reply.details.get("tests"), languages.BY_NAME.get(name)
    if not tests:
        return (yield from compilation.try_code(case, name, code, seconds))
    if language is None:
        return compilation.without_language(name, Block(code))
    if (dialect := dialects.BY_LANGUAGE.get(name)) is None:
        return Verdict(Status.UNGRADED, "unsupported language", f"{language.title} cannot be executed.")
    code = language.source(programs.without_proof(code, dialect))
    if not isinstance(tests, str):
        return (yield from comparing.run_tests(language, code, tests, execution.limits(seconds)))
    # Only where a statement can follow the tests is there proof that they were reached.
    provable = not dialect.closers and not _ENDS_ITSELF.search(tests)
    proved = (provable and programs.proved(code, dialect)) or programs.Proved(code, "")
    return (
        yield from execution.run(language, language.file(proved.code), seconds, proved.token, dialect.failed)
    )


def _self_starting(tests: str) -> str:
    """Tests that wait for a test runner would pass by never running."""
    if "TestCase" in tests and "unittest.main" not in tests:
        return f"{tests}\n\nimport unittest\nunittest.main()"
    called = set(re.findall(r"(?m)^[ \t]*+(\w+)\(", tests))
    waiting = [name for name in re.findall(r"(?m)^def (test\w*)\(\)", tests) if name not in called]
    return "\n".join([tests, *(f"{name}()" for name in waiting)])
