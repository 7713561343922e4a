"""The app on terminals that cannot show it, or that go away."""

import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.support import until

pytestmark = pytest.mark.slow


@pytest.fixture
def launch():
    """Starts a command on a terminal that is not its controlling one, and so sends it no SIGHUP.

    The terminal reports no size.
    """
    started = []

    def start(command, term):
        ours, theirs = pty.openpty()
        environment = {name: value for name, value in os.environ.items() if name != "TERM"}
        environment |= {"TERM": term} if term else {}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        process = subprocess.Popen(command, env=environment, start_new_session=True, **streams)
        os.close(theirs)
        started.append((process, os.fdopen(ours, "r+b", buffering=0)))
        return started[-1]

    yield start
    for process, terminal in started:
        process.kill()
        process.wait()
        terminal.close()


def read(terminal, wanted=None):
    """Reads until the wanted text has been shown, or else until the program has ended."""
    shown = b""
    with suppress(OSError):
        while not (wanted and wanted in shown) and len(shown) < 1 << 20:
            shown += terminal.read(1 << 16)
    assert wanted is None or wanted in shown
    return shown.decode(errors="replace")


@pytest.mark.parametrize("term", ["dumb", "unknown"])
def test_a_terminal_that_cannot_show_the_app_is_refused(launch, cli, term):
    process, terminal = launch(cli.command, term)
    assert f"TERM={term}" in read(terminal)
    assert process.wait() == 2


@pytest.mark.parametrize("term", [None, "in-no-terminfo"])
def test_a_terminal_without_a_known_name_works(launch, cli, term):
    process, terminal = launch(cli.command, term)
    read(terminal, b"Nothing to score")
    terminal.write(b"q")
    read(terminal)
    assert process.wait() == 0


def test_the_app_ends_when_its_terminal_goes_without_a_signal(launch, cli):
    process, terminal = launch(cli.command, "xterm")
    read(terminal, b"Nothing to score")
    terminal.close()
    until(lambda: process.poll() is not None)


def test_sigterm_ends_the_app_and_gives_the_screen_back(launch, cli):
    process, terminal = launch(cli.command, "xterm")
    read(terminal, b"Nothing to score")
    process.terminate()
    read(terminal, b"\x1b[?1049l")
    until(lambda: process.poll() is not None)


def test_sigterm_ends_even_an_app_that_never_gets_round_to_exiting(launch):
    program = "from tui import hang_up\nhang_up.watch(lambda: None)\nprint('spinning')\nwhile True: pass"
    process, terminal = launch([sys.executable, "-c", program], "xterm")
    read(terminal, b"spinning")
    process.terminate()
    assert until(process.poll) == 128 + signal.SIGHUP
