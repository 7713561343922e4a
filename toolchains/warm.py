"""The kinds of warm process that a language can declare: a compiler, a fork server or a Python."""

import signal
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import ClassVar

from toolchains.job import Ending, Step

COMPILER_MEGABYTES = 1536
FORK_LIBRARY = "/tmp/fork_server.so"
SANDBOX_FOLDER = Path(__file__).resolve().parent / "sandbox"
_START_SCRIPT = SANDBOX_FOLDER / "inside/fork_server.sh"


class WarmRole(StrEnum):
    COMPILER = "compiler"
    FORK_SERVER = "fork server"
    PYTHON = "python"


@dataclass(frozen=True)
class Warm:
    """A compiler that keeps running between jobs.

    It stands in for each command that begins with `prefix`, and is given the rest of that command. It must
    run no sample's code, and must forget each program.
    """

    start: Sequence[str | Path]
    prefix: Sequence[str | Path]
    megabytes: int = COMPILER_MEGABYTES
    """The memory that is set aside for it. A compiler that grows past this is replaced."""
    memo: str = ""
    """The key under which a warm Python keeps the first thing that it compiles: the tests or the program."""
    role: ClassVar[WarmRole] = WarmRole.COMPILER

    def arguments(self, command: tuple[str, ...], *, compiles: bool) -> tuple[str, ...]:
        """Returns what it is sent in place of a command, or nothing if it does not stand in for that one."""
        fits = compiles and command[: len(self.prefix)] == _texts(self.prefix)
        return command[len(self.prefix) :] if fits else ()

    def may_have_caused(self, step: Step) -> bool:
        """Returns whether a step that it stood in for might have ended otherwise in a new process."""
        return step.ending is not Ending.EXITED

    @property
    def spare_megabytes(self) -> int:
        """How far past its memory limit a run may go on, so that a breach beyond that needs no second run."""
        return 0

    @property
    def needs_bubblewrap(self) -> bool:
        return False

    @property
    def command(self) -> tuple[str, ...]:
        return _texts(self.start)


@dataclass(frozen=True, kw_only=True)
class ForkServer(Warm):
    """An interpreter that is started as for a run, and is stopped just before it reads the program.

    It stops by calling `serve` of FORK_LIBRARY, which the variable FORK_SERVER names. That returns in a
    copy of it for each run, where the interpreter's own start-up goes on and runs the program. The server
    therefore stands in only for the very command that it was started as, and for the check of the same file.
    """

    run: Sequence[str | Path]
    """The arguments that follow `prefix` in the command of a run."""
    check: Sequence[str | Path] = ()
    """The same for the check, if the server does that too. The copy then finds "check" in FORK_ARGUMENTS."""
    placeholder: Path | None = None
    """A file that takes the program's place at the start, if the interpreter opens that before it stops."""
    megabytes: int = 400
    role: ClassVar[WarmRole] = WarmRole.FORK_SERVER

    def arguments(self, command: tuple[str, ...], *, compiles: bool) -> tuple[str, ...]:
        role, rest = ("check", self.check) if compiles else ("run", self.run)
        return (role,) if command == _texts([*self.prefix, *rest]) else ()

    @property
    def needs_bubblewrap(self) -> bool:
        return True

    @property
    def command(self) -> tuple[str, ...]:
        return _texts(["sh", _START_SCRIPT, FORK_LIBRARY, self.placeholder or "", self.run[-1], *self.start])


@dataclass(frozen=True)
class WarmPython(Warm):
    """A Python that forks for each run whose command begins with `prefix`. It needs no C compiler.

    It confines its copies itself, in either tier. Only bubblewrap confines the warm Python too.
    """

    megabytes: int = 100
    is_trusted: bool = True
    """Whether it may run unconfined. One that can load a library set's code may not."""
    role: ClassVar[WarmRole] = WarmRole.PYTHON

    def arguments(self, command: tuple[str, ...], *, compiles: bool) -> tuple[str, ...]:
        return super().arguments(command, compiles=not compiles)

    @property
    def needs_bubblewrap(self) -> bool:
        return not self.is_trusted

    @property
    def spare_megabytes(self) -> int:
        return self.megabytes

    def may_have_caused(self, step: Step) -> bool:
        """Returns whether a step might have ended otherwise in a new Python.

        A copy needs no more CPU time than a new Python, but it needs more memory and starts a few calls
        deeper.
        """
        if (excess := step.memory_mb - step.limits.memory_mb) > 0:
            return excess <= self.spare_megabytes
        if step.ending is Ending.EXITED:
            return "RecursionError" in step.stderr
        is_timer = step.ending is Ending.SIGNALLED and step.code == signal.SIGPROF
        return not (is_timer or step.ending is Ending.OUTPUT or step.cpu_seconds > step.limits.cpu_seconds)


def _texts(words: Sequence[str | Path]) -> tuple[str, ...]:
    return tuple(map(str, words))
