"""Making mutants and trivial programs."""

import pytest

from graders.audit.mutants import mutants_of
from graders.audit.program import MutableProgram
from graders.audit.trivial import variants_of
from graders.languages.profiles import all_profiles
from graders.model.suite import Suite
from toolchains.blob import Blob

CLAMPS = {
    "python": "def clamp(n):\n    if n < 0:\n        return 0\n    return n\n",
    "c": "int clamp(int n) {\n  if (n < 0) return 0;\n  return n;\n}\n",
    "cpp": "int clamp(const int& n) {\n  if (n < 0) return 0;\n  return n;\n}\n",
    "java": "class S { int clamp(int n) {\n  if (n < 0) return 0;\n  return n;\n} }\n",
    "javascript": "const clamp = (n) => {\n  if (n < 0) return 0;\n  return n;\n}\n",
    "typescript": "function clamp(n: number) {\n  if (n < 0) return 0;\n  return n;\n}\n",
    "go": "func clamp(n int) int {\n  if n < 0 { return 0 }\n  return n\n}\n",
    "rust": "fn clamp(n: i32) -> i32 {\n  if n < 0 { return 0; }\n  n\n}\n",
}


def program(code, language="python"):
    return MutableProgram.of(code, language, bool)


def summaries(code):
    return [mutant.summary for mutant in mutants_of(program(code))]


@pytest.mark.parametrize("language", [profile.name for profile in all_profiles() if profile.mutation])
def test_a_language_marks_its_operators_conditions_and_parameters(language):
    clamp = program(CLAMPS[language], language)
    assert {
        "line 2: `<` becomes `<=`",
        "line 2: `0` becomes `-1`",
        f"line 2: `n < 0` becomes `{clamp.mutation.false}`",
    } <= {mutant.summary for mutant in mutants_of(clamp)}
    first = next(variants_of(clamp, Suite()))
    assert clamp.mutation.returning.replace("VALUE", "n") in first.code


def test_what_cannot_matter_is_not_changed():
    assert (
        summaries('def f(a: "list"):\n    """Gives 1 + 1."""\n    assert a > 0\n    return a  # 2 < 3\n')
        == []
    )


def test_every_line_has_a_turn_before_any_has_a_second():
    code = "def f(a):\n    a += 1 + 2 + 3 + 4 + 5 + 6\n    a.sort()\n    return -a\n"
    assert {summary.partition(":")[0] for summary in summaries(code)[:3]} == {"line 2", "line 3", "line 4"}


def test_a_comparison_is_negated_only_where_it_is_no_condition():
    changes = summaries("def f(a, b):\n    if a == b:\n        return a\n    return a != b\n")
    assert "line 4: `!=` becomes `==`" in changes
    assert "line 2: `==` becomes `!=`" not in changes


def test_a_loop_skips_an_item_and_a_condition_loses_a_clause():
    assert {"line 2: `a` becomes `list(a)[:-1]`", "line 2: `x and b` becomes `b`"} <= set(
        summaries("def f(a, b):\n    return [x for x in a if x and b]\n")
    )


def test_the_order_is_always_the_same():
    assert summaries(CLAMPS["python"]) == summaries(CLAMPS["python"])


def test_a_trivial_program_keeps_the_helpers_and_returns_what_the_first_test_expects():
    helper = "def twice(n):\n    return 2 * n\n"
    suite = Suite(Blob("assert f(2) == 41\nassert f(3) == 61"))
    *_, last = variants_of(program(f"{helper}def f(n):\n    return twice(n) * 10 + 1\n"), suite)
    assert last.code == f"{helper}def f(n):\n    return 41\n"


def test_a_right_program_that_is_trivial_is_not_tried_as_a_wrong_one():
    variants = variants_of(program('def f(n):\n    """The same."""\n    return n\n'), Suite())
    assert "returns its first argument" not in [variant.action for variant in variants]
