"""The time limit of one call in a Python call test."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from graders.languages.python.testing import python_files
from tests.support import need
from toolchains.blob import Blob
from toolchains.job import Job, Mode, ProgramRun
from toolchains.machine import Machine, config
from toolchains.sandbox.launch import Sandbox, Tier

SPIN = """import time
def spin(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
    return 7"""


def steps_on_one_core(tier, *calls):
    """Runs a job for each list of calls, all at once. A call may take a tenth of a second."""
    need("python")
    machine = Machine(Sandbox(tier), config.load())

    def step(seconds):
        stdin = Blob("[0.1, false]\n" + "".join(f"[{each}]\n" for each in seconds))
        run = ProgramRun(stdin, arguments=("spin",))
        return machine.run(Job("python", python_files(SPIN), runs=(run,), mode=Mode.CALLS)).runs[0]

    core = {min(os.sched_getaffinity(0))}
    try:
        with ThreadPoolExecutor(len(calls), initializer=os.sched_setaffinity, initargs=(0, core)) as pool:
            return list(pool.map(step, calls))
    finally:
        machine.sandbox.stop()


@pytest.mark.slow
@pytest.mark.parametrize("tier", [Tier.BUBBLEWRAP, Tier.LANDLOCK])
def test_a_call_gets_all_of_its_time_on_a_busy_core_and_no_more(tier):
    *within, beyond = steps_on_one_core(tier, [0.095], [0.095], [0.095], [0.5])
    assert [step.stdout for step in within] == ["7\n"] * 3
    assert (beyond.code, beyond.stdout) == (signal.SIGPROF, "")
