"""Lists the boxes of a cluster with the toolchains that each has announced, and picks boxes for a job."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from graders.cluster import connection
from toolchains.job import Job
from toolchains.languages import FRAMEWORKS, LATEST, of_toolchain
from toolchains.libraries import imports


@dataclass(frozen=True)
class Capability:
    """What a box can do with one toolchain that has passed its self-test there."""

    toolchain: str
    setting: str
    executes: bool
    libraries: Mapping[str, str] = field(default_factory=dict)
    """The version of each installed library."""
    imports: Collection[str] = ()
    """The names under which those libraries and their dependencies can be imported."""
    owned: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each benchmark that has a library set of its own, the versions of the libraries in it."""


@dataclass(frozen=True)
class Box:
    """One machine of a cluster, with the languages that it offers or the reason why it is refused."""

    address: str
    host: str
    cores: int
    languages: Mapping[str, Capability] = field(default_factory=dict)
    refusal: str = ""

    def can_run(self, job: Job) -> bool:
        return job.toolchain in self.languages and (not job.runs or self.languages[job.toolchain].executes)

    @property
    def row(self) -> dict[str, Any]:
        labels = {name: capability.toolchain for name, capability in self.languages.items()}
        toolchains = {name: label for name, label in labels.items() if name not in LATEST}
        latest = {name: label for name, label in labels.items() if name in LATEST}
        place = {"host": self.host, "address": self.address, "cores": self.cores}
        libraries = {
            name: dict(capability.libraries)
            for name, capability in self.languages.items()
            if capability.libraries
        }
        libraries |= {
            f"{name} for {owner}": dict(versions)
            for name, capability in self.languages.items()
            if name not in FRAMEWORKS
            for owner, versions in capability.owned.items()
        }
        return place | {
            "toolchains": toolchains,
            "latest": latest,
            "libraries": libraries,
            "refusal": self.refusal,
        }


def best_boxes(boxes: Sequence[Box], job: Job) -> list[Box]:
    """Returns the boxes that suit a job best, among those that can run it.

    It prefers boxes that have the library set of the job's benchmark, and then those that have most of the
    job's imports.
    """
    able, ecosystem = [box for box in boxes if box.can_run(job)], of_toolchain(job.language).ecosystem
    able = [box for box in able if job.library_owner in box.languages[job.language].owned] or able
    offers = [box.languages[job.language].imports for box in able]
    if ecosystem is None or not any(offers):
        return able
    wanted = [list(imports.prefixes(ecosystem, name)) for name in imports.of_files(ecosystem, job.files)]
    met = [sum(any(name in offer for name in names) for names in wanted) for offer in offers]
    return [box for box, count in zip(able, met, strict=True) if count == max(met)]


async def boxes(client: Any) -> list[Box]:
    workers = (await client.scheduler.identity(n_workers=-1))["workers"]
    return [
        _box(address, facts) for address, facts in sorted(workers.items()) if facts["status"] == "running"
    ]


def fetch_boxes(address: str, tls: str) -> list[Box]:
    """Connects to a scheduler and returns its boxes."""

    async def connected() -> list[Box]:
        async with connection.client(address, tls) as client:
            return await boxes(client)

    return asyncio.run(connected())


def _box(address: str, facts: dict[str, Any]) -> Box:
    announcement = facts.get(connection.ANNOUNCEMENT) or {}
    place = address, announcement.get("host", facts["host"]), facts["nthreads"]
    if not announcement:
        return Box(*place, refusal="It is a plain Dask worker, and has announced no toolchains.")
    if announcement["version"] != connection.our_version():
        return Box(
            *place,
            refusal=f"It runs codeeval-tui {announcement['version']}, and not {connection.our_version()}.",
        )
    return Box(
        *place, {name: Capability(**capability) for name, capability in announcement["languages"].items()}
    )
