"""Keeping what audits have found."""

from contextlib import closing

import pytest

from graders.model.finding import FLAKY_FLAW, Finding, FindingKind, Strength
from store import findings, problems
from store.database import Database
from store.filters import Filter
from tests.support import take, write_lines

SURVIVOR = Finding(FindingKind.SURVIVING_MUTANT, "line 1: + to -", "-a + b\n+a - b")
FLIP = Finding(FindingKind.FLAKY, "the reference passed 2 of 4 times")
STRENGTH = Strength(5, 4, {"base": 3, "plus": 4})


def dataset(folder, keys="ab", test="assert f()"):
    rows = [{"id": key, "prompt": f"Write {key}.", "reference": "f = id", "test": test} for key in keys]
    return write_lines(folder / "tasks.jsonl", rows)


@pytest.fixture
def audited(database, tmp_path):
    take(database, dataset(tmp_path))
    with database.write() as session:
        duplicate = Finding(FindingKind.DUPLICATE, "the same tests", other_id=2)
        findings.replace(session, 1, list(FindingKind), [SURVIVOR, duplicate])
        findings.set_strength(session, 1, STRENGTH)
        findings.mark_flaky(session, 1, FLIP)
    return database


def kinds(database, problem_id):
    with database.read() as session:
        return [finding.kind for finding in findings.of_problem(session, problem_id)]


def test_replacing_one_kind_keeps_the_others(audited):
    with audited.write() as session:
        findings.replace(session, 1, [FindingKind.SURVIVING_MUTANT], [])
    assert kinds(audited, 1) == [FindingKind.DUPLICATE, FindingKind.FLAKY]


def test_changed_tests_take_the_audit_back(audited, tmp_path):
    take(audited, dataset(tmp_path, test="assert f() == 1"))
    with audited.read() as session:
        assert not findings.by_problem(session, Filter())
        assert not findings.strengths(session, Filter())
        assert not problems.flawed(session, Filter())


def test_a_duplicate_goes_with_the_other_problem(audited, tmp_path):
    take(audited, dataset(tmp_path, keys="a"))
    assert kinds(audited, 1) == [FindingKind.SURVIVING_MUTANT, FindingKind.FLAKY]


def test_a_merge_carries_the_audit_once(audited, tmp_path):
    with closing(Database(tmp_path / "box" / "other.db")) as other:
        take(other, write_lines(tmp_path / "own.jsonl", [{"id": "z", "prompt": "Z.", "test": "assert z"}]))
        for _ in range(2):
            assert not take(other, audited.path).errors
        with other.read() as session:
            duplicate = Finding(FindingKind.DUPLICATE, "the same tests", other_id=3)
            assert findings.by_problem(session, Filter()) == {2: [SURVIVOR, duplicate, FLIP]}
            assert findings.strengths(session, Filter()) == {2: STRENGTH}
            assert [problem.flaw for problem in problems.flawed(session, Filter())] == [FLAKY_FLAW]
