"""The start and the end of the process that runs a command."""

import atexit
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path


def run() -> None:
    """Runs `codeeval-tui`. Python's clean-up of modules, which it skips, is a twentieth of a short command.

    Threads are still waited for, and exit handlers still run.
    """
    statuses: list[int] = []
    atexit.register(_end_at_once, statuses)  # before any other handler, so that it runs last
    _open_closed_streams()
    try:
        from tui.cli.main import main

        main(prog_name="codeeval-tui")
    except KeyboardInterrupt:  # before the command has begun
        sys.exit(128 + signal.SIGINT)
    except SystemExit as ending:
        if isinstance(ending.code, int | None):
            statuses.append(ending.code or 0)
        raise


def _open_closed_streams() -> None:
    """Puts /dev/null in place of a standard stream that is closed, or the next file would get its number."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, stream := Path(os.devnull).open(mode))  # noqa: SIM115
            os.set_inheritable(stream.fileno(), True)


def _end_at_once(statuses: list[int]) -> None:
    with suppress(OSError, ValueError):  # Python's own exit then reports it
        for stream in (sys.stdout, sys.stderr):
            stream.flush()
        for status in statuses:
            os._exit(status)
