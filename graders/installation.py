"""`setup`: installing what `doctor` finds missing, old or broken."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from shlex import join

from graders import health
from graders.errors import UserError, reason
from graders.replies import guesslang
from toolchains import folders, languages
from toolchains.install import plan

_PIP_DOWNLOAD = [sys.executable, "-P", "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]


@dataclass(frozen=True)
class Action:
    shown: str
    perform: Callable[[], None]


@dataclass(frozen=True)
class Setup:
    actions: list[Action]
    advice: dict[str, str]


def wanting(names: Sequence[str]) -> list[str]:
    """Self-tests need the sandbox. Without it, a toolchain that is found is taken to work."""
    testable = next(health.checks([health.SANDBOX])).works
    return [
        check.name for check in health.checks(names, self_test=testable) if check.state is not health.State.OK
    ]


def refresh_index(names: Sequence[str]) -> Action | None:
    """Which source has a current version can be told only from fresh package lists."""
    apt = plan.apt_prefix()
    if apt is None or not any(need.packages.debian for need in _needs(names)):
        return None
    return _command([*apt, "apt-get", "update", "-qq"])


def setup(names: Sequence[str], guesslang_wheel: Path | None = None) -> Setup:
    needs, apt = _needs(names), plan.apt_prefix()
    debian = [package for need in needs for package in need.packages.debian]
    chosen = plan.plan(needs, apt, plan.debian_versions(debian) if apt is not None and debian else {})
    actions = [_command(command) for command in chosen.commands]
    if guesslang_wheel:
        shown = f"check the SHA-256 of {guesslang_wheel} and copy it to {guesslang.wheel_path().parent}"
        actions.append(Action(shown, partial(guesslang.install, guesslang_wheel)))
    elif health.GUESSLANG in names:
        actions.append(Action(join([*_PIP_DOWNLOAD, guesslang.REQUIREMENT]), _fetch_guesslang))
    return Setup(actions, chosen.advice)


def _needs(names: Sequence[str]) -> list[plan.Need]:
    sandbox = [plan.Need(health.SANDBOX, plan.BUBBLEWRAP, plan.BUBBLEWRAP_VERSION)] * (
        health.SANDBOX in names
    )
    return sandbox + [
        plan.Need(lang.name, lang.packages, lang.current) for lang in languages.ALL if lang.name in names
    ]


def _command(command: list[str]) -> Action:
    return Action(join(command), partial(_run, command))


def _run(command: list[str], folder: str | None = None) -> None:
    try:
        folders.toolchains_folder().mkdir(parents=True, exist_ok=True)
        status = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=sys.__stderr__
        ).returncode
    except OSError as error:
        raise UserError(f"{error.filename}: {reason(error)}") from error
    if status:
        raise UserError(f"`{join(command)}` failed with exit status {status}.")


def _fetch_guesslang() -> None:
    with tempfile.TemporaryDirectory() as folder:
        _run([*_PIP_DOWNLOAD, guesslang.REQUIREMENT], folder)
        guesslang.install(Path(folder, guesslang.wheel_path().name))
