"""The commands on a full disk, in a read-only folder, under Ctrl+C and in company."""

import os
import random
import signal
import sqlite3
import subprocess
from contextlib import closing
from functools import partial

import pytest

from graders.workspace.running import process_locks
from tests.checks.terminal import Terminal
from tests.support import GOOD, Cli, cases, need, statuses, take, until, within, write_lines, write_set

pytestmark = pytest.mark.slow


def on_a_small_disk(folder, script):
    """Runs a script in which `$@` is the product, and `fill` leaves no room in the folder."""
    folder.mkdir()
    fill = f"fill() {{ cat /dev/zero >{folder}/ballast 2>/dev/null; }}"
    command = [*within("--size", 8 << 20, "--tmpfs", folder), "sh", "-c", f"{fill}\n{script}", "sh"]
    done = subprocess.run([*command, *Cli(folder / "our.db").command], capture_output=True, text=True)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def test_a_full_disk_gets_one_message_and_loses_nothing(tmp_path):
    need("python")
    write_set(tmp_path / "first", [GOOD] * 3)
    write_set(tmp_path / "second", [f"x = {n}" for n in range(9)], model="heron", group="other")
    disk = tmp_path / "disk"
    script = f"""
        "$@" import {tmp_path}/first 2>/dev/null; echo old >{disk}/out.csv; fill
        "$@" import {tmp_path}/second; echo $?
        "$@" grade; echo $?
        "$@" export csv --out {disk}/out.csv; echo $?
        rm {disk}/ballast; cat {disk}/out.csv; ls -A {disk} | grep -c partial
        "$@" grade 2>/dev/null; "$@" results --json | grep -c '"passed",'
    """
    done = on_a_small_disk(disk, script)
    assert done.stdout.split() == ["1", "1", "1", "old", "0", "3"]
    assert ["the disk is full" in line for line in done.stderr.splitlines()] == [True] * 3


def test_a_disk_that_fills_in_mid_run_stops_it_until_there_is_room(tmp_path):
    need("python")
    write_set(tmp_path / "in", [f"x = {n}" for n in range(60)])
    disk = tmp_path / "disk"
    script = f"""
        "$@" import {tmp_path}/in 2>/dev/null
        "$@" grade --cold -j1 & until [ -e {disk}/our.db-worker.log ]; do sleep 0.05; done
        fill; wait $!; echo $?; rm {disk}/ballast
        "$@" grade 2>/dev/null; "$@" results --json | grep -c '"passed",'
    """
    done = on_a_small_disk(disk, script)
    assert done.stdout.split() == ["1", "60"]
    assert "the disk is full" in done.stderr.splitlines()[-1]


@pytest.mark.long
def test_a_watch_outlives_a_full_disk_and_catches_up(tmp_path):
    need("python")
    # The second file must not fit in the room that the database has taken already.
    for name, count, size in (("in/step-1", 12, 0), ("step-2", 3, 200_000)):
        comments = (random.Random(n).randbytes(size).hex() for n in range(count))
        rows = [{"id": n, "language": "python", "response": f"x = {n} #{c}"} for n, c in enumerate(comments)]
        write_lines(tmp_path / f"{name}.jsonl", rows)
    disk = tmp_path / "disk"
    # The log ends at the end of a block, so that not one more line fits.
    script = f"""
        await() {{ for _ in $(seq 1200); do eval "$1" && return; sleep 0.1; done; }}
        "$@" watch {tmp_path}/in --cold -j1 2>>{disk}/log & watch=$!
        await '[ -e {disk}/our.db-worker.log ]'
        sleep 0.3; yes '' | head -c $((4096 - $(wc -c <{disk}/log))) >>{disk}/log; fill
        mv {tmp_path}/step-2.jsonl {tmp_path}/in; sleep 6; rm {disk}/ballast
        await '[ $(grep -c "^step-. on custom" {disk}/log) = 2 ]'
        "$@" watch --stop; wait $watch; echo $?; cat {disk}/log
    """
    status, said = on_a_small_disk(disk, script).stdout.split("\n", 1)
    assert status == "0"
    assert "the disk is full" in said and "12 of 12 passed" in said and "3 of 3 passed" in said


@pytest.mark.long
def test_a_full_scratch_disk_is_not_the_models_fault(cli, database, tmp_path):
    need("go")
    take(
        database, write_set(tmp_path / "in", ["package big\nvar X = [4 << 20]byte{4<<20 - 1: 1}"], label="go")
    )
    (scratch := tmp_path / "scratch").mkdir()
    cli.command[:0] = within("--size", 1 << 20, "--tmpfs", scratch)
    cli("grade", env={"TMPDIR": str(scratch), "CODEEVAL_SANDBOX": "landlock"})
    (case,) = cases(database)
    assert case.sample.status == "ungraded" and "is full" in case.message


def test_a_read_only_folder_gets_one_message(cli, database, tmp_path):
    take(database, write_set(tmp_path / "in", [GOOD]))
    (out := tmp_path / "out").mkdir()
    product, cli.command = cli.command, [*within("--ro-bind", out, out), *cli.command]
    assert "Read-only file system" in cli("export", "csv", "--out", out / "a.csv", expect=1, cwd="/").stderr
    database.close()
    cli.command = [*within("--ro-bind", *[database.path.parent] * 2), *product]
    (line,) = cli("grade", expect=1, cwd="/").stderr.splitlines()
    assert "its folder is read-only" in line and statuses(database) == ["pending"]


def test_a_command_waits_for_another_writer_until_ctrl_c(cli, database, tmp_path):
    write_set(tmp_path / "in", [GOOD])
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with database.write():
        process = subprocess.Popen(
            [*cli.command, "import", tmp_path / "in"], stderr=subprocess.PIPE, text=True, preexec_fn=heed
        )
        until(
            lambda: any(
                str(database.path) in os.path.realpath(fd) for fd in os.scandir(f"/proc/{process.pid}/fd")
            )
        )
        process.send_signal(signal.SIGINT)
        assert "the same command does the rest" in process.communicate()[1]
    assert (process.returncode, cases(database)) == (130, [])


def test_two_apps_commands_and_a_worker_share_a_database(cli, database, tmp_path):
    need("python")
    replies = [f"x = {n}" for n in range(150)]
    take(database, write_set(tmp_path / "wren", replies))
    write_set(tmp_path / "heron", replies, model="heron", group="other")
    apps = [Terminal(cli.command) for _ in range(2)]
    for app in apps:
        app.seconds("", "overall")
        app.seconds("n", "150 samples to grade")
    commands = [
        subprocess.Popen([*cli.command, *words], stderr=subprocess.PIPE, text=True)
        for words in (["grade", "--cold"], ["import", tmp_path / "heron"], ["tag", "seen"], ["grade"])
    ]
    for app in apps:
        app.seconds("\r", "")
    while any(command.poll() is None for command in commands):
        for app in apps:
            app.settle(0.1)
    cli("grade")
    until(lambda: not process_locks.is_running(database))
    said = [command.communicate()[1] for command in commands] + [process_locks.log_path(database).read_text()]
    for app in apps:
        assert app.process.poll() is None
        app.hang_up()
        app.process.wait()
        said.append(app.shown.decode(errors="replace"))
    assert [command.returncode for command in commands] == [0] * 4 and "locked" not in "".join(said)
    with closing(sqlite3.connect(database.path)) as connection:
        attempts = "SELECT scorer, count(*), count(DISTINCT sample_id) FROM attempt GROUP BY 1 ORDER BY 1"
        assert connection.execute(attempts).fetchall() == [("", 300, 300), ("constraint", 300, 300)]
