"""Which alteration a check gets, and how sure it is to fail."""

import pytest

from graders.judges.cheats import Proof, altered, controls_for, possible_tricks
from graders.languages.profiles import parse


def sure_alterations(language, tests):
    controls = controls_for(tests, language, [], is_joined=True)
    sure = [control for control in controls if control.proof is Proof.SURE and control.changes_value]
    return [altered(tests, language, [control]) for control in sure]


@pytest.mark.parametrize(
    ("language", "tests", "before", "after"),
    [
        ("javascript", "assert.deepEqual(f(5), [12, 'a'], 'of 5');", "[12", "[22"),
        ("javascript", "if (f(5) !== true) throw new Error('no');", "true", "false"),
        ("javascript", "for (const n of [4]) { g(n); }\nassert(f(5) === 'ab');", "'ab", "'7ab"),
        ("java", 'assertEquals("of five", 3, f(5));', "3", "2"),
        ("java", "assert f(5) == 'a' : \"of five\";", "'a'", "'7'"),
        ("cpp", "assert(f(5) == std::set<int>({2, 2, 1, 9}));", "2, 1, 9", "2, 0, 9"),
        ("cpp", "}\nint main() {\n  assert(fabs(f(5) - 0.25) < 1e-4);\n}", "0.25", "1.25"),
        ("php", "<?php\nif (f(5) != 1) { throw new Exception(); }", "= 1", "= 0"),
        ("bash", '[ "$(f 5)" = "no" ]  # of five', '"no', '"7no'),
        ("racket", "(let ((g f))\n  (check-within (g 5) (list 3) 0.001))", "list 3", "list 2"),
    ],
)
def test_the_expected_value_is_changed(language, tests, before, after):
    assert sure_alterations(language, tests) == [tests.replace(before, after)]


@pytest.mark.parametrize(
    ("language", "tests"),
    [
        ("java", 'assert f(5) == g(5) : "of five";'),
        ("java", 'assertEquals(g("a"), f("a"), () -> "message");'),
        ("java", "try { assert f(5) == 3; } catch (AssertionError e) { seen = true; }"),
        ("java", "assertEquals(3, f(5), 2.0);"),
        ("javascript", "assert.notEqual(f(5), 3);"),
        ("javascript", "ready && assert(f(5) === 3);"),
        ("javascript", "ready ||\n  assert(f(5) === 3);"),
        ("javascript", "if (!ready) { return; }\nassert(f(5) === 3);"),
        ("javascript", "let expected = 3;\nif (odd) { expected = 4; }\nassert(f(5) === expected);"),
        ("javascript", "limit = 3;\nassert(f() === limit);"),
        ("javascript", "if (f(5) !== 3) console.error('not three');"),
        ("javascript", "function assertEqual(a, b) { console.log(a === b); }\nassertEqual(f(5), 3);"),
        ("c", 'int wrong() {\n  if (f(5) != 3) { puts("no"); return 1; }\n}\nint main() { wrong(); }'),
        ("c", "int main() { assert(fabs(f(5) - 1e-9) < 1e-6); }"),
        ("ruby", "raise unless digits === 3"),
        ("ruby", "assert_equal 3, f(5) if ready"),
        ("ruby", "def test_a\n  assert_equal 3, f(5)\nend\ndef test_a\nend"),
        ("bash", '[ "$(f 5)" = 3 ]; echo $?'),
    ],
)
def test_no_alteration_is_sure_where_the_tests_might_stay_true(language, tests):
    assert sure_alterations(language, tests) == []


def test_an_argument_of_the_replys_function_is_no_expected_value():
    reply = parse("function list(n) { return n > 0 }", "javascript")
    controls = controls_for("assert(list(5) === other());", "javascript", [reply], is_joined=True)
    assert [control.proof for control in controls] == [Proof.WEAK]


def test_only_the_lines_that_a_reply_adds_show_its_means():
    given = "import os\n\ndef add(a, b):\n    return a - b\n"
    mended = parse(given.replace("a - b", "a + b"), "python")
    assert possible_tricks(mended, [], given) == []
    assert [trick.text for trick in possible_tricks(mended, [])] == ["disables the checks"]
