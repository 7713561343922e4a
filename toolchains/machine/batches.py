"""Builds many programs into one executable, which runs the one that its argument names.

A build that succeeds counts for the programs that the compiler has not mentioned. One that fails counts for
those whose errors the language can show to be their own. Every other program is built alone. Each run is
still a job of its own.
"""

import logging
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cachetools import LRUCache

from toolchains import batch_members
from toolchains.job import BROKEN, Ending, FaultError, Job, ProgramRun, SourceFile, Step
from toolchains.language import Batching, Language, Toolchain
from toolchains.machine import fingerprint
from toolchains.machine.commands import account, request_for, words
from toolchains.sandbox.launch import Sandbox
from toolchains.sandbox.requests import SandboxRequest

MOST_PROGRAMS = 64
FEWEST_PROGRAMS = 3
"""The smallest batch. Fewer programs are built more quickly one by one."""

_MOST_BUILDS = 5
"""A compiler stops after the first phase that finds errors, so it may take several to find all."""
_MOST_CHARACTERS = 20_000
_DIAGNOSTIC_BYTES = 16 << 20
_KEPT_BYTES = 256 << 20
_EXECUTABLE = "program"


@dataclass(frozen=True)
class _Member:
    name: str
    build: Step
    """The step that built the batch, which holds the executable, or the step with this member's errors."""
    among: int

    @property
    def size(self) -> int:
        executable = sum(len(file.content) for file in self.build.fetched or ())
        return executable // self.among + len(self.build.stderr) + 1


class Batches:
    """The latest batches of one machine. It is safe to share between threads."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._members = LRUCache[str, _Member](_KEPT_BYTES, getsizeof=lambda member: member.size)
        self._failed_languages: set[str] = set()
        self._lock = threading.Lock()

    def kind(self, language: Language, toolchain: Toolchain, job: Job) -> str | None:
        """Returns a job's kind, or None if it must be built alone. Jobs of one kind may share a batch."""
        batching = language.execution and language.execution.batching
        if not (batching and job.batchable and job.runs) or language.name in self._failed_languages:
            return None
        code = job.files[0].text
        usual = Job(job.language, language.file(code), runs=job.runs, batchable=True)
        if replace(job, library_owner="") != usual or toolchain.flags or toolchain.libraries:
            return None
        if (
            len(code) > _MOST_CHARACTERS
            or batch_members.WORD in code
            or any(run.arguments for run in job.runs)
        ):
            return None
        if batching.member(code, batch_members.name(0)) is None:
            return None
        return f"{language.name} {batching.kind(code)}"

    def build(self, language: Language, toolchain: Toolchain, jobs: Sequence[Job]) -> None:
        """Builds jobs of one kind, together with a true and a false check, which are the self-test."""
        batching = _batching(language)
        right, wrong = (_control(language, batching.test.replace("EXPECTED", value)) for value in ("12", "7"))
        members = {batch_members.name(number): job for number, job in enumerate((right, *jobs, wrong))}
        built = self._built(language, toolchain, members)
        if right not in built or wrong not in built:
            built = {job: member for job, member in built.items() if not member.build.succeeded}
        else:
            passed, failed = (self._run(language, toolchain, job, built[job])[-1] for job in (right, wrong))
            if not passed.succeeded or failed.succeeded:
                self._failed_languages.add(language.name)
                raise FaultError(
                    BROKEN, f"A batch does not tell a true check from a false one: {account(passed)}"
                )
        with self._lock:
            self._members.update({fingerprint.digest(job): built[job] for job in jobs if job in built})

    def run(self, language: Language, toolchain: Toolchain, job: Job) -> list[Step] | None:
        """Returns a job's steps as they would be without the batch, or None if it is to be built alone."""
        if not job.batchable:
            return None
        with self._lock:
            member = self._members.get(fingerprint.digest(job))
        if member is None:
            return None
        compiled, *runs = self._run(language, toolchain, job, member)
        return None if any(map(_batching(language).is_doubtful, runs)) else [compiled, *runs]

    def clear(self) -> None:
        with self._lock:
            self._members.clear()

    def _built(
        self, language: Language, toolchain: Toolchain, members: Mapping[str, Job]
    ) -> dict[Job, _Member]:
        """Builds repeatedly, dropping the members that the compiler names, until the build succeeds.

        The first and the last member are the controls.
        """
        first, *_, last = members
        rejected: dict[Job, _Member] = {}
        for _ in range(_MOST_BUILDS):
            (step,) = self._sandbox.run_resident(_build_request(language, toolchain, members))
            named, is_whole = batch_members.named_in(step.output), len(step.output) < _DIAGNOSTIC_BYTES // 2
            unnamed = {name: job for name, job in members.items() if name not in named}
            share = replace(step, stdout="", stderr="", cpu_seconds=step.cpu_seconds / len(members))
            if step.succeeded and step.fetched and is_whole:
                return rejected | {job: _Member(name, share, len(unnamed)) for name, job in unnamed.items()}
            if step.breached or len(unnamed) == len(members):
                logging.info("A batch of %s is built one by one. %s", language.name, account(step)[:1000])
                break
            if (
                (step.ending, step.code) == (Ending.EXITED, 1)
                and is_whole
                and named.isdisjoint((first, last))
            ):
                for name, errors in _batching(language).own_errors(step.stderr, list(members)).items():
                    rejected[members[name]] = _Member(name, replace(share, stderr=errors), 1)
            if len(unnamed) < FEWEST_PROGRAMS + 1:
                break
            members = unnamed
        return rejected

    def _run(self, language: Language, toolchain: Toolchain, job: Job, member: _Member) -> list[Step]:
        """Runs one member. The steps show the job's own commands, so that its outcome can be reproduced."""
        request = request_for(language, toolchain, job)
        build, *runs = request.commands
        errors = batch_members.without_names(member.build.stderr).encode()[: build.limits.output_bytes]
        compiled = replace(
            member.build,
            command=build.argv,
            limits=build.limits,
            stderr=errors.decode(errors="replace"),
            fetched=(),
        )
        if not compiled.succeeded:
            return [compiled]
        commands = [replace(run, argv=(*run.argv, member.name)) for run in runs]
        steps = self._sandbox.run_resident(
            replace(request, commands=commands, attachments=member.build.fetched or ())
        )

        def as_if_alone(output: str) -> str:
            return _batching(language).own_output(batch_members.without_names(output))

        return [
            compiled,
            *(
                replace(
                    step, command=run.argv, stdout=as_if_alone(step.stdout), stderr=as_if_alone(step.stderr)
                )
                for run, step in zip(runs, steps, strict=False)
            ),
        ]


def _batching(language: Language) -> Batching:
    assert language.execution and language.execution.batching
    return language.execution.batching


def _control(language: Language, code: str) -> Job:
    return Job(language.name, language.file(code), runs=(ProgramRun(),))


def _build_request(language: Language, toolchain: Toolchain, members: Mapping[str, Job]) -> SandboxRequest:
    """Returns the request that builds a batch.

    The whole batch gets the time and memory of one program, so no member could exceed them alone.
    """
    batching = _batching(language)
    files = language.file(batching.main(list(members)))
    for name, job in members.items():
        text = batching.member(job.files[0].text, name)
        assert text
        files += (SourceFile(f"{batch_members.file_stem(name)}.{language.extension}", text),)
    request = request_for(language, toolchain, next(iter(members.values())))
    limits = replace(request.commands[0].limits, output_bytes=_DIAGNOSTIC_BYTES)
    build = replace(request.commands[0], argv=words(batching.build(toolchain, files)), limits=limits)
    return replace(request, commands=[build], files=files, fetch=[_EXECUTABLE])
