"""Making `nice codeeval-tui grade` count for the processes that run in sessions of their own."""

import os
from contextlib import suppress
from pathlib import Path


def pass_on(session_leader: int) -> None:
    """Sets a session's niceness to ours, if the user has raised that.

    Otherwise Linux shares the cores equally between sessions, however nice their processes are.
    """
    if (niceness := os.nice(0)) > 0:
        with suppress(OSError):
            Path(f"/proc/{session_leader}/autogroup").write_text(str(niceness))
