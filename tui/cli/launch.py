"""Opening the app, on the user's data or on the demo's."""

import ctypes
import gc
import os
import sys
import termios
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graders.engine.settings import Settings
from tui import hang_up
from tui.cli.context import Context
from tui.cli.help import Command
from tui.cli.options import (
    sandbox_option,
)
from tui.cli.reports import print_scores
from tui.cli.runs import follow

if TYPE_CHECKING:
    from store.database import Database
    from store.filters import Filter
    from store.run import Run

DEMO_FOLDER = Path(__file__).resolve().parents[1] / "demo"
_BENCHMARKS = ("multicodeif", "codeapex", "cruxeval-x")
_M_ARENA_MAX = -8
_AUDITED = ("shipping_cost", "initials", "clamp", "is_leap", "chunks")
"""The problems that the demo audits. They are few, so that it ends soon and leaves some for the user."""


def _terminal_trouble() -> str:
    """Returns the reason why the app cannot be shown on this terminal, or an empty string if it can."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return "The app needs a terminal (over SSH: ssh -t)."
    # Textual does not read terminfo, so it can draw with any other value of TERM, or with none.
    if (name := os.environ.get("TERM", "")).lower() in ("dumb", "unknown"):
        return f"The app cannot draw on a terminal with TERM={name}. If yours can do more, set TERM=xterm."
    return ""


def _give_the_terminal_a_size() -> None:
    """Sets a terminal that reports no size, as a script's may, to 80 by 24.

    Textual and Rich assume different sizes for one, so the app would lay itself out for ever and take no key.
    """
    if 0 in termios.tcgetwinsize(sys.stdout):
        termios.tcsetwinsize(sys.stdout, (24, 80))


def _share_memory_between_threads() -> None:
    """Makes glibc keep one heap for all threads.

    By default each has its own, and keeps the memory of its largest query, which adds up to 130 MB at a
    million samples.
    """
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)


def open_app(context: Context, notice: str = "", *, with_tour: bool = False) -> None:
    """Runs the app until the user quits. It shows `notice` on its first screen."""
    if trouble := _terminal_trouble():
        raise click.UsageError(f"{trouble} --help lists the headless commands.")
    _give_the_terminal_a_size()
    _share_memory_between_threads()
    gc.disable()  # imports leave little to collect, and collecting slows the start
    from tui.app import CodeEvalApp, DemoApp

    app_type = DemoApp if with_tour else CodeEvalApp
    app = app_type(context.database, notice, context.standby)
    gc.freeze()
    gc.enable()
    # A key press must not wait long for a background thread that is counting samples.
    sys.setswitchinterval(0.0005)
    hang_up.watch(lambda: app.call_later(app.exit))
    app.run()
    if app.return_code:
        raise click.exceptions.Exit(app.return_code)


@click.command(cls=Command, examples=["demo"])
@sandbox_option
@click.pass_obj
def demo(context: Context, no_sandbox: bool) -> None:
    """Try the tool on the bundled replies of made-up models.

    It grades them, audits a few tests, and opens the app with a tour. Without a terminal, it prints the
    scores. Unless you name a database, the demo has its own.
    """
    from graders.model.errors import UserError

    context.default_name = "demo.db"
    selection = import_demo(context.database)
    if _terminal_trouble():
        grading, audit = queue_demo(context.database, selection, no_sandbox=no_sandbox)
        follow(context, grading)
        if audit:
            follow(context, audit)
        print_scores(context, selection)
        return
    notice = ""
    try:
        queue_demo(context.database, selection, no_sandbox=no_sandbox)
    except UserError as error:
        notice = str(error)
    open_app(context, notice, with_tour=True)


def import_demo(database: "Database") -> "Filter":
    """Imports the demo's files, and returns the filter for their samples."""
    from graders.benchmarks.reader_types import ImportOptions
    from graders.workspace.importing.importer import import_paths
    from store.filters import where

    # A table is only read if it is named. These go first, so that they are graded before any compiler starts.
    tables = import_paths(database, sorted(DEMO_FOLDER.glob("custom/*/*.json")), ImportOptions())
    benchmarks = import_paths(database, [DEMO_FOLDER / name for name in _BENCHMARKS], ImportOptions())
    return where(
        "model", *sorted({taken.model for taken in (*tables.taken, *benchmarks.taken) if taken.model})
    )


def queue_demo(
    database: "Database", selection: "Filter", *, no_sandbox: bool
) -> tuple[list["Run"], list["Run"]]:
    """Queues what is left of the demo's grading and of its audit, and returns the runs of each."""
    from graders.workspace.running import control
    from store import problems
    from store.filters import where

    grading = control.grade(database, selection, Settings(no_sandbox=no_sandbox))
    audited = where("dataset", "functions") & where("id", *_AUDITED)
    with database.read() as session:
        unchecked, _ = problems.unchecked(session, audited)
    audit = control.check(database, audited, Settings(no_sandbox=no_sandbox, deep=True)) if unchecked else []
    return grading, audit
