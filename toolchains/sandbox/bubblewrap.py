"""Builds the bubblewrap command line that confines a job."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

from toolchains import folders
from toolchains.language import parse_version
from toolchains.sandbox.inside.scratch import SCRATCH

OLDEST_VERSION = (0, 7)  # the first with --size, without which a job's files could fill the memory
JOB_FOLDER = "/job"
SCRATCH_BYTES = 256 << 20
SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_OF_A_RESIDENT = "SYS_ADMIN SYS_CHROOT SYS_PTRACE NET_ADMIN SETPCAP SETFCAP DAC_OVERRIDE"
_OWN_ETC = Path(__file__).resolve().parent / "etc"
"""Files that name one user, `sandbox`, and one host, in place of the machine's."""


def find() -> Path | None:
    path = shutil.which("bwrap", path=folders.toolchains_folder() / "bubblewrap/bin") or shutil.which("bwrap")
    return Path(path) if path else None


def defect(bwrap: Path | None) -> str:
    """Says what is wrong with this bubblewrap that installing another would repair, or "" if nothing is."""
    if bwrap is None:
        return "bubblewrap is not installed."
    try:
        done = subprocess.run(
            [bwrap, "--version"], env={}, capture_output=True, text=True, errors="replace", timeout=60
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"{bwrap} does not start: {error}."
    if done.returncode:
        return f"{bwrap} does not work: {done.stderr.strip() or f'exit status {done.returncode}'}."
    if parse_version(done.stdout) < OLDEST_VERSION:
        oldest = ".".join(map(str, OLDEST_VERSION))
        return f"{bwrap} is too old: it is {done.stdout.strip()}, and {oldest} or later is needed."
    return ""


def command(
    bwrap: Path,
    readable: Iterable[Path],
    writable: Iterable[Path],
    private: Sequence[Path],
    *,
    resident: bool = False,
) -> list[str]:
    """Builds the command line. A resident gets capabilities, inside the sandbox only, to make namespaces."""
    arguments = [str(bwrap), "--unshare-all", "--as-pid-1", "--cap-drop", "ALL"]
    if resident or os.getuid() or os.getgid():
        # Every job is user 0. As any other, a resident would be put in a second user namespace that does not
        # own these mounts.
        arguments += ["--unshare-user", "--uid", "0", "--gid", "0"]
    if resident:
        # DAC_OVERRIDE lets a project's overlay use its own work folder. SETFCAP allows being user 0 in an
        # inner user namespace too.
        for capability in _OF_A_RESIDENT.split():
            arguments += ["--cap-add", f"CAP_{capability}"]
    arguments += ["--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev"]
    for scratch in SCRATCH:
        arguments += ["--size", str(SCRATCH_BYTES), "--tmpfs", scratch]

    system = [Path(path) for path in SYSTEM]
    roots = sorted({*(path for path in system if path.exists()), *readable})
    hidden = [path for path in private if path.exists() and any(root in path.parents for root in roots)]
    bound: list[Path] = []
    # Parents sort first, so a toolchain inside a hidden home is bound after the home is covered.
    for path in sorted({*roots, *hidden}):
        covers = [cover for cover in (*bound, *hidden) if cover in path.parents]
        if path in hidden:
            arguments += ["--size", "4096", "--tmpfs"] if path.is_dir() else ["--ro-bind", "/dev/null"]
            arguments.append(str(path))
        elif path in system and path.is_symlink():
            arguments += ["--symlink", str(path.readlink()), str(path)]
            bound.append(path)
        elif not covers or max(covers) in hidden:
            arguments += _showing(path, roots)
            bound.append(path)
    for file in sorted(_OWN_ETC.iterdir()):
        arguments += ["--ro-bind", str(file), f"/etc/{file.name}"]
    for path in writable:
        arguments += ["--bind", str(path), str(path)]
    # The owner of /proc/sys may write there without any capability, and under root that is the job.
    for mount in ("/proc", "/dev", "/"):
        arguments += ["--remount-ro", mount]
    return [*arguments, "--chdir", JOB_FOLDER, "--"]


def _showing(path: Path, roots: Sequence[Path]) -> list[str]:
    """Returns the options that make a path readable in the sandbox.

    A link to a readable file stays a link, since a program looks for its libraries beside its real path.
    """
    if path.is_symlink() and path.is_file() and any(map(path.resolve().is_relative_to, roots)):
        return ["--symlink", str(path.resolve()), str(path)]
    return ["--ro-bind", str(path), str(path)]
