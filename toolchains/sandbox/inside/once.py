"""The main function of a sandbox that runs a single job."""

from __future__ import annotations

import os
import sys

from . import supervisor


def main() -> None:
    supervisor.take_charge()
    if not (request := supervisor.receive()):
        return
    try:
        if request["policy"]:
            from .landlock_place import LandlockPlace  # Jobs under bubblewrap need not wait for this import.

            with LandlockPlace(request["policy"]) as place:
                results = supervisor.run_all(request, place)
        else:
            results = supervisor.run_all(request, supervisor.JobFolder())
    except OSError as error:
        sys.exit(str(error))
    supervisor.send(results)
    os._exit(0)
