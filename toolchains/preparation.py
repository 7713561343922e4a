"""Filling a toolchain's folder in the cache, once per compiler."""

import fcntl
from pathlib import Path

from toolchains.job import FaultError, Limits
from toolchains.language import Command, Language, Toolchain
from toolchains.locate import BROKEN
from toolchains.orders import account, words
from toolchains.sandbox.launch import Sandbox
from toolchains.sandbox.requests import Order, Request

_LIMITS = Limits(cpu_seconds=1800, memory_mb=16384, threads=4096)


def prepare(
    sandbox: Sandbox, language: Language, toolchain: Toolchain, *, execution: bool, again: bool = False
) -> bool:
    """Whether there was anything to do."""
    command, mark = language.prepare, toolchain.prepared / "ready"
    if execution and language.execution and language.execution.prepare:
        command, mark = language.execution.prepare, toolchain.prepared / "ready-to-build"
    if not command or (mark.exists() and not again):
        return False
    _run(sandbox, language, toolchain, command(toolchain), mark, again)
    return True


def _run(
    sandbox: Sandbox, language: Language, toolchain: Toolchain, command: Command, ready: Path, again: bool
) -> None:
    request = Request(
        [Order(words(command), _LIMITS, compiler=True)],
        language.file(language.valid),
        toolchain.environment,
        readable=toolchain.roots,
        writable=[toolchain.prepared],
    )
    try:
        toolchain.prepared.mkdir(parents=True, exist_ok=True)
        with (toolchain.prepared / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if ready.exists() and not again:
                return
            (step,) = sandbox.run(request)
            if not step.succeeded:
                raise FaultError(BROKEN, f"{toolchain.label} could not be prepared: {account(step)}")
            ready.touch()
    except OSError as error:
        raise FaultError(BROKEN, f"{toolchain.prepared}: {error.strerror}") from error
