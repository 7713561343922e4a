"""Usage: python -m tests.checks.corpus [LANGUAGE...]. Runs programs of many shapes both fast and cold."""

import os
import tomllib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import click

from graders.judges import compilation, execution
from graders.model.cause import Cause
from graders.model.status import Status
from tests.checks.product import print_table
from toolchains import languages
from toolchains.blob import Blob
from toolchains.job import Ending, FaultError, Job, ProgramRun, checksum
from toolchains.machine import Machine, config
from toolchains.sandbox.launch import Sandbox, best_tier

_INPUTS = ("4\n", "", "1 2\n\nnaïve", "1234567\n" * 30_000)
_SHOWN = 1500


@dataclass(frozen=True)
class Program:
    language: str
    name: str
    code: str

    def job(self, outputs: Sequence[str]) -> Job:
        """As the graders make it: a program with tests on stdin is optimised, and has several runs."""
        inputs = _INPUTS if "stdin" in self.name else ("",)
        runs = tuple(
            ProgramRun(Blob(text), execution.limits(None), checksum=wanted)
            for text, wanted in zip_longest(inputs, map(checksum, outputs))
        )
        files = languages.BY_NAME[self.language].file(self.code)
        return Job(self.language, files, runs=runs, optimised=self.name.startswith("stdin"))


class RunResult(NamedTuple):
    ending: Ending
    code: int
    cause: Cause | None
    stdout: str


class Result(NamedTuple):
    """What a verdict is drawn from: how compiling went, and what each run did."""

    status: Status
    cause: Cause | None
    runs: list[RunResult]


def programs() -> Iterator[Program]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    for language, table in tables.items():
        preamble = table.pop("preamble", "")
        for name, code in table.items():
            yield Program(language, name, code if name.endswith("bare") else preamble + code)


def result_of(program: Program, machine: Machine, outputs: Sequence[str] = ()) -> Result:
    """Runs whose expected `outputs` are known may share a process."""
    language, job = languages.BY_NAME[program.language], program.job(outputs)
    outcome = machine.run(job)
    built = compilation.judge(language, job.files, outcome)
    runs = []
    for step in outcome.runs:
        cause = None if step.succeeded else execution.failure(language, step).cause
        runs.append(RunResult(step.ending, step.code, cause, step.stdout))
    return Result(built.status, built.cause, runs)


def complaint_about(program: Program, fast: Machine, cold: Machine) -> str:
    """How the two ways differ, or how the program belies its name. It is empty if all is well."""
    expected = result_of(program, cold)
    actual = result_of(program, fast, [run.stdout for run in expected.runs])
    if expected != actual:
        return f"it differs.\n  cold: {repr(expected)[:_SHOWN]}\n  fast: {repr(actual)[:_SHOWN]}"
    if (expected.status is Status.PASSED) == ("invalid" in program.name):
        return f"its compilation ends as {expected.status} both ways. {expected.cause}"
    if expected.runs and all(run.code == 0 for run in expected.runs) == ("fails" in program.name):
        return f"its name does not say how it ends both ways: {repr(expected.runs)[:_SHOWN]}"
    return ""


def _require_fast_path(name: str, fast: Machine) -> None:
    """Without one, both sides would go the plain way, and agree."""
    try:
        reason = fast.self_test(languages.BY_NAME[name], execution=True)
    except FaultError as error:
        reason = str(error)
    if reason:
        raise click.ClickException(f"{name} has no fast path here. {reason}")


@click.command()
@click.argument("names", metavar="[LANGUAGE]...", nargs=-1, type=click.Choice(list(languages.BY_NAME)))
def main(names: tuple[str, ...]) -> None:
    """Fails if a program's status, exit status, cause or stdout depends on the way that it is run."""
    chosen = [program for program in programs() if not names or program.language in names]
    sandbox = Sandbox(best_tier())
    fast, cold = Machine(sandbox, config.load()), Machine(sandbox, config.load(), cold=True)
    table = []
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        try:
            for name in dict.fromkeys(program.language for program in chosen):
                _require_fast_path(name, fast)
                own = [program for program in chosen if program.language == name]
                complaints = list(pool.map(lambda program: complaint_about(program, fast, cold), own))
                for program, complaint in zip(own, complaints, strict=True):
                    if complaint:
                        click.echo(f"{name} {program.name}: {complaint}")
                table.append((name, len(own), sum(map(bool, complaints))))
        finally:
            sandbox.stop()
    print_table(("language", "programs", "wrong"), *table)
    if any(wrong for _, _, wrong in table):
        raise click.ClickException("The fast paths are not shown to be equivalent.")


if __name__ == "__main__":
    main()
