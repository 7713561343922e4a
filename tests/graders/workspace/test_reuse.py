"""What a run does not run again, and what it starts first."""

import os
import stat
from dataclasses import replace

import pytest
from sqlmodel import select

from graders.engine.cache import Cache
from graders.engine.recent import RecentOutcomes
from graders.engine.settings import Settings
from graders.workspace.running import control
from store import queue
from store.filters import Filter
from store.references import ReferenceOutcomes
from store.tables import AttemptRow
from tests.support import cases, fenced, grade, job, need, take, write_lines
from toolchains.job import Ending, Limits, Outcome, Step

LOOP, RIGHT = "while True: pass", "print(3)"
REPLY = job("python", RIGHT)
REFERENCE = replace(REPLY, is_reference=True)


def outcome(stdout="3\n", code=0):
    return Outcome(runs=(Step(("python",), Limits(), Ending.EXITED, code, stdout, "", 0.1, 8),))


def take_answers(database, folder, answers, model="wren"):
    tests = [{"input": "", "output": "3\n"}]
    rows = [
        {"id": key, "model": model, "reply": fenced("python", code), "tests": tests} for key, code in answers
    ]
    take(database, write_lines(folder / f"{model}.jsonl", rows))


def attempts(database):
    with database.read() as session:
        return session.exec(select(AttemptRow)).all()


def test_identical_programs_share_a_timeout_only_within_a_run(database, tmp_path):
    need("python")
    take_answers(database, tmp_path, [("a", LOOP)] * 3)
    assert grade(database, timeout=0.1) == ["timeout"] * 3
    take_answers(database, tmp_path, [("a", LOOP)], "heron")
    grade(database, timeout=0.1)
    assert [each.cached for each in attempts(database)].count(False) == 2


def test_a_problem_with_an_earlier_timeout_is_queued_first(database, tmp_path):
    need("python")
    take_answers(database, tmp_path, [("a", RIGHT), ("b", LOOP)])
    grade(database, timeout=0.1)
    take_answers(database, tmp_path, [("a", RIGHT), ("b", RIGHT)], "heron")
    (run,) = control.grade(database, Filter(), Settings())
    with database.write() as session:
        (first,) = queue.claim(session, run.id, 1)
    assert first.sample_id == cases(database, "model:heron id:b")[0].sample.id


@pytest.mark.slow
def test_a_timeout_brings_its_problems_other_answers_forward(database, tmp_path):
    need("python")
    between = [(f"p{number}", f"{RIGHT} # {number}") for number in range(150)]
    take_answers(database, tmp_path, [("slow", LOOP), *between, ("slow", f"{LOOP} # too")])
    grade(database, timeout=0.1, jobs=1)
    assert attempts(database)[-1].status == "passed"


def cache_in(folder, **settings):
    return Cache(RecentOutcomes(), Settings(**settings), references=ReferenceOutcomes(folder))


def test_a_references_outcome_serves_another_database(tmp_path):
    long = "é\ud800" * 5000
    cache_in(tmp_path / "kept").save(REFERENCE, "key", outcome(long))
    assert cache_in(tmp_path / "kept").load(REFERENCE, "key").runs == outcome(long).runs
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "kept", tmp_path / "kept/key")]
    assert modes == [0o700, 0o600]


@pytest.mark.parametrize("flag", ["no_cache", "cold"])
def test_a_run_without_the_cache_passes_the_kept_references_by(tmp_path, flag):
    cache_in(tmp_path).save(REFERENCE, "old", outcome())
    cache_in(tmp_path, **{flag: True}).save(REFERENCE, "new", outcome())
    assert cache_in(tmp_path, **{flag: True}).load(REFERENCE, "old") is None
    assert os.listdir(tmp_path) == ["old"]  # noqa: PTH208


def test_neither_a_reply_nor_a_failed_reference_is_kept(tmp_path):
    cache_in(tmp_path).save(REPLY, "reply", outcome())
    cache_in(tmp_path).save(REFERENCE, "failed", outcome(code=1))
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("size", [0, 2, 40])
def test_a_damaged_file_is_a_miss(tmp_path, size):
    ReferenceOutcomes(tmp_path).save("key", outcome())
    os.truncate(tmp_path / "key", size)
    assert ReferenceOutcomes(tmp_path).load("key") is None


def test_the_kept_references_stay_within_their_size(tmp_path):
    kept = ReferenceOutcomes(tmp_path, kept_bytes=20_000)
    for number in range(100):
        kept.save(str(number), outcome(os.urandom(500).hex()))
    assert 10_000 < sum(path.stat().st_size for path in tmp_path.iterdir()) <= 20_000
    assert kept.load("99")
