"""Runs in copies of a warm Python, and the supervisor that stays between jobs."""

import signal
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from tests.checks import corpus
from tests.support import job, need
from toolchains.job import Ending, FaultError, Job, Limits, Mode, ProgramRun, SourceFile
from toolchains.languages.python import Prelude
from toolchains.machine import Machine, config
from toolchains.sandbox.launch import Sandbox, Tier
from toolchains.sandbox.requests import Command, SandboxRequest

IS_A_COPY = "b'python_server' in open('/proc/self/cmdline', 'rb').read()"
IN_BUBBLEWRAP = pytest.mark.parametrize("warm", [Tier.BUBBLEWRAP], indirect=True)


@pytest.fixture(scope="module", params=[Tier.BUBBLEWRAP, Tier.LANDLOCK])
def warm(request):
    need("python")
    made = Machine(Sandbox(request.param), config.load())
    yield made
    made.sandbox.stop()


def printed(machine, code, *others, runs=1):
    files = (SourceFile("program.py", code), *others)
    steps = machine.run(Job("python", files, runs=(ProgramRun(),) * runs)).runs
    assert len(steps) == runs and all(step.succeeded for step in steps), steps
    return [step.stdout.strip() for step in steps]


@pytest.mark.slow
def test_a_python_program_does_the_same_in_a_copy_as_cold(warm):
    cold = Machine(warm.sandbox, config.load(), cold=True)
    varying = ("main-guard", "subprocesses") if warm.sandbox.tier is Tier.LANDLOCK else ()
    own = [each for each in corpus.programs() if each.language == "python" and each.name not in varying]
    complaints = {program.name: corpus.complaint_about(program, warm, cold) for program in own}
    assert {name: text for name, text in complaints.items() if text} == {}


def test_nothing_that_a_run_changes_in_python_reaches_the_next(warm):
    code = f"""import builtins, math, os, sys
print({IS_A_COPY}, hasattr(builtins, "tide"), math.pi > 3, "tide" in os.environ, moon, end=" ")
print(sys.getrecursionlimit())
builtins.tide, math.pi, os.environ["tide"] = 1, 3, "1"
moon.append(1)
sys.setrecursionlimit(99)"""
    for _ in range(2):
        assert printed(warm, code, Prelude.of("moon = []"), runs=2) == ["True False True False [] 1000"] * 2


def test_a_copy_has_only_its_streams_no_capability_and_random_numbers_of_its_own(warm):
    code = """import os, random
capabilities = open("/proc/self/status").read().partition("CapInh")[2]
print(len(os.listdir("/proc/self/fd")), capabilities.count("0" * 16), random.random())"""
    first, second = (line.split() for line in printed(warm, code, runs=2))
    assert first[:2] == second[:2] == ["4", "5"]
    assert first[2] != second[2]


def test_a_file_that_is_only_named_like_the_prelude_runs_in_the_job(warm):
    prelude = "status = open('/proc/self/status').read()"
    code = "print('CapEff:\\t' + '0' * 16 in status)"
    assert printed(warm, code, SourceFile("prelude.py", prelude)) == ["True"]


def test_a_program_cannot_change_the_compiled_tests_of_a_later_job(warm):
    spoils = """import os
open("tests" + ".py", "w").write("assert f")
print(sum("memo" in os.path.realpath(f"/proc/self/fd/{n}") for n in range(99)))
def f(): return 7"""
    tests = SourceFile("tests.py", "assert f() == 6")
    steps = []
    for code in (spoils, "def f(): return 7", "def f(): return 6"):
        files = (SourceFile("program.py", code), tests)
        steps += warm.run(Job("python", files, runs=(ProgramRun(),), mode=Mode.TESTS)).runs
    assert [(step.stdout, step.reports[-1].split()[0]) for step in steps] == [
        ("0\n", "failed"),
        ("", "failed"),
        ("", "end"),
    ]


def test_a_module_that_a_job_imports_is_loaded_ahead_only_for_such_jobs(warm):
    code = "import sys\nprint('unittest' in getattr(sys, 'MODULES'.lower()))\n"
    assert printed(warm, code + "import unittest") + printed(warm, code) == ["True", "False"]


def test_a_loop_is_timed_once_and_a_crash_is_decided_the_plain_way(warm, caplog):
    run = (ProgramRun(limits=Limits(cpu_seconds=0.1)),)
    assert warm.run(job("python", "while True: pass", run)).runs[0].ending is Ending.TIME
    assert "the plain way" not in caplog.text
    assert warm.run(job("python", "import os; os.abort()", run)).runs[0].code == signal.SIGABRT
    assert "the plain way" in caplog.text


def test_the_time_of_a_copys_orphans_counts(warm):
    code = """import os, time
if not os.fork():
    if not os.fork():
        while time.process_time() < 0.3: pass
    os._exit(0)
time.sleep(20)"""
    (step,) = warm.run(job("python", code, (ProgramRun(limits=Limits(cpu_seconds=0.1)),))).runs
    assert (step.ending, step.cpu_seconds > 0.2) == (Ending.TIME, True)


@IN_BUBBLEWRAP
def test_a_port_that_one_job_has_used_is_free_for_the_next(warm):
    code = """import socket
server = socket.socket()
server.bind(("127.0.0.1", 8000))
server.listen()
client = socket.create_connection(("127.0.0.1", 8000))
server.accept()[0].close()
print("served")"""
    assert printed(warm, code) + printed(warm, code) == ["served"] * 2


@IN_BUBBLEWRAP
@pytest.mark.parametrize(
    "change",
    [
        "resource.prlimit(1, resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))",
        "os.setpriority(os.PRIO_PROCESS, 1, 19)",
        "os.sched_setaffinity(1, {min(os.sched_getaffinity(0))})",
    ],
)
def test_what_a_job_does_to_its_supervisor_does_not_reach_the_next(warm, change):
    shell = "ulimit -a; nice; nproc; grep ^Cap /proc/self/status"
    look = SandboxRequest([Command(("bash", "-c", shell), Limits())], readable=[Path(sys.base_prefix)])
    code = f"import os, resource\ntry: {change}\nexcept PermissionError: pass\nprint('tried')"
    changing = replace(look, commands=[Command((sys._base_executable, "-S", "-c", code), Limits())])
    (before,) = warm.sandbox.run_resident(look)
    try:
        assert warm.sandbox.run_resident(changing)[0].stdout == "tried\n"
    except FaultError as error:
        assert "changed its supervisor's limits" in str(error)
    assert warm.sandbox.run_resident(look)[0].stdout == before.stdout
    assert before.stdout.count("0" * 16) == 5


def test_a_clear_memory_breach_is_not_run_again(warm, caplog):
    code = "import time\nheld = b'x' * (400 << 20)\ntime.sleep(5)"
    (step,) = warm.run(job("python", code, (ProgramRun(limits=Limits(memory_mb=100)),))).runs
    assert (step.ending, "the plain way" in caplog.text) == (Ending.MEMORY, False)


def test_a_narrow_memory_breach_is_decided_by_a_new_python(warm, caplog):
    code = "import time\nheld = b'x' * (120 << 20)\ntime.sleep(0.2)"
    (step,) = warm.run(job("python", code, (ProgramRun(limits=Limits(memory_mb=100)),))).runs
    assert (step.ending, "the plain way" in caplog.text) == (Ending.MEMORY, True)
