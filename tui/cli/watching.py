"""The command `watch`."""

from pathlib import Path
from typing import Any

import click

from graders.engine.settings import Settings
from tui.cli.context import Context, all_tests_option, settings_options
from tui.cli.data import PATH, import_options, take_import_options


@click.command()
@click.argument("folder", required=False, type=PATH, metavar="[DIR]")
@import_options
@settings_options
@all_tests_option
@click.option("--detach", is_flag=True, help="Return at once. The watch goes on in the background.")
@click.option("--stop", is_flag=True, help="End the watch of DIR, or all watches.")
@click.pass_obj
def watch(
    context: Context, /, folder: Path | None, join: bool, detach: bool, stop: bool, **values: Any
) -> None:
    """Import and grade a folder's files as they arrive or grow. Without DIR, list the watches."""
    from graders.workspace.watching import process
    from graders.workspace.watching.log import WatchLog
    from graders.workspace.watching.watcher import Watch
    from tui.cli import output

    context.only_reads = stop or folder is None
    if stop:
        stopped = process.stop(context.database, folder)
        output.say(*[f"Stopped watching {each}." for each in stopped] or ["No such watch is running."])
    elif folder is None:
        rows = [
            {"folder": str(each.folder), "log": str(each.log)} for each in process.listed(context.database)
        ]
        output.records(rows, as_json=False, otherwise="No folder is being watched.")
    else:
        wanted = Watch(folder, take_import_options(values), Settings(**values), join)
        if detach:
            running = process.start(context.database, wanted)
            output.say(f"Watching {running.folder}. Its log is {running.log}, and `watch --stop` ends it.")
        else:
            process.run(context.database, wanted, WatchLog(with_times=False))
