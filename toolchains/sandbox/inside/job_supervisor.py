"""The process that supervises a resident's jobs, one after another, apart from its warm process.

Under bubblewrap it is the first process of a namespace that holds nothing but the job's processes. It keeps
its capabilities, to renew the other namespaces, but no program that it starts gets any.
"""

from __future__ import annotations

import os
import resource

# A job's scratch folders may hide our own, so what the supervisor imports late is loaded now.
from . import fetching, kernel, project, repeating, supervisor  # noqa: F401
from .landlock_place import LandlockPlace
from .namespaces import Namespaces, as_process_one
from .supervisor import JobFolder
from .warm import Forked, WarmProcess
from .warm_python import InCopies, WarmPythonProcess

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any

    Server = WarmProcess | WarmPythonProcess | None

JOB_SUFFIX = "/next"
"""Where each job's scratch folder is under Landlock, inside the resident's own."""
_KINDS_OF_RLIMIT = range(16)


class JobSupervisor:
    """The resident's handle on the job supervisor's process."""

    def __init__(self, first: dict[str, Any], server: Server) -> None:
        (requests, requests_end), (answers, answers_end) = os.pipe(), os.pipe()
        self._requests, self._answers = open(requests_end, "wb"), open(answers, "rb")  # noqa: SIM115

        def supervise() -> None:
            self.close()
            with open(requests, "rb") as given, open(answers_end, "wb") as taken:
                if first["policy"]:
                    _serve_landlocked(given, taken, server)
                else:
                    _serve_in_namespaces(given, taken, server, Namespaces(first))

        kernel.in_child(supervise) if first["policy"] else as_process_one(supervise)
        os.close(requests)
        os.close(answers_end)

    def run(self, request: dict[str, Any]) -> list[dict[str, Any]]:
        supervisor.send(request, self._requests)
        results: list[dict[str, Any]] | None = supervisor.receive(self._answers)
        if results is None:
            raise ChildProcessError("a supervisor failed")
        return results

    def close(self) -> None:
        self._requests.close()
        self._answers.close()


def _serve_landlocked(requests: IO[bytes], answers: IO[bytes], server: Server) -> None:
    supervisor.take_charge()
    while request := supervisor.receive(requests):
        with LandlockPlace(request["policy"], JOB_SUFFIX) as place:
            results = _run(request, place, server)
        supervisor.send(results, answers)


def _serve_in_namespaces(
    requests: IO[bytes], answers: IO[bytes], server: Server, namespaces: Namespaces
) -> None:
    kernel.keep_capabilities_to_ourselves()
    rlimits = list(map(resource.getrlimit, _KINDS_OF_RLIMIT))
    place = Forked(server, namespaces.outer_pid) if isinstance(server, WarmProcess) else JobFolder()
    namespaces.renew()
    while request := supervisor.receive(requests):
        results = _run(request | {"may_mount": True}, place, server)
        # The rlimits are all that a program can change about us, and the next program would inherit them.
        if list(map(resource.getrlimit, _KINDS_OF_RLIMIT)) != rlimits:
            raise RuntimeError("a program has changed its supervisor's limits")
        supervisor.send(results, answers)
        namespaces.renew()


def _run(request: dict[str, Any], place: JobFolder, server: Server) -> list[dict[str, Any]]:
    if isinstance(server, WarmPythonProcess):
        place = InCopies(server, place)
        if repeating.suits(request["steps"]):
            place = repeating.InOneCopy(server, place)
    return supervisor.run_all(request, place)
