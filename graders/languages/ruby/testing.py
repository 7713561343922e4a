"""How test code in Ruby checks, fails and reports."""

import re

from graders.languages.ruby import modules
from graders.languages.testing import Convention, Form, Pair, with_lines, without
from graders.syntax.source import Source

CONVENTION = Convention(
    failure=r"\b[1-9]\d* failures",
    statement=r'STDERR.write("\nreport-" + ENV["VARIABLE"] + " TEXT\n");',
    closers="end end",
    loose_checks="===",
)


def adapt(pair: Pair) -> Pair:
    solution, tests = without(pair.solution, r"(?ms)^__END__\b.*"), pair.tests
    if tests.has(r"\bTest::Unit\b") and not re.search(r"test[/-]unit", tests.code):
        tests = with_lines(tests, 'require "test/unit"')
    return Pair(_without_own_tests(solution), tests)


def _without_own_tests(solution: Source) -> Source:
    """Turns the solution's own test classes into plain ones, which no runner finds."""
    own_tests = r"(?<=\bclass )(\w++) ?< ?(?:Test::Unit::TestCase|Mini[tT]est::Test)\b"
    return solution.replacing(own_tests, r"Reply\1")


FORM = Form(
    comment="#",
    check=r"\b(?:raise|fail|abort|flunk|assert\w*+|refute\w*+|must_\w++)\b|\bexit[ (](?!0\b|true)\S",
    exit=r"(?<![\w.:$@])exit\b(?!!)",
    helpers="def codeeval_exit(status = true) QUIT exit(status) end",
    runner=r"\bTest::Unit\b",
    runner_script="BODY\nTest::Unit::TestCase.prepend(Module.new { def run(*) START super.tap { END } end })",
    adapt=adapt,
    imports_solution=modules.imports_solution,
    as_project=lambda pair: modules.as_project(Pair(_without_own_tests(pair.solution), pair.tests)),
)
