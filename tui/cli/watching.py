"""The command `watch`."""

from pathlib import Path
from typing import Any

import click

from graders.engine.settings import Settings
from tui.cli.context import Context
from tui.cli.data import PATH, import_options, take_import_options
from tui.cli.help import Command
from tui.cli.options import (
    all_tests_option,
    detach_option,
    settings_options,
)


@click.command(cls=Command, examples=["watch rollouts --detach"])
@click.argument("folder", required=False, type=PATH, metavar="[DIR]")
@import_options
@settings_options
@all_tests_option
@detach_option
@click.option("--stop", is_flag=True, help="End the watch of DIR, or all watches.")
@click.pass_obj
def watch(
    context: Context, /, folder: Path | None, join: bool, detach: bool, stop: bool, **values: Any
) -> None:
    """Import and grade a folder's files as they arrive or grow.

    Without DIR, it lists the watches.
    """
    from graders.workspace.watching import process
    from graders.workspace.watching.log import WatchLog
    from graders.workspace.watching.watcher import Watch
    from tui.cli import output

    context.only_reads = stop or folder is None
    if stop:
        stopped = process.stop(context.database, folder)
        output.say(*[f"Stopped watching {path}." for path in stopped] or ["No such watch is running."])
    elif folder is None:
        rows = [
            {"folder": str(running.folder), "log": str(running.log)}
            for running in process.listed(context.database)
        ]
        output.records(rows, as_json=False, otherwise="No folder is being watched.")
    else:
        new_watch = Watch(folder, take_import_options(values), Settings(**values), join)
        if detach:
            running = process.start(context.database, new_watch)
            output.say(f"Watching {running.folder}. Its log is {running.log}, and `watch --stop` ends it.")
        else:
            process.run(context.database, new_watch, WatchLog(with_times=False))
