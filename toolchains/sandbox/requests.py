"""The requests that a sandbox takes, and how they and their answers cross the pipe."""

import marshal
import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

from toolchains.blob import EMPTY, Blob
from toolchains.job import FETCHED_BYTES, Attachment, Ending, Files, Limits, Step, as_typed, is_inside
from toolchains.sandbox import bubblewrap, priority, refusals
from toolchains.sandbox.inside.scratch import SCRATCH
from toolchains.warm import Warm

FOLDER = Path(__file__).resolve().parent
WHOLE_FOLDER = (".",)
_ENVIRONMENT = {"PATH": "/usr/bin:/bin", "LC_ALL": "C.UTF-8", "LANG": "C.UTF-8", "TZ": "UTC", "NO_COLOR": "1"}
_ACCOUNT = {"USER": "sandbox", "LOGNAME": "sandbox", "HOME": "/tmp", "TMPDIR": "/tmp"}
_SECRET = secrets.token_hex(8)
"""Test code proves that it ran by lines `report-SECRET TEXT`. The secret is in no file of the job."""
_REPORT = re.compile(rf"\n?report-{_SECRET} (.*)\n")


@dataclass(frozen=True)
class Command:
    """One command to run. A compiler that prints too much is not stopped, but its output is cut short."""

    argv: tuple[str, ...]
    limits: Limits
    stdin: Blob = EMPTY
    compiler: bool = False
    required: bool = False
    """Whether the request ends here unless it succeeds and, if there is a `checksum`, matches that."""
    checksum: int | None = None
    is_verbatim: bool = False
    charges_sleep: bool = False
    is_watched: bool = False
    """Whether to note what only Landlock refuses it, which matters if it runs a sample's code."""


@dataclass(frozen=True)
class SandboxRequest:
    commands: Sequence[Command]
    files: Files = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    readable: Sequence[Path] = ()
    writable: Sequence[Path] = ()
    warm: Warm | None = None
    """The warm process, which only a resident uses."""
    attachments: Sequence[Attachment] = ()
    fetch: Sequence[str] = ()
    """The files to bring back after the last step, or WHOLE_FOLDER."""
    project: Path | None = None
    """A readable folder whose files the job's folder begins with, apart from those that are `removed`."""
    removed: Sequence[str] = ()

    @property
    def variables(self) -> dict[str, str]:
        return {**_ENVIRONMENT, **_ACCOUNT, "CODEEVAL_SECRET": _SECRET, **self.environment}


def send(stream: IO[bytes], request: SandboxRequest, policy: dict[str, Any] | None) -> None:
    message = _message(request, policy)
    stream.write(len(message).to_bytes(8, "little"))
    stream.write(message)
    stream.flush()


def _message(request: SandboxRequest, policy: dict[str, Any] | None) -> bytes:
    warm = request.warm
    steps = [
        {
            **vars(command.limits),
            "command": command.argv,
            "arguments": warm.arguments(command.argv, compiles=command.compiler) if warm else (),
            "spare_mb": warm.spare_megabytes if warm and not command.compiler else 0,
            "memo": warm.memo if warm else "",
            "stdin": _input(command).encode(errors="replace"),
            "charges_sleep": command.charges_sleep,
            "watched": command.is_watched,
            "niceness": priority.job_niceness(),
            "required": command.required,
            "checksum": command.checksum,
            "stop_on_flood": not command.compiler,
        }
        for command in request.commands
    ]
    sources = [(file.name, file.text.encode(errors="replace")) for file in request.files]
    return marshal.dumps(
        {
            "files": [*sources, *((file.name, file.content) for file in request.attachments)],
            "executable": [file.name for file in request.attachments if file.is_executable],
            "project": str(request.project or ""),
            "removed": list(request.removed),
            "fetch": list(request.fetch),
            "fetched_bytes": FETCHED_BYTES,
            "environment": request.variables,
            "policy": policy,
            "steps": steps,
            "warm": warm and warm.command,
            "warm_niceness": priority.job_niceness(),
            "warm_mb": warm and warm.megabytes,
            "role": warm and warm.role.value,
            "kept": sorted(path for path in map(str, request.readable) if path.startswith(SCRATCH)),
            "scratch": SCRATCH,
            "scratch_bytes": bubblewrap.SCRATCH_BYTES,
        }
    )


def _input(command: Command) -> str:
    return command.stdin.read() if command.is_verbatim else as_typed(command.stdin)


def receive(stream: IO[bytes], request: SandboxRequest) -> list[Step] | None:
    """Reads the steps of a request, or returns None if the sandbox ended without an answer."""
    size = int.from_bytes(stream.read(8), "little")
    message = stream.read(size)
    if not 0 < size == len(message):
        return None
    results = marshal.loads(message)
    del message  # it may be large
    files = results.pop()["files"] if request.fetch else ()
    steps = [_step(command, result) for command, result in zip(request.commands, results, strict=False)]
    if request.fetch:
        fetched = None if files is None else tuple(Attachment(*file) for file in files if is_inside(file[0]))
        steps[-1] = replace(steps[-1], fetched=fetched)
    return steps


def _step(command: Command, result: dict[str, Any]) -> Step:
    reports, texts = [], []
    for stream in ("stdout", "stderr"):
        text = result.pop(stream).decode(errors="replace")
        if _SECRET in text:
            reports += _REPORT.findall(text)
            text = _REPORT.sub("", text).replace(_SECRET, "")
        texts.append(text)
    return Step(
        command.argv,
        command.limits,
        Ending(result["ending"]),
        result["code"],
        texts[0],
        texts[1],
        result["cpu_seconds"],
        result["memory_mb"],
        excuse=refusals.excuse(result["refused"]),
        reports=tuple(reports),
    )
