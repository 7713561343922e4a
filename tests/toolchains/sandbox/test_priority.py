"""Jobs get their share of the cores, and their supervisor stays ahead of them where no rlimit caps them."""

import os

import pytest

from tests.support import job, need
from toolchains.job import ProgramRun
from toolchains.machine import Machine, config
from toolchains.sandbox import priority
from toolchains.sandbox.inside.kernel import IDLE
from toolchains.sandbox.launch import Sandbox, Tier

LOOK = "from os import *\nprint(sched_getscheduler(0), *(getpriority(PRIO_PROCESS, pid) for pid in (0, 1)))"


def scheduling(tier, *, cold):
    """A job's scheduling class and niceness, and the niceness of its process 1."""
    need("python")
    machine = Machine(Sandbox(tier), config.load(), cold=cold)
    try:
        return tuple(map(int, machine.run(job("python", LOOK, (ProgramRun(),))).runs[0].stdout.split()))
    finally:
        machine.sandbox.stop()


@pytest.mark.slow
@pytest.mark.parametrize("cold", [False, True])
@pytest.mark.parametrize("tier", [Tier.BUBBLEWRAP, Tier.LANDLOCK])
def test_a_job_has_our_priority(tier, cold):
    if priority.job_niceness() == IDLE:
        pytest.skip("this user has no limit on processes, and may not raise a priority")
    ours = os.nice(0)
    policy, niceness, supervisors = scheduling(tier, cold=cold)
    assert (policy, niceness, os.nice(0)) == (os.SCHED_OTHER, ours, ours)
    if tier is Tier.BUBBLEWRAP and os.getuid() == 0:
        assert supervisors == ours - 20


@pytest.mark.slow
@pytest.mark.parametrize("cold", [False, True])
def test_root_that_may_not_raise_its_supervisor_lowers_its_jobs(cold, monkeypatch):
    def refuse(*arguments):
        raise PermissionError

    monkeypatch.setattr(os, "getuid", lambda: 0)
    monkeypatch.setattr(os, "setpriority", refuse)
    monkeypatch.setattr(priority, "job_niceness", priority.job_niceness.__wrapped__)
    assert scheduling(Tier.LANDLOCK, cold=cold)[0] == os.SCHED_IDLE
