"""Starts sandboxes, and keeps the resident ones for their next job."""

import logging
import os
import re
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, partial
from pathlib import Path
from typing import Any

from toolchains.job import FaultError, Limits, Step
from toolchains.sandbox import bubblewrap, cancelling, landlock_policy, priority, requests, shared_libraries
from toolchains.sandbox.inside.landlock_place import remove
from toolchains.sandbox.prefixes import root_of
from toolchains.sandbox.requests import Command, SandboxRequest
from toolchains.sandbox.residents import Process, ResidentKind, Residents, usual_budget

FAILURE = "sandbox failure"

_PYTHON = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
_ENTRY = "import sys; sys.path.append(sys.argv[1]); from inside.{} import main; main()"
_RESIDENT_MEGABYTES = 20
_ALLOW_NAMESPACES = (
    "It needs user namespaces, which only root can allow: in the container's options, or with the sysctls"
    " user.max_user_namespaces and, on Ubuntu, kernel.apparmor_restrict_unprivileged_userns."
)


class Tier(StrEnum):
    BUBBLEWRAP = "bubblewrap"
    LANDLOCK = "landlock"
    NONE = "none"


class StoppedError(Exception):
    """The sandbox was stopped, or the work was cancelled, before the commands ended."""


@dataclass(frozen=True)
class TierChoice:
    tier: Tier | None
    """The tier that works, or None if none does."""
    failures: dict[Tier, str]
    """The reason why each tier that was tried before it does not work."""

    @property
    def warning(self) -> str:
        """The warning for a user who gets Landlock without having asked for it, or else ""."""
        if not (self.tier and self.failures):
            return ""
        return f"Grading in the weaker sandbox, Landlock. {self.failures[Tier.BUBBLEWRAP]}"

    @property
    def refusal(self) -> str:
        return "\n".join(self.failures.values()) or "CODEEVAL_SANDBOX must be bubblewrap or landlock."


def choose_tier() -> TierChoice:
    """Tries the tiers that CODEEVAL_SANDBOX allows, the strongest first, until one works."""
    wanted = os.environ.get("CODEEVAL_SANDBOX", "").lower()
    failures: dict[Tier, str] = {}
    for tier in (Tier.BUBBLEWRAP, Tier.LANDLOCK):
        if wanted not in ("", tier):
            continue
        try:
            Sandbox(tier).probe()
        except FaultError as error:
            failures[tier] = _why_not_bubblewrap(error) if tier is Tier.BUBBLEWRAP else str(error)
        else:
            return TierChoice(tier, failures)
    return TierChoice(None, failures)


_bubblewrap_works = threading.Event()


def probe_ahead() -> None:
    """Tries the sandbox now. If bubblewrap works, `best_tier` does not try it again, here or in a fork."""
    with suppress(OSError):  # `best_tier` then reports it
        if choose_tier().tier is Tier.BUBBLEWRAP:
            _bubblewrap_works.set()


def best_tier() -> Tier:
    """Returns the tier to grade in.

    It warns on falling back to Landlock, and raises FaultError if none works.
    """
    if _bubblewrap_works.is_set():
        return Tier.BUBBLEWRAP
    choice = choose_tier()
    if choice.tier is None:
        raise FaultError(FAILURE, choice.refusal)
    if choice.warning:
        _warn_once(choice.warning)
    return choice.tier


def _why_not_bubblewrap(error: FaultError) -> str:
    if defect := bubblewrap.defect(bubblewrap.find()):
        return f"{defect} Run `codeeval-tui setup sandbox`."
    if re.search("namespace|uid map|not permitted|Permission denied", str(error)):
        return f"{str(error).rstrip('.')}. {_ALLOW_NAMESPACES}"
    return str(error)


@cache
def _warn_once(message: str) -> None:
    logging.getLogger(__name__).warning(message)


class Sandbox:
    """Runs requests, from any number of threads. No two programs share a process or a scratch folder."""

    def __init__(
        self, tier: Tier = Tier.BUBBLEWRAP, private: Sequence[Path] = (), budget: int | None = None
    ) -> None:
        """Creates a sandbox. `budget` is the memory for its residents, in megabytes."""
        self.tier = tier
        self._bwrap = bubblewrap.find()
        self._private = [path.resolve() for path in (Path.home(), *private)]
        standard_library = Path(sys.base_prefix).resolve() / sys.platlibdir
        extensions = standard_library.glob("python3*/lib-dynload")
        libraries = shared_libraries.needed_by([_PYTHON, *extensions], os.environ.get("LD_LIBRARY_PATH", ""))
        self._own_roots = [root_of(_PYTHON), standard_library, requests.FOLDER, *libraries.files]
        # Only the supervisor gets these variables. It starts each command with the request's own.
        settings = [f"{name}={value}" for name, value in libraries.environment.items()]
        self._python = ["/usr/bin/env", *settings, str(_PYTHON)] if settings else [str(_PYTHON)]
        self._running: dict[Process, dict[str, Any] | None] = {}
        """The live supervisors, each with its Landlock policy if it has one."""
        self._residents = Residents(budget or usual_budget(), self._end)
        self._lock = threading.Lock()
        self._stopped = False
        if tier is not Tier.BUBBLEWRAP:
            landlock_policy.sweep()

    def probe(self) -> None:
        """Raises FaultError unless a command can be run."""
        (step,) = self.run(SandboxRequest([Command(("true",), Limits())]))
        if not step.succeeded:
            raise FaultError(FAILURE, f"The sandbox ({self.tier}) cannot run a command: {step.output}")

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for process in self._running:
                _hang_up(process)
        self.rest()

    def rest(self) -> None:
        """Ends the residents that have no job."""
        self._residents.retire(idle_for=0)

    def run(self, request: SandboxRequest) -> list[Step]:
        """Runs a request the plain way, in a new sandbox of its own."""
        process = self._start(request, resident=False)
        steps = self._ask(process, request)
        self._end(process)
        return steps

    def run_resident(self, request: SandboxRequest) -> list[Step]:
        """Runs a request in a resident sandbox, which is reused. After a FaultError, `run` may still work."""
        warm = request.warm
        identity = (tuple(request.readable), tuple(request.environment.items()), warm and warm.command)
        kind = ResidentKind(_RESIDENT_MEGABYTES + (warm.megabytes if warm else 0), identity)
        with self._residents.lent(kind, lambda: self._start(request, resident=True)) as process:
            return self._ask(process, request)

    def shell_command(self, request: SandboxRequest) -> list[str]:
        """Returns bubblewrap's command line and the environment, for use without a supervisor."""
        bwrap, *options = self._bubblewrap(request)
        return [bwrap, "--new-session", *options, "env", *map("=".join, request.variables.items())]

    def _bubblewrap(self, request: SandboxRequest, *, resident: bool = False) -> list[str]:
        if self._bwrap is None:
            raise FaultError(FAILURE, "bubblewrap is not installed. Run `codeeval-tui setup sandbox`.")
        readable = [*self._own_roots, *request.readable]
        return bubblewrap.command(self._bwrap, readable, request.writable, self._private, resident=resident)

    def _policy(self, request: SandboxRequest) -> dict[str, Any]:
        try:
            if self.tier is Tier.NONE:
                return landlock_policy.unconfined()
            return landlock_policy.confined(request.readable, request.writable, self._private)
        except (RuntimeError, OSError) as error:
            raise FaultError(FAILURE, f"The sandbox ({self.tier}) is not available: {error}") from error

    def _start(self, request: SandboxRequest, *, resident: bool) -> Process:
        prefix = self._bubblewrap(request, resident=resident) if self.tier is Tier.BUBBLEWRAP else []
        policy = None if prefix else self._policy(request)
        entry = _ENTRY.format("resident" if resident else "once")
        with self._lock:
            if self._stopped:
                raise StoppedError
            try:
                with priority.of_a_supervisor():
                    process = subprocess.Popen(
                        [*prefix, *self._python, "-I", "-S", "-B", "-c", entry, requests.FOLDER],
                        env={},  # --clearenv would leave ours readable in /proc/1/environ
                        stdin=subprocess.PIPE,
                        stdout=subprocess.PIPE,
                        stderr=subprocess.PIPE,
                        start_new_session=True,  # so that it has no terminal to type into
                    )
            except OSError as error:
                raise FaultError(FAILURE, f"The sandbox ({self.tier}) does not start: {error}") from error
            self._running[process] = policy
            priority.pass_on(process.pid)
            return process

    def _ask(self, process: Process, request: SandboxRequest) -> list[Step]:
        """Sends a request to a supervisor and returns its steps. One that does not answer is ended."""
        assert process.stdin and process.stdout
        steps, cancellation = None, cancelling.current()
        try:
            with suppress(OSError, ValueError):  # it failed to start or was stopped; told apart below
                requests.send(process.stdin, request, self._running[process])
            with cancellation.calling(partial(_hang_up, process)):
                steps = requests.receive(process.stdout, request)
        finally:
            is_stopped = self._stopped or cancellation.is_cancelled
            complaint = self._end(process) if steps is None or is_stopped else ""
        if is_stopped:
            raise StoppedError
        if steps is None:
            reason = complaint or f"exit status {process.returncode}"
            raise FaultError(FAILURE, f"The sandbox ({self.tier}) failed: {reason}")
        return steps

    def _end(self, process: Process) -> str:
        """Ends a supervisor, removes its scratch folder, and returns what it wrote to stderr."""
        assert process.stderr
        with self._lock:
            policy = self._running.pop(process, None)
            _hang_up(process)
        complaint = ""
        with suppress(BrokenPipeError), process:
            complaint = process.stderr.read().decode(errors="replace").strip()
        if policy and Path(policy["folder"]).exists():  # it was killed
            remove(policy["folder"])
        return complaint


def _hang_up(process: Process) -> None:
    assert process.stdin
    with suppress(OSError):
        process.stdin.close()
