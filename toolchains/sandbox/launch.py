"""Starting a supervisor and talking to it."""

import marshal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

from toolchains.job import Ending, FaultError, Files, Limits, Step
from toolchains.locate import root_of
from toolchains.sandbox import bubblewrap

FAILURE = "sandbox failure"
_SUPERVISOR = Path(__file__).resolve().with_name("supervisor.py")
_PYTHON = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
_ENVIRONMENT = {"PATH": "/usr/bin:/bin", "LC_ALL": "C.UTF-8", "LANG": "C.UTF-8", "TZ": "UTC", "NO_COLOR": "1"}


class Tier(StrEnum):
    BUBBLEWRAP = "bubblewrap"
    NONE = "none"


class StoppedError(Exception):
    """The sandbox was stopped before the commands ended."""


@dataclass(frozen=True)
class Order:
    """One command. Failing a compiler's ends the request, and its output is cut short, not fatal."""

    command: tuple[str, ...]
    limits: Limits
    stdin: str = ""
    compiler: bool = False


@dataclass(frozen=True)
class Request:
    orders: Sequence[Order]
    files: Files = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    readable: Sequence[Path] = ()
    writable: Sequence[Path] = ()


class Sandbox:
    """Runs requests, from any number of threads, each in a sandbox of its own."""

    def __init__(self, tier: Tier = Tier.BUBBLEWRAP, private: Sequence[Path] = ()) -> None:
        self.tier = tier
        self._bwrap = bubblewrap.find()
        self._private = [path.resolve() for path in (Path.home(), *private)]
        self._python_roots = [root_of(_PYTHON), Path(sys.base_prefix).resolve() / "lib", _SUPERVISOR]
        self._running: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()
        self._stopped = False

    def probe(self) -> None:
        """Raises FaultError unless a command can be run."""
        (step,) = self.run(Request([Order(("true",), Limits())]))
        if not step.succeeded:
            raise FaultError(FAILURE, f"The sandbox cannot run a command: {step.output}")

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for process in self._running:
                _hang_up(process)

    def run(self, request: Request) -> list[Step]:
        with self._supervisor(request) as (process, home):
            assert process.stdin and process.stdout and process.stderr
            message = _encode(request, home)
            with suppress(OSError, ValueError):  # it failed to start or was stopped; told apart below
                process.stdin.write(len(message).to_bytes(8, "little") + message)
                process.stdin.flush()
            answer, complaint = process.stdout.read(), process.stderr.read()
            process.wait()
        if self._stopped:
            raise StoppedError
        if process.returncode != 0 or not answer:
            reason = complaint.decode(errors="replace").strip() or f"exit status {process.returncode}"
            raise FaultError(FAILURE, f"The sandbox failed: {reason}")
        return [
            Step(
                order.command,
                order.limits,
                Ending(result["ending"]),
                result["code"],
                result["stdout"].decode(errors="replace"),
                result["stderr"].decode(errors="replace"),
                result["cpu_seconds"],
                result["memory_mb"],
                order.stdin,
            )
            for order, result in zip(request.orders, marshal.loads(answer), strict=False)
        ]

    def shell_command(self, request: Request) -> list[str]:
        """Bubblewrap's command line and the environment, with no supervisor."""
        with self._confinement(request) as (prefix, _):
            return [
                *prefix,
                "env",
                *(f"{name}={value}" for name, value in _environment(request, "/tmp").items()),
            ]

    @contextmanager
    def _confinement(self, request: Request) -> Iterator[tuple[list[str], str | None]]:
        """The command prefix, and the folder to start in if the prefix makes none."""
        if self.tier is Tier.NONE:
            with tempfile.TemporaryDirectory(prefix="codeeval-job-", ignore_cleanup_errors=True) as folder:
                yield [], folder
        elif self._bwrap is None:
            raise FaultError(FAILURE, "bubblewrap is not installed. Run `codeeval-tui setup bubblewrap`.")
        else:
            readable = [*self._python_roots, *request.readable]
            yield bubblewrap.command(self._bwrap, readable, request.writable, self._private), None

    @contextmanager
    def _supervisor(self, request: Request) -> Iterator[tuple[subprocess.Popen[bytes], str]]:
        with self._confinement(request) as (prefix, folder):
            with self._lock:
                if self._stopped:
                    raise StoppedError
                try:
                    process = subprocess.Popen(
                        [*prefix, _PYTHON, "-I", "-S", _SUPERVISOR],
                        env={},  # --clearenv would leave ours readable in /proc/1/environ
                        cwd=folder,
                        stdin=subprocess.PIPE,
                        stdout=subprocess.PIPE,
                        stderr=subprocess.PIPE,
                        start_new_session=True,
                    )
                except OSError as error:
                    raise FaultError(FAILURE, f"The sandbox does not start: {error}") from error
                self._running.add(process)
            with process:
                try:
                    yield process, folder or "/tmp"
                finally:
                    with self._lock:
                        self._running.discard(process)
                        _hang_up(process)


def _hang_up(process: subprocess.Popen[bytes]) -> None:
    assert process.stdin
    with suppress(OSError):
        process.stdin.close()


def _environment(request: Request, home: str) -> dict[str, str]:
    return {**_ENVIRONMENT, "HOME": home, "TMPDIR": home, **request.environment}


def _encode(request: Request, home: str) -> bytes:
    return marshal.dumps(
        {
            "files": [(file.name, file.text.encode(errors="replace")) for file in request.files],
            "environment": _environment(request, home),
            "steps": [
                {
                    **asdict(order.limits),
                    "command": order.command,
                    "stdin": order.stdin.encode(errors="replace"),
                    "required": order.compiler,
                    "stop_on_flood": not order.compiler,
                }
                for order in request.orders
            ],
        }
    )
