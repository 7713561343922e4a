"""The folders in which one library set is built, and the two ways to run a command there: with the network,
or in the sandbox.
"""

import os
import shutil
import signal
import subprocess
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from toolchains.errors import ExpectedError, reason
from toolchains.job import Limits
from toolchains.language import Argv, Language, Toolchain
from toolchains.libraries import catalogue
from toolchains.libraries.library import Ecosystem, Library
from toolchains.machine import Machine
from toolchains.machine.commands import account, words
from toolchains.sandbox.launch import StoppedError
from toolchains.sandbox.requests import Command

_BUILD_LIMITS = Limits(cpu_seconds=4 * 3600, memory_mb=16384, output_bytes=64 << 20, threads=4096)


class InstallError(ExpectedError):
    """Why a set could not be made. `output` is all that the failing command printed."""

    def __init__(self, message: str, output: str = "", *, had_network: bool = False) -> None:
        super().__init__(message)
        self.output, self.had_network = output, had_network


class Tools:
    """Runs package managers, outside the sandbox and with the user's settings."""

    def __init__(self) -> None:
        self.inherited: tuple[int, ...] = ()
        """File descriptors of locks that a package manager inherits, so that they stay held if it outlives a
        killed installation.
        """
        self._running: subprocess.Popen[str] | None = None
        self._stopped = False

    def run(self, command: Argv, folder: Path, environment: Mapping[str, str] | None = None) -> str:
        """Returns what a command prints, or raises InstallError."""
        done = self.attempt(command, folder, environment)
        if done.returncode:
            tool = str(command[command.index("-m") + 1] if "-m" in command else Path(command[0]).name)
            printed = f"{done.stdout}\n{done.stderr}".strip() or f"Its exit status was {done.returncode}."
            raise InstallError(
                f"{tool.rpartition('.')[2].replace('_', '-')} failed", printed, had_network=True
            )
        return done.stdout

    def attempt(
        self, command: Argv, folder: Path, environment: Mapping[str, str] | None = None
    ) -> subprocess.CompletedProcess[str]:
        try:
            self._running = process = subprocess.Popen(
                command,
                cwd=folder,
                env={**os.environ, "NO_COLOR": "1", "LC_ALL": "C.UTF-8", **(environment or {})},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
                pass_fds=self.inherited,
                start_new_session=True,  # so that it cannot ask for a password on the app's screen
            )
        except OSError as error:
            raise InstallError(f"{command[0]} does not start: {reason(error)}") from error
        try:
            if self._stopped:
                raise StoppedError
            printed = process.communicate()
        finally:
            self._kill()
        if self._stopped:
            raise StoppedError
        return subprocess.CompletedProcess(command, process.returncode, *printed)

    def stop(self) -> None:
        self._stopped = True
        self._kill()

    def _kill(self) -> None:
        if (process := self._running) and process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@dataclass(frozen=True)
class Download:
    """A package that has been downloaded and unpacked."""

    name: str
    version: str
    files: Sequence[Path] = ()
    libraries: Sequence[str] = ()
    """The names of the libraries that asked for it. It has none if only another package needs it."""


@dataclass(frozen=True)
class Workshop:
    libraries: Sequence[Library]
    pins: Sequence[tuple[str, str]]
    """If there are any, exactly these packages and versions are wanted."""
    from_debian: bool
    scratch: Path
    """It has the same path every time, so that a compiler's cache of earlier builds stays valid."""
    kept: Path
    """The folder for that cache."""
    target: Path
    """The new set's files."""
    language: Language
    machine: Machine
    tools: Tools
    say: Callable[[str], None] = field(compare=False)

    @property
    def toolchain(self) -> Toolchain:
        return self.machine.toolchain(self.language)

    def tool(self, name: str) -> str:
        """Returns the path of a package manager: the one beside the compiler, or else the first on PATH."""
        path = shutil.which(name, path=self.toolchain.compiler.parent) or shutil.which(name)
        if path is None:
            raise InstallError(f"{name} is not installed. Install it, or take the libraries --from debian")
        return path

    def download(self, command: Argv, environment: Mapping[str, str] | None = None) -> str:
        """Runs a package manager, with the network. The command must run no package's code."""
        return self.tools.run(command, self.scratch, environment)

    def build(self, command: Argv, environment: Mapping[str, str], readable: Sequence[Path] = ()) -> str:
        """Runs a command in the sandbox, which has no network, and returns what it prints."""
        around = self.machine.surroundings(self.language)
        inside = ["sh", "-c", 'cd "$0" && exec "$@"', self.scratch, *command]
        (step,) = self.machine.sandbox.run(
            replace(
                around,
                commands=[Command(words(inside), _BUILD_LIMITS)],
                environment={**around.environment, **environment},
                readable=[*around.readable, *readable],
                writable=[self.scratch, self.kept, self.target],
            )
        )
        if not step.succeeded:
            raise InstallError("the build failed", step.stderr or account(step))
        return step.stdout

    def require_features(self, library: Library, offered: Collection[str]) -> None:
        """Refuses a feature that the user asked for and the package lacks. The catalogue's may be absent."""
        known = catalogue.of(Ecosystem(self.language.name)).get(library.name)
        if lacking := set(library.features) - {*offered, *(known.features if known else ())}:
            raise InstallError(f"{library.name} has no feature {min(lacking)}")

    def relative(self, path: Path) -> str:
        return str(path.relative_to(self.target))

    def asking_for(self, package: str, same: Callable[[str], str] = str) -> list[str]:
        """Returns the names of the libraries that include this package.

        `same` turns a name into its standard spelling.
        """
        return [library.name for library in self.libraries if same(package) in map(same, library.packages)]
