"""`check --deep`: weak tests and flaky tests."""

import pytest

from graders.engine.settings import Settings
from graders.model.finding import FLAKY_FLAW, FindingKind
from graders.workspace.running import control
from graders.workspace.running.worker import work
from store import findings, problems
from store.filters import Filter
from tests.graders.benchmarks.test_snippets import DS_1000
from tests.support import fenced, grade, need, take, write_lines

CLAMP = "def clamp(n):\n    if n < 10:\n        return 10\n    return n\n"
COIN = "import os\nassert clamp(11) == 11\nassert os.urandom(1)[0] < 128"


@pytest.fixture
def imported(database, tmp_path):
    def importing(*rows, language="python"):
        need(language)
        rows = [{"id": "a", "prompt": "Write it.", "language": language, **row} for row in rows]
        assert not take(database, write_lines(tmp_path / "in" / "tasks.jsonl", rows)).errors

    return importing


def check(database, **settings):
    started = control.check(database, Filter(), Settings(**{"deep": True, "jobs": 1, **settings}))
    work(database)
    return started


def rerun(database, **settings):
    control.rerun(database, Filter(), Settings(jobs=1, **settings))
    work(database)


def found(database, kind):
    with database.read() as session:
        return [each for own in findings.by_problem(session, Filter(), [kind]).values() for each in own]


def survivors(database):
    return [finding.summary for finding in found(database, FindingKind.SURVIVING_MUTANT)]


def untested_cases(database):
    return {finding.summary.partition(" when ")[2] for finding in found(database, FindingKind.UNTESTED_CASE)}


def strength(database):
    with database.read() as session:
        (own,) = findings.strengths(session, Filter()).values()
    return own


def flaws(database):
    with database.read() as session:
        return [problem.flaw for problem in problems.flawed(session, Filter())]


def test_a_branch_without_a_test_leaves_survivors_and_a_trivial_program(database, imported):
    imported({"reference": CLAMP, "test": "assert clamp(20) == 20\nassert clamp(30) == 30"})
    check(database)
    diffs = {each.summary: each.evidence for each in found(database, FindingKind.SURVIVING_MUTANT)}
    assert "-        return 10\n+        return 11\n" in diffs["line 3: `10` becomes `11`"]
    assert strength(database).mutants - strength(database).caught == len(diffs)
    assert [each.summary for each in found(database, FindingKind.TRIVIAL_PROGRAM)] == [
        "a program that only returns its first argument passes"
    ]
    assert flaws(database) == []
    assert check(database) == []


@pytest.mark.slow
def test_a_passing_reply_stands_in_for_the_reference_without_its_demonstration(database, imported):
    reply = f"Here:\n{fenced('python', CLAMP + 'print(clamp(1 + 2))')}\nSo 1 < 2."
    imported({"reply": reply, "test": "assert clamp(9) == 10\nassert clamp(11) == 11"})
    grade(database)
    check(database)
    assert set(survivors(database)) == {"line 2: `<` becomes `<=`", "line 2: `10` becomes `11`"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("returned", "untested"),
    [
        ("sum(numbers)", {"`numbers` holds a negative number", "`numbers` is empty"}),
        ("numbers[0] + sum(numbers[1:])", {"`numbers` holds a negative number"}),
    ],
)
def test_an_untested_case_is_found_unless_the_reference_refuses_it(database, imported, returned, untested):
    test = "assert f([3]) == 3\nassert f([2, 0, 2, 1]) == 5"
    imported({"reference": f"def f(numbers):\n    return {returned}\n", "test": test})
    check(database)
    assert untested_cases(database) == untested


@pytest.mark.slow
def test_a_function_that_no_test_calls_has_no_untested_cases(database, imported):
    reference = "def f(n):\n    return n + 2\n\ndef unused(m):\n    return m\n"
    imported({"reference": reference, "test": "assert f(0) == 2"})
    check(database)
    assert untested_cases(database) == {"`n` is 1"}


@pytest.mark.slow
def test_stdin_tests_get_trivial_programs_without_any_solution(database, imported):
    imported({"tests": [{"input": "1\n", "output": "YES\n"}, {"input": "2\n", "output": "YES\n"}]})
    check(database)
    assert [each.evidence for each in found(database, FindingKind.TRIVIAL_PROGRAM)] == ["print('YES')\n"]


@pytest.mark.slow
def test_a_looping_mutant_is_caught_long_before_the_time_limit(database, imported):
    imported(
        {"reference": "def f(n):\n    while n:\n        n -= 1\n    return n\n", "test": "assert f(3) is 0"}
    )
    check(database, timeout=10_000)
    assert strength(database).caught == strength(database).mutants > 3


@pytest.mark.long
@pytest.mark.parametrize(
    ("language", "reference", "test"),
    [
        (
            "cpp",
            "int f(int n) {\n  return n * 3;\n}",
            "#include <cassert>\nint main() { assert(f(0) == 0); }",
        ),
        ("javascript", "function f(n) {\n  return n * 3;\n}", "require('assert').ok(f(0) === 0);"),
        ("rust", "fn f(n: i32) -> i32 {\n  n * 3\n}", "fn main() { assert!(f(0) == 0); }"),
        (
            "go",
            "package main\nfunc f(n int) int {\n  return n * 3\n}",
            'func main() { if f(0) != 0 { panic("wrong") } }',
        ),
        (
            "java",
            "class S { static int f(int n) {\n  return n * 3;\n} }",
            "public class Main { public static void main(String[] a) { assert S.f(0) == 0; } }",
        ),
    ],
)
def test_only_the_solution_is_mutated_where_tests_share_its_file(
    database, imported, language, reference, test
):
    imported({"reference": reference, "test": test}, language=language)
    check(database)
    changes = {summary.partition(": ")[2] for summary in survivors(database)}
    assert changes == {"`3` becomes `2`", "`3` becomes `4`", "`*` becomes `/`"}
    assert (strength(database).mutants, strength(database).caught) == (4, 1)
    assert untested_cases(database) == {"`n` is 1"}


@pytest.mark.long
def test_a_mutant_that_does_not_compile_does_not_count(database, imported):
    reference = 'package main\nfunc f(s string) string {\n  return s + "!"\n}'
    imported(
        {"reference": reference, "test": 'func main() { if f("a") != "a!" { panic(1) } }'}, language="go"
    )
    check(database)
    assert (strength(database).mutants, strength(database).caught) == (1, 1)


@pytest.mark.slow
def test_tests_that_depend_on_the_hash_seed_stay_flawed_after_a_plain_check(database, imported):
    test = "assert clamp(11) == 11\nassert list({'a', 'b'}) == ['a', 'b']"
    imported({"reference": CLAMP, "test": test})
    check(database)
    (finding,) = found(database, FindingKind.FLAKY)
    assert ": passed" in finding.evidence and ": failed" in finding.evidence
    check(database, deep=False, no_cache=True)
    assert flaws(database)


@pytest.mark.slow
def test_a_coin_flip_that_the_cache_hides_is_found_without_a_reference(database, imported, monkeypatch):
    monkeypatch.setattr("graders.audit.flakiness.REPEATS", 30)
    imported(*[{"reply": CLAMP, "test": COIN}] * 8)
    assert len(set(grade(database))) == 1
    check(database)
    assert flaws(database) == [FLAKY_FLAW]


def test_a_rerun_that_flips_identical_replies_marks_their_problem(database, imported):
    imported(*[{"reply": CLAMP, "test": COIN}] * 30)
    grade(database)
    rerun(database)
    assert flaws(database) == [FLAKY_FLAW]
    assert "Sample" in found(database, FindingKind.FLAKY)[0].evidence


@pytest.mark.slow
def test_a_verdict_that_a_limit_changes_marks_nothing(database, imported):
    imported({"reply": "def f():\n    return sum(range(30_000_000))", "test": "assert f() > 0"})
    assert grade(database) == ["passed"]
    rerun(database, timeout=0.001)
    assert grade(database) == ["timeout"]
    assert flaws(database) == []


@pytest.mark.slow
def test_the_command_sums_up_and_gives_each_part_its_strength(cli, tmp_path):
    need("python")
    row = {"task_id": "HumanEval/0", "prompt": "def sign(n):\n", "entry_point": "sign", "atol": 0}
    row |= {"canonical_solution": "    return n > 0\n", "base_input": [[5]], "plus_input": [[0], [1]]}
    cli("import", write_lines(tmp_path / "plus.jsonl", [row]))
    said = cli("check", "--deep", "--jobs", 1).stderr
    assert "base tests: 0 of 3 mutants" in said and "plus tests: 3 of 3 mutants" in said


@pytest.mark.slow
def test_a_snippet_that_is_run_as_a_string_is_mutated_as_it_is_written(database, tmp_path):
    need("python")
    take(database, write_lines(tmp_path / "ds1000.jsonl", [DS_1000]))
    check(database)
    assert (strength(database).mutants, strength(database).caught) == (4, 4)


@pytest.mark.slow
def test_a_verdict_that_new_tests_change_marks_nothing(database, imported):
    for expected, status in ((11, "passed"), (12, "wrong_answer")):
        imported({"reply": CLAMP, "test": f"assert clamp(11) == {expected}"})
        rerun(database)
        assert grade(database) == [status]
    assert flaws(database) == []
