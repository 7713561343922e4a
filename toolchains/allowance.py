"""Finds how many cores and how much memory this process may use."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

_OUR_CGROUPS, _CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def allowed_cores(proc: Path = _OUR_CGROUPS, root: Path = _CGROUPS) -> int:
    """Returns the number of cores in the affinity mask, or the tightest cgroup CPU quota if that is less."""
    limits = _limits(proc, root, "cpu", ("cpu.cfs_quota_us", "cpu.cfs_period_us"))
    return min([len(os.sched_getaffinity(0)), *(math.ceil(quota / period) for quota, period in limits)])


def allowed_megabytes(proc: Path = _OUR_CGROUPS, root: Path = _CGROUPS) -> int:
    """Returns the machine's memory, or the tightest limit of our cgroups if that is less."""
    limits = _limits(proc, root, "memory", ("memory.limit_in_bytes",))
    return (
        min([os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), *(size for (size,) in limits)]) >> 20
    )


def _limits(proc: Path, root: Path, controller: str, old_files: tuple[str, ...]) -> Iterator[list[int]]:
    """Yields the numbers of each limit that is set. `old_files` are their files in version 1 of cgroups."""
    for line in _read(proc).splitlines():
        _, controllers, path = line.split(":", 2)
        if controllers and controller not in controllers.split(","):
            continue
        group, files = Path(path.lstrip("/")), old_files if controllers else (f"{controller}.max",)
        for folder in (root / controllers / ancestor for ancestor in (group, *group.parents)):
            words = " ".join(_read(folder / name) for name in files).split()
            if len(words) == len(old_files) and all(map(str.isdigit, words)):
                yield list(map(int, words))


def _read(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""
