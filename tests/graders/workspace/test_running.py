import os
import signal
import subprocess
from functools import partial

import pytest
from sqlmodel import select

from graders.engine.settings import Settings
from graders.workspace.running import control, process_locks
from graders.workspace.running.worker import work
from store import queue, runs
from store.filters import Filter, where
from store.run import RunState
from store.tables import AttemptRow
from tests.support import BROKEN, GOOD, cases, need, processes_with, statuses, take, until, write_set

MANY = [f"x = {number}" for number in range(40)]


@pytest.fixture(autouse=True)
def python():
    need("python")


def attempts(database):
    with database.read() as session:
        return session.exec(select(AttemptRow).filter_by(scorer="")).all()


def grade(database, selection=Filter(), **settings):  # noqa: B008
    started = control.grade(database, selection, Settings(**settings))
    work(database)
    return started


def test_identical_programs_run_once_and_a_rerun_goes_past_the_cache(database, tmp_path):
    take(database, write_set(tmp_path, [BROKEN, BROKEN, GOOD]))
    grade(database)
    assert statuses(database) == ["compile_error", "compile_error", "passed"]
    assert sum(attempt.cached for attempt in attempts(database)) == 1
    assert grade(database) == []
    control.rerun(database, control.rerun_selection(Filter()), Settings())
    work(database)
    assert [attempt.cached for attempt in attempts(database)[3:]] == [False, False]


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["missing", "fails on everything", "fails on code", "accepts everything"])
def test_a_bad_compiler_is_not_the_models_fault(database, tmp_path, config_file, fault):
    need("rust")
    compiler = tmp_path / ".fake/bin/rustc"
    scripts = {
        "fails on everything": "exit 1",
        "fails on code": 'case "$1" in --v*|--p*) echo 1.80.0;; *) echo "error: no" >&2; exit 1;; esac',
        "accepts everything": "echo 1.80.0",
    }
    if fault in scripts:
        compiler.parent.mkdir(parents=True)
        compiler.write_text(f"#!/bin/sh\n{scripts[fault]}\n")
        compiler.chmod(0o755)
    config_file.write_text(f'[rust]\ncompiler = "{compiler}"')
    take(database, write_set(tmp_path, ["fn main() {}"], label="Rust"))
    grade(database)
    (case,) = cases(database)
    assert case.sample.status == "ungraded"
    assert ("Compiler not found" in case.attempt.message) == (fault == "missing")

    config_file.unlink()
    grade(database)
    assert statuses(database) == ["passed"]


def test_an_ungraded_attempt_never_displaces_a_verdict(database, tmp_path, config_file):
    take(database, write_set(tmp_path, [BROKEN]))
    grade(database)
    config_file.write_text('[python]\ncompiler = "no-such-python"')
    control.rerun(database, Filter(), Settings())
    work(database)
    assert [attempt.status for attempt in attempts(database)] == ["compile_error", "ungraded"]
    assert statuses(database) == ["compile_error"]


def test_a_small_run_goes_before_a_large_one(database, tmp_path):
    take(database, write_set(tmp_path, MANY[:8]))
    control.grade(database, Filter(), Settings(jobs=1))
    (small,) = control.rerun(database, where("id", 8), Settings(jobs=1))
    work(database)
    assert attempts(database)[0].run_id == small.id


def test_grading_part_of_a_paused_run_leaves_the_rest_paused(database, tmp_path):
    take(database, write_set(tmp_path, MANY[:3]))
    (whole,) = control.grade(database, Filter(), Settings())
    control.set_state(database, [whole.id], RunState.PAUSED)
    grade(database, where("id", 2))
    assert statuses(database) == ["pending", "passed", "pending"]
    assert [run.id for run in grade(database)] == [whole.id]
    assert len(attempts(database)) == 3


@pytest.mark.slow
def test_a_killed_worker_loses_and_repeats_nothing(database, tmp_path, cli):
    take(database, write_set(tmp_path, MANY))
    control.grade(database, Filter(), Settings(cold=True, jobs=1))
    worker = process_locks.start(database)
    until(lambda: attempts(database))
    worker.kill()
    until(lambda: not process_locks.is_running(database))
    assert "pending" in statuses(database)
    cli("grade")
    assert sorted(attempt.sample_id for attempt in attempts(database)) == [
        c.sample.id for c in cases(database)
    ]
    assert set(statuses(database)) == {"passed"}


def test_a_detached_run_ends_by_itself(database, tmp_path, cli):
    take(database, write_set(tmp_path, [GOOD]))
    cli("grade", "--detach")
    until(lambda: statuses(database) == ["passed"])
    until(lambda: not processes_with(str(database.path)))


@pytest.mark.slow
def test_ctrl_c_pauses_and_cancel_ends(database, tmp_path, cli):
    take(database, write_set(tmp_path, [f"y = {number}" for number in range(400)]))
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background shell job ignores it
    process = subprocess.Popen(
        [*cli.command, "grade", "-j1", "--cold"], stderr=subprocess.PIPE, text=True, preexec_fn=heed
    )
    until(lambda: attempts(database))
    os.kill(process.pid, signal.SIGINT)
    assert "`codeeval-tui grade` resumes" in process.communicate()[1]
    until(lambda: not process_locks.is_running(database))
    assert [row["state"] for row in cli.rows("status")] == ["paused"]
    cli("cancel")
    with database.read() as session:
        run = runs.get(session, 1)
        assert (run.state, queue.queued(session, run.id, Filter())) == ("cancelled", 0)
    assert set(statuses(database)) == {"passed", "pending"}
