"""Turns a job into a sandbox request, and finds the machine's faults in the steps that come back."""

from collections.abc import Iterator
from dataclasses import replace

from toolchains.job import (
    BROKEN,
    OLD_FRAMEWORK,
    TOO_OLD,
    Attachment,
    Fault,
    FaultError,
    Job,
    Limits,
    SourceFile,
    Step,
    is_safe_name,
)
from toolchains.language import Argv, Language, Toolchain
from toolchains.libraries import imports
from toolchains.libraries.library_set import Use, uses
from toolchains.sandbox.requests import Command, SandboxRequest
from toolchains.tree import FileKind

_DIAGNOSTIC_BYTES = 64 << 10


def request_for(language: Language, toolchain: Toolchain, job: Job) -> SandboxRequest:
    execution = language.execution if job.runs else None
    if job.runs and not execution:
        raise FaultError("unsupported language", f"{language.title} can be compiled but not executed.")

    def allowing(limits: Limits, startup: float) -> Limits:
        return replace(limits, cpu_seconds=float(limits.cpu_seconds + startup))

    toolchain = for_job(language, toolchain, job)
    build = (execution and execution.build) or language.check
    limits = replace(allowing(job.compile_limits, language.startup_seconds), output_bytes=_DIAGNOSTIC_BYTES)
    check = words(build(toolchain, job.files))
    commands = [Command(check, limits, compiler=True, required=True, is_watched=language.compiling_runs_code)]
    if execution:
        command = words(execution.run(toolchain, job.files))
        commands += [
            Command(
                (*command, *run.arguments),
                allowing(run.limits, execution.startup_seconds),
                run.stdin,
                required=run.required,
                checksum=run.checksum,
                is_verbatim=run.is_verbatim,
                charges_sleep=run.charges_sleep,
                is_watched=True,
            )
            for run in job.runs
        ]
    prepared = language.prepare or (execution and execution.prepare)
    readable = [*toolchain.roots, *([toolchain.prepared] if prepared else [])]
    readable += (library_set.files for library_set in toolchain.sets)
    readable += filter(None, [toolchain.project])
    data = (SourceFile(name, text.read()) for name, text in job.data if is_safe_name(name))
    oddly_named = (
        Attachment(name, text.read().encode(errors="replace"))
        for name, text in job.data
        if not is_safe_name(name)  # such as `.gitignore`
    )
    return SandboxRequest(
        commands,
        (*job.files, *data),
        toolchain.environment,
        readable,
        attachments=(*oddly_named, *_project_files(job, is_kept=bool(toolchain.project)), *job.attachments),
        project=toolchain.project,
        removed=[path for path in job.removed if path in job.project],
        fetch=job.fetch,
    )


def _project_files(job: Job, *, is_kept: bool) -> Iterator[Attachment]:
    """Yields the project's files that must be sent with the job. A rewritten script stays executable."""
    if is_kept or not job.project:
        return
    written = {file.name: file.text for file in job.files} | {name: text.read() for name, text in job.data}
    for path, file in job.project.items():
        is_executable = file.kind is FileKind.EXECUTABLE
        if path not in written and path not in job.removed:
            yield Attachment(path, file.read_bytes(), is_executable)
        elif path in written and is_executable:
            yield Attachment(path, written[path].encode(errors="replace"), is_executable)


def for_job(language: Language, toolchain: Toolchain, job: Job) -> Toolchain:
    """Returns the toolchain with a job's libraries, mode, flags and seed."""
    execution, flags = language.execution if job.runs else None, toolchain.flags
    if execution and job.optimised:
        flags = (*execution.optimise, *flags)
    if execution and execution.current_standard and job.current_standard:
        flags = (execution.current_standard(toolchain), *flags)
    if job.release and language.release_flags:
        flags = (*flags, *language.release_flags(job.release))
    uses, project = uses_of(language, toolchain, job), toolchain.project if job.project else None
    environment = {
        **toolchain.environment,
        **{name: str(job.seed) for name in language.seed_variables if job.seed},
    }
    return replace(toolchain, uses=uses, mode=job.mode, flags=flags, project=project, environment=environment)


def uses_of(language: Language, toolchain: Toolchain, job: Job) -> tuple[Use, ...]:
    """Returns what a job imports from the library sets. A check of the syntax alone reads no library."""
    if not (language.ecosystem and toolchain.sets) or (language.syntax_only and not job.runs):
        return ()
    ecosystem, provided = language.ecosystem, set(language.framework.imports if language.framework else ())
    names = imports.of_files(ecosystem, job.files)
    return uses(
        toolchain.sets, (name for name in names if provided.isdisjoint(imports.prefixes(ecosystem, name)))
    )


def compiler_fault(language: Language, toolchain: Toolchain, job: Job, step: Step) -> Fault | None:
    """Returns a fault if a compilation failed because the compiler is too old or broken."""
    if step.succeeded or step.breached:
        return None
    if language.diagnostics.needs_newer(step.output):
        return Fault(TOO_OLD, f"The code needs a newer compiler than {toolchain.label}.\n{step.output}")
    if not (errors := language.diagnostics.errors(step.output)):
        return Fault(BROKEN, f"{toolchain.label} failed without naming an error: {account(step)}")
    if language.framework and (lack := language.framework.lack(toolchain, job.files, errors)):
        return Fault(OLD_FRAMEWORK, f"{lack}\n{step.output}")
    return None


def account(step: Step) -> str:
    return step.output or f"{step.ending}, status {step.code}"


def words(command: Argv) -> tuple[str, ...]:
    return tuple(map(str, command))
