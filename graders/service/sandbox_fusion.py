"""Serves SandboxFusion's `POST /run_code`: turns its request into a job, and the outcome into its answer."""

import base64
import posixpath
import re
import signal
import uuid
from enum import StrEnum
from pathlib import PurePosixPath
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, Field

from graders.judges.execution import MEMORY_MB
from graders.judges.limits import breach
from graders.model.errors import UserError
from graders.model.text import storable
from graders.model.verdict import Jobs
from graders.service.limits import LONGEST_SECONDS
from graders.standalone.executors import Executor
from toolchains import languages
from toolchains.blob import Blob
from toolchains.job import (
    FETCHED_BYTES,
    Attachment,
    Ending,
    FaultError,
    Files,
    Job,
    Limits,
    Mode,
    Outcome,
    ProgramRun,
    SourceFile,
    Step,
    TestFile,
    UnchangedFile,
    is_inside,
    is_safe_name,
)
from toolchains.language import Language, names_of_tests
from toolchains.languages.java import junit

LANGUAGES = {language.name: language for language in languages.ALL if language.execution} | {
    alias: languages.BY_NAME[name]
    for alias, name in (("nodejs", "javascript"), ("go_test", "go"), ("R", "r"), ("D_ut", "d"))
}


class _Framework(NamedTuple):
    """A test framework that a request names as its language. The patterns are for the request's files."""

    toolchain: str
    file_name: str
    """The name of the code's file, unless its language demands another."""
    sources: str = r"(?!)"
    """Matches the files that must be built together with the code."""
    tests: str = r"(?!)"
    """Matches those of the sources whose tests are run too."""
    arguments: tuple[str, ...] = ()


_FRAMEWORKS = {
    "pytest": _Framework("pytest", "test_submitted.py"),
    "junit": _Framework("junit", "Main.java", r"[^/]+\.java", r".*", (junit.SUMMARY,)),
    # SandboxFusion takes the code for TypeScript, whose types it does not check either.
    "jest": _Framework("jest-ts", "submitted.test.ts", r".*\.[jt]s", r".*\.(?:test|spec)\.[jt]s"),
}
LANGUAGES |= {name: languages.FRAMEWORKS[framework.toolchain] for name, framework in _FRAMEWORKS.items()}
_WITH_COMPILE_RESULT = {
    "junit",
    "c",
    "cpp",
    "d",
    "D_ut",
    "go",
    "haskell",
    "java",
    "kotlin",
    "rust",
    "scala",
    "swift",
}
"""The languages that report compiling separately.

SandboxFusion starts the others with one command, so there a compiler's error belongs to the run.
"""
_OPTIMISED = {"c", "cpp", "haskell", "julia"}
"""The languages that are optimised. In others, that would turn off checks such as Swift's `assert`."""
_OUTPUT_BYTES = 16 << 20
_START_OF_FLOOD = 64 << 10
_MOST_FILES = 1000
_MOST_MEMORY_MB = 1 << 20


def _inside(name: str) -> str:
    if not is_inside(posixpath.normpath(name)):
        raise ValueError("a file's name must be a relative path that stays inside the job's folder")
    return name


FileName = Annotated[str, AfterValidator(_inside)]
Seconds = Annotated[float, Field(gt=0, le=LONGEST_SECONDS)]


class RunCodeRequest(BaseModel):
    code: str
    language: Literal[tuple(LANGUAGES)]  # type: ignore[valid-type]
    stdin: str | None = None
    compile_timeout: Seconds = 10
    run_timeout: Seconds = 10
    memory_limit_MB: int = Field(-1, le=_MOST_MEMORY_MB, description=f"Below 1 it is {MEMORY_MB}.")
    files: dict[FileName, str | None] = Field({}, max_length=_MOST_FILES, description="In Base64, by name.")
    fetch_files: list[FileName] = Field([], max_length=_MOST_FILES)


class CommandStatus(StrEnum):
    FINISHED = "Finished"
    TIME_LIMIT_EXCEEDED = "TimeLimitExceeded"


class CommandResult(BaseModel):
    status: CommandStatus
    execution_time: float
    return_code: int | None
    stdout: str
    stderr: str


class RunStatus(StrEnum):
    SUCCESS = "Success"
    FAILED = "Failed"
    SANDBOX_ERROR = "SandboxError"


class RunCodeResponse(BaseModel):
    status: RunStatus
    message: str = ""
    compile_result: CommandResult | None = None
    run_result: CommandResult | None = None
    executor_pod_name: str | None = None
    files: dict[str, str] = {}


async def run_code(executor: Executor, request: RunCodeRequest) -> RunCodeResponse:
    """Runs a request's program. Raises UserError if the request's files cannot be laid out."""
    try:
        outcome = await executor.drive(_running(_job(request)))
    except FaultError as error:
        outcome = Outcome(fault=error.fault)
    return _response(request, outcome)


def _running(job: Job) -> Jobs[Outcome]:
    return (yield job)


def _job(request: RunCodeRequest) -> Job:
    language, attachments = LANGUAGES[request.language], _attachments(request)
    if framework := _FRAMEWORKS.get(request.language):
        files = _project(framework, request.code, attachments)
        attachments = tuple(
            attachment for attachment in attachments if all(attachment.name != file.name for file in files)
        )
    else:
        files = _source(language, request.code, attachments)
    _require_distinct([*(file.name for file in files), *(file.name for file in attachments)])
    memory_mb = request.memory_limit_MB if request.memory_limit_MB > 0 else MEMORY_MB
    limits = Limits(request.run_timeout, memory_mb, _OUTPUT_BYTES)
    arguments = framework.arguments if framework else ()
    return Job(
        language.name,
        files,
        Limits(request.compile_timeout),
        (ProgramRun(Blob(request.stdin or ""), limits, arguments, is_verbatim=True, charges_sleep=True),),
        optimised=language.name in _OPTIMISED,
        mode=Mode.TESTS if request.language == "go_test" else Mode.PROGRAM,
        attachments=attachments,
        fetch=tuple(dict.fromkeys(map(posixpath.normpath, request.fetch_files))),
        shares_build=True,
        nonce=uuid.uuid4().hex,
    )


def _attachments(request: RunCodeRequest) -> tuple[Attachment, ...]:
    attachments = []
    for name, encoded in request.files.items():
        try:
            if encoded is not None:
                content = base64.b64decode("".join(encoded.split()), validate=True)
                attachments.append(Attachment(posixpath.normpath(name), content))
        except ValueError as error:
            raise UserError(f"The file {name} is not in Base64.") from error
    return tuple(attachments)


def _source(language: Language, code: str, attachments: tuple[Attachment, ...]) -> Files:
    """Returns the program's file, under another name if an attachment already has the usual one."""
    is_taken = any(file.name == f"main.{language.extension}" for file in attachments)
    name = f"submitted.{language.extension}" if is_taken else None
    return language.files([(name, language.source(storable(code)))])


def _project(framework: _Framework, code: str, attachments: tuple[Attachment, ...]) -> Files:
    """Returns the files that a framework builds. The code may be empty if the attachments hold tests."""
    files: list[SourceFile] = []
    for attachment in attachments:
        if re.fullmatch(framework.sources, attachment.name) and is_safe_name(attachment.name):
            kind = TestFile if re.fullmatch(framework.tests, attachment.name) else UnchangedFile
            files.append(kind(attachment.name, attachment.content.decode(errors="replace")))
    if code.strip() or not names_of_tests(tuple(files)):
        (file,) = languages.FRAMEWORKS[framework.toolchain].files([(framework.file_name, storable(code))])
        files.append(TestFile(file.name, file.text))
    return tuple(sorted(files, key=lambda file: isinstance(file, TestFile)))


def _require_distinct(names: list[str]) -> None:
    folders = {str(folder) for name in names for folder in PurePosixPath(name).parents}
    taken: set[str] = set()
    for name in names:
        if name in taken or name in folders:
            raise UserError(f"The name {name} is needed for two files, or for a file and a folder.")
        taken.add(name)


def _response(request: RunCodeRequest, outcome: Outcome) -> RunCodeResponse:
    if outcome.fault:
        return RunCodeResponse(status=RunStatus.SANDBOX_ERROR, message=storable(outcome.fault.message))
    last = outcome.steps[-1]
    compiled = _result(outcome.compile, compiling=True) if outcome.compile else None
    ran = _result(last, compiling=False) if outcome.runs else None
    if request.language not in _WITH_COMPILE_RESULT:
        compiled, ran = None, ran or compiled
    message = _breach(last, compiling=not outcome.runs)
    if last.fetched is None:
        message = f"The files to fetch hold more than {FETCHED_BYTES >> 20} MB."
    fetched = {file.name: base64.b64encode(file.content).decode() for file in last.fetched or ()}
    paths = {name: posixpath.normpath(name) for name in request.fetch_files}
    return RunCodeResponse(
        status=RunStatus.SUCCESS if last.succeeded and not message else RunStatus.FAILED,
        message=message,
        compile_result=compiled,
        run_result=ran,
        files={name: fetched[path] for name, path in paths.items() if path in fetched},
    )


def _breach(step: Step, *, compiling: bool) -> str:
    """Says which limit a step has exceeded, unless it is the time limit, which has a status of its own."""
    if not step.breached or step.ending is Ending.TIME:
        return ""
    cut = " Only the start of the output is given." if step.ending is Ending.OUTPUT else ""
    return breach(step, compiling=compiling).message + cut


def _result(step: Step, *, compiling: bool) -> CommandResult:
    # A warm compiler has only one stream.
    stdout, stderr = ("", step.stdout + step.stderr) if compiling else (step.stdout, step.stderr)
    if step.ending is Ending.OUTPUT:
        stdout, stderr = stdout[:_START_OF_FLOOD], stderr[:_START_OF_FLOOD]
    is_late = step.ending is Ending.TIME
    ended_by = signal.SIGKILL if step.breached else step.code
    code = step.code if step.ending is Ending.EXITED else -ended_by
    return CommandResult(
        status=CommandStatus.TIME_LIMIT_EXCEEDED if is_late else CommandStatus.FINISHED,
        execution_time=step.cpu_seconds,
        return_code=None if is_late else code,
        stdout=stdout,
        stderr=stderr,
    )
