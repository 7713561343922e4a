"""This machine as a place to run jobs: one call from a job to its outcome."""

import fcntl
import hashlib
import socket
import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar, cast

from toolchains import languages
from toolchains.config import Config, Overrides
from toolchains.job import Fault, FaultError, Job, Limits, Outcome, Run, Step
from toolchains.language import LANGUAGES_FOLDER, Command, Language, Toolchain
from toolchains.locate import BROKEN, locate
from toolchains.sandbox.launch import Order, Request, Sandbox

T = TypeVar("T")

TOO_OLD = "compiler too old"
_DIAGNOSTIC_BYTES = 64 << 10
_PREPARE_LIMITS = Limits(cpu_seconds=1800, memory_mb=16384, threads=4096)
_SELF_TEST_LIMITS = Limits(cpu_seconds=60)


class Machine:
    """Safe to share between threads. It remembers what it found, so make a new one to see a repair."""

    def __init__(self, sandbox: Sandbox, config: Config) -> None:
        self.sandbox = sandbox
        self._config = config
        self._known: dict[tuple[str, str], object] = {}
        self._locks: defaultdict[tuple[str, str], threading.Lock] = defaultdict(threading.Lock)

    def toolchain(self, language: Language) -> Toolchain:
        overrides = self._config.get(language.name, Overrides())
        return self._once("locate", language, lambda: locate(language, overrides))

    def self_test(self, language: Language, *, execution: bool = False) -> None:
        """Raises FaultError unless the toolchain accepts a right program and rejects a wrong one."""
        test = self._test_execution if execution else self._test_check

        def prepare_and_test() -> None:
            was_ready = not self._prepare(language, execution=execution)
            try:
                test(language)
            except FaultError:
                # What was prepared goes stale when the system's headers or libraries are upgraded.
                if not (was_ready and self._prepare(language, execution=execution, again=True)):
                    raise
                test(language)

        self._once("execute" if execution else "check", language, prepare_and_test)

    def run(self, job: Job) -> Outcome:
        language = languages.BY_NAME[job.language]
        try:
            self.self_test(language, execution=bool(job.runs))
            return self._run(language, job)
        except FaultError as error:
            return Outcome(fault=error.fault, host=socket.gethostname())

    def key(self, job: Job) -> str | None:
        """Equal for jobs that must have the same outcome here. None where there is no toolchain."""
        language = languages.BY_NAME[job.language]
        try:
            toolchain = self.toolchain(language)
            request = _request(language, toolchain, job)
        except FaultError:
            return None
        inputs = (request.orders, request.files, request.environment, language.diagnostics.too_old)
        return hashlib.sha256(repr((inputs, toolchain.fingerprint, self.sandbox.tier)).encode()).hexdigest()

    def shell_command(self, language: Language) -> list[str]:
        """What confines a command as this language's jobs are, for use outside the product."""
        self.self_test(language)
        toolchain = self.toolchain(language)
        readable = [*toolchain.roots, LANGUAGES_FOLDER, *filter(Path.exists, [toolchain.prepared])]
        return self.sandbox.shell_command(Request([], environment=toolchain.environment, readable=readable))

    def _once(self, what: str, language: Language, compute: Callable[[], T]) -> T:
        key = (what, language.name)
        with self._locks[key]:
            if key not in self._known:
                try:
                    self._known[key] = compute()
                except FaultError as error:
                    self._known[key] = error.fault
        if isinstance(known := self._known[key], Fault):
            raise FaultError(known.cause, known.message)
        return cast(T, known)

    def _run(self, language: Language, job: Job) -> Outcome:
        toolchain = self.toolchain(language)
        compiled, *runs = self.sandbox.run(_request(language, toolchain, job))
        return Outcome(
            compile=compiled,
            runs=tuple(runs),
            fault=_compiler_fault(language, toolchain, compiled),
            toolchain=toolchain.label,
            outdated=toolchain.version < language.current,
            sandbox=self.sandbox.tier,
            host=socket.gethostname(),
        )

    def _prepare(self, language: Language, *, execution: bool, again: bool = False) -> bool:
        """Whether there was anything to do."""
        commands = {"ready": language.prepare}
        if execution and language.execution:
            commands["ready-to-build"] = language.execution.prepare
        folder = self.toolchain(language).prepared
        wanted = {
            folder / mark: c for mark, c in commands.items() if c and (again or not (folder / mark).exists())
        }
        for ready, command in wanted.items():
            self._run_preparation(language, command, ready, again=again)
        return bool(wanted)

    def _run_preparation(
        self, language: Language, command: Callable[[Toolchain], Command], ready: Path, *, again: bool
    ) -> None:
        toolchain = self.toolchain(language)
        order = Order(_words(command(toolchain)), _PREPARE_LIMITS, compiler=True)
        readable = [*toolchain.roots, LANGUAGES_FOLDER]
        try:
            toolchain.prepared.mkdir(parents=True, exist_ok=True)
            with (toolchain.prepared / "lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if ready.exists() and not again:
                    return
                request = Request(
                    [order],
                    language.file(language.valid),
                    toolchain.environment,
                    readable,
                    [toolchain.prepared],
                )
                (step,) = self.sandbox.run(request)
                if not step.succeeded:
                    raise FaultError(BROKEN, f"{toolchain.label} could not be prepared: {_account(step)}")
                ready.touch()
        except OSError as error:
            raise FaultError(BROKEN, f"{toolchain.prepared}: {error.strerror}") from error

    def _test_check(self, language: Language) -> None:
        valid, invalid = (
            self._run(language, Job(language.name, language.file(code), _SELF_TEST_LIMITS))
            for code in (language.valid, language.invalid)
        )
        assert valid.compile and invalid.compile
        if not valid.compile.succeeded:
            raise FaultError(BROKEN, f"{valid.toolchain} rejects a valid program: {_account(valid.compile)}")
        if invalid.compile.succeeded or invalid.fault:
            raise FaultError(BROKEN, f"{valid.toolchain} reports no error in an invalid program.")

    def _test_execution(self, language: Language) -> None:
        execution = language.execution
        if execution is None:
            return
        runs = (Run(limits=_SELF_TEST_LIMITS),)
        true, false = (
            self._run(language, Job(language.name, language.file(code), _SELF_TEST_LIMITS, runs))
            for code in (execution.test.replace("EXPECTED", value) for value in ("12", "7"))
        )
        if not (true.runs and true.runs[0].succeeded):
            advice = f"`codeeval-tui setup {language.name}` installs its test library"
            raise FaultError(
                BROKEN, f"{true.toolchain} fails a true check; {advice}.\n{_account(true.steps[-1])}"
            )
        if not false.runs or false.runs[0].succeeded:
            raise FaultError(BROKEN, f"{true.toolchain} does not report a false check.")


def _request(language: Language, toolchain: Toolchain, job: Job) -> Request:
    execution = language.execution if job.runs else None
    if job.runs and not execution:
        raise FaultError("unsupported language", f"{language.title} can be compiled but not executed.")

    def allowing(limits: Limits, startup: float) -> Limits:
        return replace(limits, cpu_seconds=float(limits.cpu_seconds + startup))

    if execution and job.optimised:
        toolchain = replace(toolchain, flags=(*execution.optimise, *toolchain.flags))
    build = (execution and execution.build) or language.check
    limits = replace(allowing(job.compile_limits, language.startup_seconds), output_bytes=_DIAGNOSTIC_BYTES)
    orders = [Order(_words(build(toolchain, job.files)), limits, compiler=True)]
    if execution:
        command = _words(execution.run(toolchain, job.files))
        orders += [
            Order(command, allowing(run.limits, execution.startup_seconds), run.stdin) for run in job.runs
        ]
    prepared = language.prepare or (execution and execution.prepare)
    readable = [*toolchain.roots, LANGUAGES_FOLDER, *([toolchain.prepared] if prepared else [])]
    return Request(orders, job.files, toolchain.environment, readable)


def _compiler_fault(language: Language, toolchain: Toolchain, step: Step) -> Fault | None:
    """A failure that the code cannot be blamed for."""
    if step.succeeded or step.breached:
        return None
    if language.diagnostics.needs_newer(step.output):
        return Fault(TOO_OLD, f"The code needs a newer compiler than {toolchain.label}.\n{step.output}")
    if not language.diagnostics.errors(step.output):
        return Fault(BROKEN, f"{toolchain.label} failed without naming an error: {_account(step)}")
    return None


def _account(step: Step) -> str:
    return step.output or f"{step.ending}, status {step.code}"


def _words(command: Command) -> tuple[str, ...]:
    return tuple(map(str, command))
