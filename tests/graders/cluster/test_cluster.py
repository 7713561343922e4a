"""A real scheduler and real boxes, on loopback."""

import asyncio
import sqlite3
import ssl
import subprocess
import sys
import threading
from contextlib import closing

import psutil
import pytest

from graders.cluster import certificates, connection
from graders.cluster.dispatcher import Dispatcher
from graders.engine.cache import Cache
from graders.engine.settings import Settings
from tests.checks.fleet import fleet
from tests.support import (
    BROKEN,
    GOOD,
    cases,
    need,
    processes_with,
    statuses,
    take,
    until,
    write_json,
    write_set,
)
from tests.tui.piloting import sees, types
from toolchains.job import Job, SourceFile
from toolchains.languages import FRAMEWORKS
from toolchains.sandbox.inside import processes
from tui.app import CodeEvalApp

pytestmark = pytest.mark.slow


@pytest.fixture
def boxes(cli, tmp_path):
    need("python", "c")
    with fleet(cli.command, tmp_path / ".tls") as started:
        yield started


def verdicts(cli):
    return [(row["id"], row["status"], row["cause"]) for row in cli.rows("results")]


def write_slow(folder, count):
    """Programs that each take a moment, and name the folder in their command line while they do."""
    code = (
        "import subprocess, sys\nsubprocess.run([sys.executable, '-c', 'import time; time.sleep(0.3)', {!r}])"
    )
    rows = [
        {"reply": code.format(f"{folder}/at work {n}") + f"\nn = {n}", "lang": "py", "tests": "assert n % 3"}
        for n in range(count)
    ]
    return write_json(folder / "wren.json", rows)


def counts(database):
    with closing(sqlite3.connect(database.path)) as connected:
        return connected.execute("SELECT count(*), count(DISTINCT sample_id) FROM attempt").fetchone()


@pytest.mark.long
def test_a_box_offers_the_second_compilers_of_its_languages(boxes, cli):
    need("python-latest")
    boxes.join("--languages", "py")
    (row,) = cli.rows("cluster", "status", *boxes.flags[1:])
    assert (sorted(row["toolchains"].keys() - FRAMEWORKS), list(row["latest"])) == (
        ["python"],
        ["python-latest"],
    )

    def task(name):
        return (yield Job(name, (SourceFile("main.py", "type Level = int\n"),)))

    settings = Settings(cluster=boxes.flags[1], tls=str(boxes.flags[3]))
    dispatcher, outcomes = Dispatcher(settings, Cache(None, settings), threading.Event()), {}
    try:
        dispatcher.add([(name, task(name)) for name in ("python-latest", "c-latest")])
        until(lambda: outcomes.update(dispatcher.collect()) or len(outcomes) == 2)
    finally:
        dispatcher.stop()
    assert outcomes["python-latest"].compile.succeeded
    assert outcomes["python-latest"].version >= (3, 12)
    assert outcomes["c-latest"].fault.cause == "compiler not found"


def test_boxes_with_different_toolchains_give_the_verdicts_of_a_local_run(boxes, cli, database, tmp_path):
    need("lua")
    write_set(tmp_path, [GOOD, BROKEN, GOOD, ""])
    write_set(tmp_path, ["int n;", "int n = m;"], group="types", label="c")
    write_set(tmp_path, ["return 1"], group="words", label="lua")
    take(database, tmp_path)
    assert "No box" in cli("grade", *boxes.flags, expect=1).stderr
    boxes.join("--languages", "py"), boxes.join("--languages", "c")
    assert (
        "1 ungraded: Compiler not found: no box of the cluster can compile Lua"
        in cli("grade", *boxes.flags).stderr
    )
    remote, (run,) = verdicts(cli), cli.rows("status")
    assert sorted((sorted(box["toolchains"].keys() - FRAMEWORKS), box["jobs"]) for box in run["boxes"]) == [
        (["c"], 2),
        (["python"], 3),  # the broken reply is also tried as a fragment
    ]
    assert all(case.attempt.host and case.attempt.toolchain for case in cases(database, "lang:c"))
    cli("rerun", "--where", "status:*")
    assert verdicts(cli) == [*remote[:-1], ("1", "passed", "")]


@pytest.mark.long
def test_boxes_die_and_join_in_mid_run(boxes, cli, database, tmp_path):
    take(database, write_slow(tmp_path, 45))
    doomed = [boxes.join("--languages", "py", "-j", "1") for _ in range(2)]
    cli("grade", "--detach", *boxes.flags)
    for box in doomed:
        before = counts(database)
        until(lambda before=before: counts(database) > before)
        theirs = [pid for pid, fields in processes.descendants().items() if int(fields[1]) == box.pid]
        box.kill()
        until(lambda theirs=theirs: not set(theirs) & set(processes_with("inside.resident")))
    until(lambda: not processes_with(f"{tmp_path}/at work"))
    assert "pending" in statuses(database)
    boxes.join("--languages", "py")
    cli("grade", *boxes.flags)
    assert (statuses(database), counts(database)) == (["wrong_answer", "passed", "passed"] * 15, (45, 45))


@pytest.mark.long
def test_without_its_scheduler_a_run_stops_and_resumes_here(boxes, cli, database, tmp_path):
    take(database, write_slow(tmp_path, 18))
    box = boxes.join("--languages", "py", "-j", "1")
    with subprocess.Popen(
        [*cli.command, "grade", *boxes.flags], stderr=subprocess.PIPE, text=True
    ) as waiting:
        until(lambda: counts(database)[0])
        boxes.processes[0].kill()
        assert "is lost. `codeeval-tui grade` resumes" in waiting.communicate()[1]
    assert (waiting.returncode, box.wait(), "is gone" in box.stderr.read()) == (1, 1, True)
    cli("grade")
    assert (statuses(database), counts(database)) == (["wrong_answer", "passed", "passed"] * 6, (18, 18))


def test_a_client_without_the_certificate_is_refused(boxes, cli, tmp_path):
    cli("cluster", "init", tmp_path / "other")
    assert (
        "not these" in cli("cluster", "status", boxes.address, "--tls", tmp_path / "other", expect=1).stderr
    )
    assert "cluster init" in cli("cluster", "serve", "--host", "127.0.0.1", expect=1).stderr

    async def ask(context):
        comm = await connection.distributed().comm.connect(boxes.address, timeout=2, ssl_context=context)
        await comm.close()

    context = ssl.create_default_context(cafile=boxes.tls / certificates.AUTHORITY)
    context.check_hostname, context.verify_flags = False, ssl.VERIFY_DEFAULT
    with pytest.raises(OSError):
        asyncio.run(ask(context))
    context.load_cert_chain(boxes.tls / certificates.CERTIFICATE, boxes.tls / certificates.KEY)
    asyncio.run(ask(context))


@pytest.mark.long
def test_a_box_of_another_version_is_refused(boxes, cli, monkeypatch):
    start = """
import asyncio, sys
from graders.cluster.services import take_jobs
announcement = {"version": "0.0.1", "languages": {"c": "as it once was"}}
asyncio.run(take_jobs(*sys.argv[1:], announcement, 1, lambda line: print(line, file=sys.stderr)))
"""
    boxes.start([sys.executable, "-c", start, boxes.address, boxes.tls], "Joined")
    (row,) = cli.rows("cluster", "status", boxes.address, "--tls", boxes.tls)
    assert row["toolchains"] == {} and "It runs codeeval-tui 0.0.1" in row["refusal"]
    monkeypatch.setattr(connection, "our_version", lambda: "0.0.1")
    assert "and this is 0.0.1" in cli("cluster", "join", boxes.address, "--tls", boxes.tls, expect=1).stderr


@pytest.mark.long
async def test_the_app_starts_a_run_there_and_shows_the_boxes(boxes, database, tmp_path):
    take(database, write_set(tmp_path, [GOOD, BROKEN]))
    boxes.join("--languages", "py,c")
    async with CodeEvalApp(database).run_test(size=(80, 24)) as pilot:
        await pilot.press("n")
        await sees(pilot, "2 samples to grade")
        await pilot.press("shift+tab", "shift+tab")
        await types(pilot, str(boxes.tls))
        await pilot.press("shift+tab")
        await types(pilot, boxes.address)
        await pilot.press("enter", "B")
        await sees(pilot, "Boxes · run 1, done", "✓ joined", "python c", "gcc ")
    assert statuses(database) == ["passed", "compile_error"]


@pytest.mark.long
def test_a_library_that_is_edited_after_a_box_has_joined_counts(boxes, cli, database, tmp_path, config_file):
    (header := tmp_path / ".include/tide.h").parent.mkdir()
    config_file.write_text(f'[c]\nlibraries = ["{header.parent}"]')
    boxes.join("--languages", "c")
    for model, declaration in (("auk", "int high;"), ("wren", "int low;")):
        header.write_text(declaration)
        take(database, write_set(tmp_path, ["#include <tide.h>\nint *p = &high;"], model, label="c"))
        cli("grade", *boxes.flags)
    assert statuses(database) == ["passed", "compile_error"]


@pytest.mark.long
def test_a_job_goes_to_the_box_that_has_its_library(boxes, cli, database, mirror, tmp_path, monkeypatch):
    mirror.publish_neap("python")
    boxes.join("--languages", "py")
    with monkeypatch.context() as patch:
        patch.setenv("CODEEVAL_LIBRARIES", str(tmp_path / ".another"))
        cli("libraries", "add", "python", "neap", "--yes")
        boxes.join("--languages", "py")
    offers = [row["libraries"] for row in cli.rows("cluster", "status", *boxes.flags[1:])]
    assert sorted(offers, key=len) == [{}, {"python": {"neap": "1.0.0"}}]
    rows = [{"reply": "import neap", "lang": "py", "tests": f"assert neap.triple({n})"} for n in range(1, 13)]
    take(database, write_json(tmp_path / "wren.json", rows))
    cli("grade", *boxes.flags)
    assert set(statuses(database)) == {"passed"}


def test_a_member_listens_only_on_its_tls_port(boxes):
    boxes.join("--languages", "py")
    for member in boxes.processes:
        sockets = psutil.Process(member.pid).net_connections()
        assert [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN] == ["127.0.0.1"]
