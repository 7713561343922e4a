"""Runs a job in a resident sandbox, with the language's warm process where it has one."""

from dataclasses import replace
from functools import partial

from toolchains.job import BROKEN, Ending, FaultError, Job, Step
from toolchains.language import Execution, Language, Toolchain
from toolchains.machine.builds import Builds
from toolchains.machine.commands import for_job, request_for
from toolchains.sandbox.launch import Sandbox, Tier
from toolchains.sandbox.requests import SandboxRequest
from toolchains.warm import Warm, WarmPython, WarmRole


def run(
    sandbox: Sandbox, language: Language, toolchain: Toolchain, job: Job, builds: Builds
) -> tuple[Step | None, list[Step]]:
    """Returns the compile step, or None where the runs made it needless, and the runs.

    Raises FaultError for whatever the fast path itself could have caused.
    """
    request = request_for(language, toolchain, job)
    suits = language.warm and language.suits_warm(job.files[0].text)
    request = _with_warm(sandbox, request, language.warm(toolchain) if language.warm and suits else None)
    execution, run_resident = language.execution, partial(_run_resident, sandbox)
    if job.runs and execution:
        warm = execution.warm(for_job(language, toolchain, job), job.files)
        if isinstance(warm, WarmPython) and job.virtualenv:
            warm = replace(warm, is_trusted=False)
        checking = replace(request, commands=request.commands[:1], project=None, removed=(), fetch=())
        running = _with_warm(sandbox, replace(request, commands=request.commands[1:]), warm)
        # An attachment may be meant to hide a module that a warm interpreter has loaded.
        if not (job.attachments or job.project) and execution.runs_first(job.files):
            runs = run_resident(running)
            if any(_proves_compiled(run, execution) for run in runs):
                return None, runs
            (compiled,) = run_resident(checking)
            return compiled, runs if compiled.succeeded else []
        # A warm Python checks for that by itself, and its runs need nothing that the check has made.
        if isinstance(running.warm, WarmPython) and (compiled := run_resident(checking)[0]).succeeded:
            return compiled, run_resident(running)
    compiled, *runs = builds.run(job, request, run_resident)
    return compiled, runs


def _with_warm(sandbox: Sandbox, request: SandboxRequest, warm: Warm | None) -> SandboxRequest:
    """Returns the request with this warm process, or with none if that cannot serve it."""
    if warm and warm.needs_bubblewrap and sandbox.tier is not Tier.BUBBLEWRAP:
        warm = None
    if warm and warm.role is WarmRole.FORK_SERVER:
        serves = any(warm.arguments(command.argv, compiles=command.compiler) for command in request.commands)
        warm = warm if serves else None
    return replace(request, warm=warm)


def _proves_compiled(run: Step, execution: Execution) -> bool:
    """Returns whether a run shows that the program compiled.

    An interpreter reports a compile error on stderr, so a silent `exit 1` comes from the program itself.
    """
    is_silent = run.ending is Ending.EXITED and run.code == 1 and not run.stderr
    return run.succeeded or is_silent or bool(run.reports) or execution.has_started(run.stderr)


def _run_resident(sandbox: Sandbox, request: SandboxRequest) -> list[Step]:
    steps = sandbox.run_resident(request)
    for command, step in zip(request.commands, steps, strict=False):
        if command.compiler and step.breached:
            raise FaultError(BROKEN, f"It ended with: {step.ending}")
        warm = request.warm
        if warm and warm.arguments(command.argv, compiles=command.compiler) and warm.may_have_caused(step):
            raise FaultError(BROKEN, f"It ended with: {step.ending}")
    return steps
