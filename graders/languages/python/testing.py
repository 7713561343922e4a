"""How test code in Python checks, fails and reports."""

import re

from graders.languages.python import literal_tests
from graders.languages.python.preludes import CONTEST
from graders.languages.testing import Convention, Harness
from graders.model.suite import Suite
from toolchains import languages
from toolchains.job import Files, SourceFile
from toolchains.languages.python import Prelude
from toolchains.languages.python.python_harness.ledger import TESTS
from toolchains.languages.python.python_harness.loading import PRELUDE

PYTHON = languages.BY_NAME["python"]
CONVENTION = Convention(
    failure=r"(?m)^AssertionError",
    statement=r'import os; os.write(2, f"""\nreport-{os.environ["VARIABLE"]} TEXT\n""".encode())',
    negation="not ({})",
    loose_checks=r"\Aassert ?\([^\0]*,[^\0]*\)\Z",  # This may assert a tuple, which is always true.
)


def python_files(code: str, prelude: str = "") -> Files:
    """Returns a program's files. The prelude is run before it, in the same namespace."""
    program = SourceFile("program.py", code.rstrip("\n") + "\n")
    return (program, Prelude.of(prelude)) if prelude else (program,)


def preludes(suite: Suite, code: str) -> Files:
    """Returns the prelude to run before a solution.

    A row's own prelude is an ordinary source file, since it is not trusted. Without one, a `Solution` class
    gets the imports that LeetCode gives it.
    """
    if suite.prelude:
        return (SourceFile(PRELUDE, suite.prelude),)
    is_of_leetcode = not suite.stdin_tests and re.search(r"(?m)^class Solution\b", code)
    return (Prelude.of(CONTEST),) if is_of_leetcode else ()


HARNESS = Harness(preludes=preludes, files=python_files, tests_file=TESTS, shortcut=literal_tests.outcome_of)
