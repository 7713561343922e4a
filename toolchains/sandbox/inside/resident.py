"""A resident, which is a sandbox that takes one job after another and may keep one warm process.

Whatever goes wrong here ends this sandbox, and the worker then runs the job the plain way.
"""

from __future__ import annotations

import os
import shutil
import sys
from contextlib import nullcontext

from . import processes, supervisor
from .job_supervisor import JOB_SUFFIX, JobSupervisor
from .landlock_place import LandlockPlace
from .namespaces import lock_mounts
from .supervisor import JobFolder
from .warm import WarmProcess
from .warm_python import WarmPythonProcess

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def take_files() -> list[tuple[str, bytes]]:
    """Reads and removes the job folder's files, so that nothing of one program is left for the next."""
    paths = [os.path.join(folder, name) for folder, _, names in os.walk(".") for name in names]
    files = []
    for path in paths:
        with open(path, "rb") as file:
            files.append((path, file.read()))
    for name in os.listdir():
        shutil.rmtree(name) if os.path.isdir(name) else os.remove(name)
    return files


def compile_ahead(request: dict[str, Any], compiler: WarmProcess, place: JobFolder) -> dict[str, Any]:
    """Has the warm compiler do the first step. The request keeps the other steps, and gets the new files."""
    first, *rest = request["steps"]
    supervisor.write_files(request["files"])
    result = place.reported(compiler.compile(first))
    request["files"] = take_files()
    request["steps"] = [] if supervisor.ends_the_job(first, result) else rest
    return result


def start_server(request: dict[str, Any], place: JobFolder) -> WarmProcess | WarmPythonProcess | None:
    """Starts the warm process that runs programs, if the request has one."""
    if request["role"] == "python" and request["policy"]:
        return WarmPythonProcess(request, place, request["policy"]["folder"] + JOB_SUFFIX)
    if request["role"] == "python":
        lock_mounts()
        return WarmPythonProcess(request, place)
    return WarmProcess(request, place) if request["role"] == "fork server" else None


def serve(request: dict[str, Any], place: JobFolder) -> None:
    server, compiler, jobs = start_server(request, place), None, None
    while request:
        results, has_grown = [], False
        if request["role"] == "compiler" and request["steps"][0]["arguments"]:
            compiler = compiler or WarmProcess(request, place)
            results.append(compile_ahead(request, compiler, place))
            has_grown = results[0]["memory_mb"] > request["warm_mb"]
        if request["steps"] or request["fetch"]:
            jobs = jobs or JobSupervisor(request, server)
            results += jobs.run(request)
        supervisor.send(results)
        if has_grown:
            if jobs:
                jobs.close()
            processes.kill_everything()
            compiler = jobs = None
        request = supervisor.receive()


def main() -> None:
    supervisor.take_charge()
    try:
        if request := supervisor.receive():
            with LandlockPlace(request["policy"]) if request["policy"] else nullcontext(JobFolder()) as place:
                serve(request, place)
    except Exception as error:
        sys.exit(str(error))
