"""Runs the command as a process of its own, which ends without taking its modules apart."""

import atexit
import os
import sys
from contextlib import suppress


def run() -> None:
    """Runs `codeeval-tui`. Python's clean-up of modules, which it skips, is a twentieth of a short command.

    Threads are still waited for, and exit handlers still run.
    """
    statuses: list[int] = []
    atexit.register(_end_at_once, statuses)  # before any other handler, so that it runs last
    from tui.cli.main import main

    try:
        main(prog_name="codeeval-tui")
    except SystemExit as ending:
        if isinstance(ending.code, int | None):
            statuses.append(ending.code or 0)
        raise


def _end_at_once(statuses: list[int]) -> None:
    with suppress(OSError, ValueError):  # Python's own exit then reports it
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        for status in statuses:
            os._exit(status)
