"""A sandbox for one job."""

import os
import sys

from . import supervisor


def main() -> None:
    supervisor.take_charge()
    if not (request := supervisor.receive()):
        return
    if request["enclosure"]:
        from .enclosure import Enclosure

        try:
            with Enclosure(request["enclosure"]) as place:
                results = supervisor.run_all(request, place)
        except OSError as error:
            sys.exit(str(error))
    else:
        results = supervisor.run_all(request, supervisor.Place())
    supervisor.send(results)
    os._exit(0)
