"""A job and its outcome. They are plain values, so that a cache or another machine can stand in for a run."""

import binascii
import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import ClassVar

from toolchains.blob import EMPTY, Blob
from toolchains.errors import ExpectedError
from toolchains.tree import NO_FILES, Tree

_PIECE = 1 << 20
_SEGMENT = r"[\w$][\w$.+-]{0,199}"
_SAFE_NAME = re.compile(rf"(?:{_SEGMENT}/){{0,15}}{_SEGMENT}")


@lru_cache
def is_safe_name(name: str) -> bool:
    """Returns whether a file name stays inside the job's folder and cannot be read as a flag."""
    return _SAFE_NAME.fullmatch(name) is not None and all(
        len(segment.encode()) < 250 for segment in name.split("/")
    )


@dataclass(frozen=True)
class SourceFile:
    name: str
    text: str

    def __post_init__(self) -> None:
        if not is_safe_name(self.name):
            raise ValueError(f"unsafe file name: {self.name!r}")


class TestFile(SourceFile):
    """A file whose tests a framework is to run."""


class UnchangedFile(SourceFile):
    """A file of a project that the build needs, and that the reply has not written."""


Files = tuple[SourceFile, ...]
REPORT = ".report"
"""The file, in the job's folder, in which a test framework leaves its results."""


def is_inside(name: str) -> bool:
    """Returns whether a name is a plain path below the job's folder.

    Unlike a safe name, it may look like a flag.
    """
    segments = name.split("/")
    return len(segments) <= 16 and all(
        segment not in ("", ".", "..") and segment.isprintable() and len(segment.encode()) < 250
        for segment in segments
    )


@dataclass(frozen=True)
class Attachment:
    """A file of any content that goes into a job's folder or comes out of it. No command names it."""

    __pydantic_config__: ClassVar = {"ser_json_bytes": "base64", "val_json_bytes": "base64"}

    name: str
    content: bytes
    is_executable: bool = False

    def __post_init__(self) -> None:
        if not is_inside(self.name):
            raise ValueError(f"unsafe file name: {self.name!r}")

    @cached_property
    def _digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    def __repr__(self) -> str:
        return f"Attachment({self.name!r}, {self._digest}, {self.is_executable})"


FETCHED_BYTES = 32 << 20
"""The most bytes that the files fetched from one job may hold together."""


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = 10
    memory_mb: int = 4096
    output_bytes: int = 1 << 20
    threads: int = 512


@dataclass(frozen=True)
class ProgramRun:
    """One execution of a job's program."""

    stdin: Blob = EMPTY
    limits: Limits = Limits()
    arguments: tuple[str, ...] = ()
    required: bool = False
    """Whether the job ends here unless this run succeeds."""
    checksum: int | None = None
    """Checksum of the expected output. The job stops at the first required run that differs from it.

    Runs that have one may share a process for as long as they match it.
    """
    is_verbatim: bool = False
    """Whether the program gets its input exactly as it is, and not `as_typed`."""
    charges_sleep: bool = False
    """Whether the time that it spends asleep counts as CPU time."""


def checksum(output: str) -> int:
    """Returns a checksum of an output that ignores its white space. The supervisor computes the same."""
    value = 0
    for start in range(0, len(output), _PIECE):
        piece = output[start : start + _PIECE].encode(errors="replace")
        value = binascii.crc32(piece.translate(None, b" \t\r\n"), value)
    return value


class Mode(StrEnum):
    """How a job's program is started."""

    PROGRAM = "program"
    TESTS = "tests"
    """The program is run by the language's test runner, where that differs."""
    CALLS = "calls"
    """The program is a module whose function is called with each line of the input. Only Python has this."""


@dataclass(frozen=True)
class Job:
    """Files to compile, the main one first. Without runs, the code is only checked."""

    language: str
    files: Files
    compile_limits: Limits = Limits()
    runs: tuple[ProgramRun, ...] = ()
    optimised: bool = False
    """Whether to build for speed, because the runs have tight time limits."""
    current_standard: bool = False
    """Whether to build with the standard that a check uses, where builds usually use an older one."""
    release: str = ""
    """An older version of the language that the compiler must check the code against."""
    mode: Mode = Mode.PROGRAM
    data: tuple[tuple[str, Blob], ...] = ()
    """Further files by name, which the runs can read and the compiler is not given."""
    is_reference: bool = False
    """Whether it runs a dataset's own solution, whose cached outcome serves even a rerun."""
    attachments: tuple[Attachment, ...] = ()
    project: Tree = NO_FILES
    """The files that the job's folder holds before the others are written. No command names them."""
    removed: tuple[str, ...] = ()
    """The project's files that are left out."""
    virtualenv: str = ""
    """The folder of a virtual environment, whose Python takes the place of the toolchain's."""
    fetch: tuple[str, ...] = ()
    """The names of files to bring back, if they exist after the last step."""
    shares_build: bool = False
    """Whether the machine keeps what it builds for other jobs with the same files."""
    batchable: bool = False
    """Whether it is a dataset's own program with only plain values filled in, and so may join a batch."""
    nonce: str = ""
    """A value that makes the job differ from otherwise identical ones, so that it never gets their outcome.

    Such a job is never cached.
    """
    seed: int = 0
    """A seed that replaces those that are usually pinned, such as the hash seed, unless it is 0."""
    library_owner: str = ""
    """The owner, such as a benchmark, whose own library sets come before the shared ones."""

    @property
    def toolchain(self) -> str:
        """The name of the toolchain that runs the job, as `languages.of_toolchain` takes it."""
        return f"{self.language}@{self.virtualenv}" if self.virtualenv else self.language

    def key(self, setting: str) -> str:
        """Returns the job's key in the outcome cache. `setting` is what `Machine.setting` returns.

        Only the library sets of the job's own owner count, so that installing one owner's set keeps the
        others' outcomes.
        """
        shared, *owned = setting.split("\n")
        of_owner = [line for line in owned if line.partition(" ")[2] == repr(self.library_owner)]
        return hashlib.sha256(f"{shared}{of_owner}{self!r}".encode()).hexdigest()


def setting_of(shared: str, by_owner: Mapping[str, str]) -> str:
    """Joins the digest that all jobs depend on with those of the owners' library sets, for `Job.key`."""
    return "\n".join([shared, *(f"{digest} {owner!r}" for owner, digest in sorted(by_owner.items()))])


def as_typed(stdin: Blob) -> str:
    """Returns the input as a program gets it, with every line ending in a newline.

    A program may read up to a newline, and would otherwise miss the last line.
    """
    text = stdin.read().replace("\r\n", "\n")
    return text if not text or text.endswith("\n") else f"{text}\n"


class Ending(StrEnum):
    EXITED = "exited"
    SIGNALLED = "signalled"
    TIME = "time"
    MEMORY = "memory"
    OUTPUT = "output"
    THREADS = "threads"
    SCRATCH = "scratch"


NOT_FOUND = "compiler not found"
NO_FRAMEWORK = "test framework not installed"
NO_VIRTUALENV = "virtual environment not usable"
OLD_FRAMEWORK = "test framework too old"
BROKEN = "compiler broken"
TOO_OLD = "compiler too old"
"""The causes of a `Fault` that other code acts on."""


@dataclass(frozen=True)
class Fault:
    """Why this machine could not decide a job. It says nothing about the code."""

    cause: str
    message: str


@dataclass(frozen=True)
class Step:
    """What one command did. `code` is its exit status, or the signal that ended it."""

    command: tuple[str, ...]
    limits: Limits
    ending: Ending
    code: int
    stdout: str
    stderr: str
    cpu_seconds: float
    memory_mb: float
    excuse: Fault | None = None
    """The excuse, if Landlock refused the step something that bubblewrap allows.

    A failure is then not the program's fault.
    """
    reports: tuple[str, ...] = ()
    """The lines that its tests have reported with the run's secret. They are removed from the output."""
    fetched: tuple[Attachment, ...] | None = ()
    """The files that the job asked for, on its last step. It is None if they exceed FETCHED_BYTES."""

    @property
    def succeeded(self) -> bool:
        return self.ending is Ending.EXITED and self.code == 0

    @property
    def breached(self) -> bool:
        return self.ending not in (Ending.EXITED, Ending.SIGNALLED)

    @property
    def output(self) -> str:
        return "\n".join(stream.rstrip() for stream in (self.stdout, self.stderr) if stream.strip())


class FaultError(ExpectedError):
    def __init__(self, cause: str, message: str) -> None:
        super().__init__(cause, message)
        self.fault = Fault(cause, message)

    def __str__(self) -> str:
        return self.fault.message


@dataclass(frozen=True)
class UsedLibrary:
    """An installed library that a job's program imports."""

    name: str
    imported: str
    """The module, package or header of it that the program names."""
    package: str
    version: str
    features: tuple[str, ...] = ()


@dataclass(frozen=True)
class Outcome:
    compile: Step | None = None
    runs: tuple[Step, ...] = ()
    fault: Fault | None = None
    language: str = ""
    """The job's language, which is empty if nothing was started."""
    libraries: tuple[UsedLibrary, ...] = ()
    toolchain: str = ""
    version: tuple[int, ...] = ()
    """The compiler's version. It is empty if no compiler was started."""
    outdated: bool = False
    sandbox: str = ""
    host: str = ""
    cached: bool = False
    cache_key: str = ""

    @property
    def steps(self) -> tuple[Step, ...]:
        return (self.compile, *self.runs) if self.compile else self.runs

    @property
    def repeatable(self) -> bool:
        """Whether another try would end the same way, so that the outcome may be cached."""
        return self.fault is None and not any(step.breached or step.excuse for step in self.steps)
