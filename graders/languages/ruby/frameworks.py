"""How a project is given to Minitest or RSpec, and how their reports are read."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from graders.languages.frameworks import FrameworkProfile, ReportedResult, ReportedTest
from graders.languages.ruby import modules
from graders.languages.ruby.testing import FORM
from graders.languages.testing import Pair, UnusableTestsError
from graders.syntax.source import Source
from toolchains.job import Files, TestFile

_EXAMPLES = r"(?m)^[ \t]*+(?:RSpec\.)?describe[ (]"
_RSPEC = r"\bRSpec\b|\bis_expected\b|[)}]\s*+\.(?:to|not_to|to_not)[ (]|\.should(?:_not)?\b"
_FAILED_CHECK = re.compile(r"Minitest::Assertion|RSpec::(?:Expectations|Mocks)::|.*PendingExampleFixed")

_MINITEST_CHECKS = {
    "assert": "assert(false)",
    "refute": "refute(true)",
    "assert_equal": "assert_equal([1], [2])",
    "must_equal": "Minitest::Expectation.new(1, self).must_equal(2)",
    "assert_nil": "assert_nil(1)",
    "assert_empty": "assert_empty([1])",
    "assert_includes": "assert_includes([1], 2)",
    "assert_in_delta": "assert_in_delta(1, 2)",
    "assert_match": 'assert_match(/a/, "b")',
    "assert_raises": "assert_raises(ArgumentError) {}",
}
_RSPEC_CHECKS = {
    **{name: f"expect(1).to {name}(2)" for name in ("eq", "eql", "equal", "be")},
    **{name: f"expect([1]).to {name}(2)" for name in ("include", "contain_exactly")},
    **{name: f"expect(1).to {name}" for name in ("be_nil", "be_falsey")},
    "be_truthy": "expect(nil).to be_truthy",
    "be_within": "expect(1).to be_within(0.1).of(2)",
    "match_array": "expect([1]).to match_array([2])",
    "not_to": "expect(1).not_to eq(1)",
    "raise_error": "expect {}.to raise_error(ArgumentError)",
}
"""Maps a word that shows that the tests use an assertion to a failing call of that assertion."""
# The checks are tried in every class of tests, since the reply may have opened one. Parallel tests run last.
_MINITEST_CONTROL = """
class Test{word} < Minitest::Test
  def self.test_order; :parallel; end
  def test_{word}
    classes = Minitest::Runnable.runnables.select {{ |each| each <= Minitest::Test }}
    holds = classes.product([{checks}]).any? do |each, check|
      each.new("control").instance_exec(&check)
      true
    rescue Minitest::Assertion, StandardError
      false
    end
    raise "This test is added to the others, and must fail." unless holds
  end
end
"""
_RSPEC_CONTROL = """
RSpec.describe "{word}", focus: {has_focus} do
  it "{word}" do
    holds = [{checks}].any? do |check|
      check.call
      true
    rescue RSpec::Expectations::ExpectationNotMetError
      false
    end
    raise "This test is added to the others, and must fail." unless holds
  end
end
"""


def _is_for_rspec(source: Source) -> bool:
    return source.has(_EXAMPLES) and source.has(_RSPEC)


def _is_for_minitest(source: Source) -> bool:
    """Returns whether a file holds Minitest tests.

    A bare `describe` with assertions is taken for Minitest's, since that comes with Ruby.
    """
    has_class = source.has(r"< ?(?:Mini[tT]est::|\w*TestCase\b|\w*Test\b)") and source.has(
        r"\bdef test_|\bit\b"
    )
    return (has_class or source.has(_EXAMPLES)) and not source.has(rf"{_RSPEC}|\bTest::Unit\b")


def _as_project(pair: Pair) -> Files:
    if not pair.tests.has(rf"{FORM.check}|{_RSPEC}|\bwont_|\bshould\b|\.verify\b"):
        raise UnusableTestsError("they make no check that could fail the program")
    return modules.as_project(pair)


def _with_control(template: str, false_checks: Mapping[str, str], files: Files, word: str) -> Files:
    """Adds a control test, which fails only if each of its false checks does."""
    *earlier, last = files
    tests = "\n".join(file.text for file in files if isinstance(file, TestFile))
    words = set(re.findall(r"\w+", tests))
    checks = ", ".join(f"proc {{ {check} }}" for key, check in false_checks.items() if key in words)
    has_focus = json.dumps(
        bool(re.search(r"(?m)^\s*+f(?:it|describe|context) |:focus\b|\bfocus: true", tests))
    )
    code = re.split(r"(?m)^__END__$", last.text)[0]
    return (
        *earlier,
        TestFile(last.name, code + template.format(word=word, checks=checks, has_focus=has_focus)),
    )


def _read_report(report: str) -> list[ReportedTest] | None:
    """Reads RSpec's JSON, which the runner of Minitest writes too."""
    try:
        return [_reported(example) for example in json.loads(report)["examples"]]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None


def _reported(example: Mapping[str, Any]) -> ReportedTest:
    name = str(example["full_description"])
    if example["status"] == "passed":
        return ReportedTest(name, ReportedResult.PASSED)
    if example["status"] == "pending":
        return ReportedTest(name, ReportedResult.SKIPPED, str(example["pending_message"]))
    error = example["exception"]
    stack = [line for line in error["backtrace"] or () if not line.startswith(("/", "<"))][:20]
    is_check = _FAILED_CHECK.match(error["class"] or "")
    heading = f"{error['class']}: " if error["class"] and not is_check else ""
    message = "\n".join([heading + error["message"].strip("\n"), *stack])
    return ReportedTest(name, ReportedResult.FAILED if is_check else ReportedResult.CRASHED, message)


_MINITEST = FrameworkProfile(
    toolchain="minitest",
    is_written_for=_is_for_minitest,
    sources=r".*\.rb",
    test_files=r"(?:.*/)?(?:test_[^/]*|[^/]*_(?:test|spec))\.rb|(?:.*/)?(?:tests?|spec)/.*",
    configuration=r"(?:.*/)?(?:\.rspec(?:-local)?|(?:spec|test|rails)_helper\.rb|Gemfile(?:\.lock)?|Rakefile"
    r"|(?:minitest|rspec)(?:\.rb|/.*))",
    with_control=partial(_with_control, _MINITEST_CONTROL, _MINITEST_CHECKS),
    read_report=_read_report,
    values=(
        r"^Expected: (?P<expected>.*)\n  Actual: (?P<actual>.*)",
        r"^expected: (?P<expected>.*)\n     got: (?P<actual>.*)",
        r"^expected (?:#<.*> => )?(?P<expected>.*)\n     got (?:#<.*> => )?(?P<actual>.*)",
    ),
    as_project=_as_project,
)
FRAMEWORKS = (
    _MINITEST,
    replace(
        _MINITEST,
        toolchain="rspec",
        is_written_for=_is_for_rspec,
        with_control=partial(_with_control, _RSPEC_CONTROL, _RSPEC_CHECKS),
    ),
)
