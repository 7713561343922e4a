"""The code that runs on a box, which is a worker machine of the cluster.

It needs no file of the coordinator's, and never opens the database.

`dask worker --preload graders.cluster.box` makes any Dask worker a box.
"""

import asyncio
import pickle
import socket
import time
import uuid
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from graders.cluster import connection
from graders.cluster.roster import Capability
from graders.engine.runner import machine_for, outcome_of, require_sandbox
from graders.engine.settings import Settings
from toolchains import languages
from toolchains.allowance import allowed_cores
from toolchains.job import FaultError, Job, Outcome
from toolchains.libraries.library_set import LibrarySet
from toolchains.machine import Machine, config
from toolchains.machine.batches import MOST_PROGRAMS

OUTCOMES = TypeAdapter(list[Outcome])
BATCH_SECONDS = 2.0
_RENEW_SECONDS = 30

machines: dict[bool, Machine] = {}
"""This box's machines, keyed by whether they are cold.

They are global because Dask calls a plain function for each batch.
"""
offered: list[str] = []


def open_box(
    names: Sequence[str], private: Sequence[Path] = (), *, no_sandbox: bool = False
) -> dict[str, Any]:
    """Sets this process up as a box, self-tests these languages, and returns the box's announcement."""
    require_sandbox(Settings(no_sandbox=no_sandbox))
    for cold in (False, True):
        machines[cold] = machine_for(Settings(cold=cold, no_sandbox=no_sandbox), private)
    frameworks = [name for name, framework in languages.FRAMEWORKS.items() if framework.variant_of in names]
    names = [
        *names,
        *frameworks,
        *(latest.name for name in names if (latest := languages.BY_NAME[name].latest)),
    ]
    with ThreadPoolExecutor(allowed_cores()) as pool:
        capabilities = dict(zip(names, pool.map(_capability, names), strict=True))
    machines[False].sandbox.rest()
    working = {name: asdict(capability) for name, capability in capabilities.items() if capability}
    offered[:] = working
    return {"version": connection.our_version(), "host": socket.gethostname(), "languages": working}


async def renew() -> dict[str, dict[str, Any]]:
    """Inspects the toolchains again, as a local run does at its start.

    For each language, it returns the fields of its `Capability` that may have changed.
    """
    return await asyncio.to_thread(_renew)


def _renew() -> dict[str, dict[str, Any]]:
    for cold, machine in machines.items():
        machines[cold] = Machine(machine.sandbox, config.load(), cold=cold)
        machine.sandbox.rest()  # a warm compiler may hold a library that has changed
    settings = {name: machines[False].start_setting(languages.of_toolchain(name)) for name in offered}
    finished, _ = wait(settings.values(), _RENEW_SECONDS)
    # If a setting could not be worked out, a random one makes sure that nothing in the cache matches.
    return {
        name: _current_state(name)
        if setting in finished and not setting.exception()
        else {"setting": uuid.uuid4().hex}
        for name, setting in settings.items()
    }


def _current_state(name: str) -> dict[str, Any]:
    machine, language = machines[False], languages.of_toolchain(name)
    sets = machine.toolchain(language).sets
    return {
        "setting": machine.setting(language),
        "libraries": _versions(sets),
        "imports": {name for library_set in sets for name in library_set.providers},
        "owned": {owner: _versions(owned) for owner, owned in machine.owned_sets(language).by_owner.items()},
    }


def _versions(sets: Sequence[LibrarySet]) -> dict[str, str]:
    return {
        name: version
        for library_set in reversed(sets)
        for name, version in library_set.record.versions.items()
    }


def close_box() -> None:
    for machine in machines.values():
        machine.sandbox.stop()


def run_batch(jobs: bytes, cold: bool) -> tuple[str, bytes]:
    """Runs as many of the pickled jobs as fit into BATCH_SECONDS.

    Returns this box's address and their outcomes. The dispatcher sends the remaining jobs again.
    """
    machine, deadline, outcomes = machines[cold], time.monotonic() + BATCH_SECONDS, []
    given: list[Job] = pickle.loads(jobs)
    for number, job in enumerate(given):
        if number % MOST_PROGRAMS == 0:
            started = time.monotonic()
            _build_together(machine, given[number : number + MOST_PROGRAMS])
            deadline += time.monotonic() - started
        outcomes.append(outcome_of(machine, job))
        if time.monotonic() > deadline:
            break
    return connection.distributed().get_worker().address, OUTCOMES.dump_json(outcomes)


def _build_together(machine: Machine, jobs: Sequence[Job]) -> None:
    kinds = [machine.batch_kind(job) for job in jobs]
    for kind in set(kinds) - {None}:
        machine.build_batch([job for job, job_kind in zip(jobs, kinds, strict=True) if job_kind == kind])


def dask_setup(worker: Any) -> None:
    connection.close_http_port(worker)
    announcement = open_box(list(languages.BY_NAME))
    worker.startup_information[connection.ANNOUNCEMENT] = lambda worker: announcement


def dask_teardown(worker: Any) -> None:
    close_box()


def _capability(name: str) -> Capability | None:
    """Self-tests a toolchain and returns what it can do, or None if it cannot even compile."""
    machine, language, passed = machines[False], languages.of_toolchain(name), 0
    try:
        if language.framework:  # Few runs need a framework, so it is self-tested only before its first job.
            return Capability(
                machine.toolchain(language).label, executes=True, setting=machine.setting(language)
            )
        for execution in (False, True) if language.execution else (False,):
            machine.self_test(language, execution=execution)
            passed += 1
    except FaultError:
        if not passed:
            return None
    state = _current_state(name)
    del state["imports"]  # The imports are many, and every run asks for them again anyway.
    return Capability(machine.toolchain(language).label, executes=passed == 2, **state)
