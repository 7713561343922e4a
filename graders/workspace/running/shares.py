"""Spreads a run with many jobs over several worker processes, since one Python cannot feed many cores."""

import math
import select
import subprocess
import sys
from typing import NamedTuple

from graders.workspace.running import standby
from store.database import Database
from toolchains.sandbox.residents import usual_budget
from toolchains.warm import COMPILER_MEGABYTES

FLAG = "--share"
THREADS_EACH = 8
ITEMS_EACH = 200
"""The fewest items for each process. With fewer, a further process would not pay for its start-up."""


class Share(NamedTuple):
    """A worker process's part of each run's threads and of the memory.

    The process at place 0 is the leader.
    """

    place: int = 0
    processes: int = 1

    def of(self, amount: int) -> int:
        return len(range(self.place, amount, self.processes))


def processes_for(width: int, items: int) -> int:
    """Returns how many processes should work on a run. Each needs the memory for one warm compiler."""
    return max(
        1, min(math.ceil(width / THREADS_EACH), items // ITEMS_EACH, usual_budget() // COMPILER_MEGABYTES)
    )


class Followers:
    """The further processes of a leader. Each leases items and stores verdicts by itself."""

    def __init__(self, database: Database, processes: int) -> None:
        self._processes = [
            standby.detach(
                [standby.WORKER, database.path, FLAG, str(place), str(processes)],
                sys.__stderr__ or subprocess.DEVNULL,
                standby.without_keys(),
                stdin=subprocess.PIPE,
            )
            for place in range(1, processes)
        ]

    def has_lost_one(self) -> bool:
        return any(process.returncode is not None for process in self._processes)

    def let_go(self) -> None:
        """Tells the followers to end."""
        for process in self._processes:
            assert process.stdin
            process.stdin.close()

    def dismiss(self) -> None:
        """Tells the followers to end, and waits until they have."""
        self.let_go()
        for process in self._processes:
            process.wait()


def is_dismissed() -> bool:
    """Returns, in a follower, whether its leader has closed its input or has died."""
    return bool(select.select([sys.stdin], [], [], 0)[0])
