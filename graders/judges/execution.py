"""What the judges that run a program have in common: limits, evidence, and the verdict on a crash."""

import re
import signal
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from graders.judges.limits import breach
from graders.judges.normalising import normalise
from graders.languages.profiles import profile_of
from graders.model import attempt
from graders.model.cause import Cause
from graders.model.kind import Kind
from graders.model.status import Status
from graders.model.suite import CallTest, StdinTest
from graders.model.verdict import Verdict
from toolchains.blob import EMPTY, Blob
from toolchains.job import Ending, Files, Job, Limits, Outcome, Step
from toolchains.language import Language

Test = TypeVar("Test", StdinTest, CallTest)

DEFAULT_SECONDS = 10.0
MEMORY_MB = 2048
EARLY_EXIT = Verdict(
    Status.INVALID_ANSWER, Cause("no check ran"), "The program succeeded without running its check."
)
_SHOWN = 4000
_JOB_CHARACTERS = 8 << 20
"""The total size of the tests in one job, unless a single test is larger."""


def limits(seconds: float | None) -> Limits:
    return Limits(cpu_seconds=seconds or DEFAULT_SECONDS, memory_mb=MEMORY_MB)


def room_for(expected: int) -> int:
    """Returns how many bytes an output may have if the expected one has this many characters."""
    return 4 * expected if expected < _JOB_CHARACTERS else expected + 3 * _JOB_CHARACTERS


def next_batch(tests: Sequence[Test], start: int, most: int | None = None) -> Sequence[Test]:
    """Returns the tests for the next job. A batch is limited so that a large suite is never all in memory."""
    size, end = 0, start
    for test in tests[start:][:most]:
        size += test.input.size + test.output.size
        if size > _JOB_CHARACTERS and end > start:
            break
        end += 1
    return tests[start:end]


class RunRecord:
    """Collects the jobs of one program into one outcome, keeping only the start of each output."""

    def __init__(self) -> None:
        self.outcome = Outcome()
        self._files: Files = ()
        self._inputs: list[Blob] = []

    def add(self, job: Job, outcome: Outcome) -> None:
        self._files = job.files
        self._inputs += (run.stdin if _is_kept(run.stdin) else EMPTY for run in job.runs[: len(outcome.runs)])
        self.outcome = replace(outcome, runs=(*self.outcome.runs, *map(attempt.shortened, outcome.runs)))

    def on(self, verdict: Verdict) -> Verdict:
        """Returns the verdict with the collected files, outcome and inputs as its evidence."""
        return replace(verdict, files=self._files, outcome=self.outcome, inputs=tuple(self._inputs))


def _is_kept(stdin: Blob) -> bool:
    """Returns whether an input is kept as evidence.

    A large one that was built for the job is not, since it would stay in memory until the attempt is stored.
    """
    return stdin.size < _JOB_CHARACTERS or type(stdin) is not Blob


def shortened(output: str) -> str:
    return output if len(output) <= _SHOWN else f"{output[: _SHOWN // 2]}\n…\n{output[-_SHOWN // 2 :]}"


def undefined(name: str) -> Verdict:
    """Returns the verdict on a program that does not define a name which its tests use."""
    cause = Cause("function not defined", kind=Kind.UNDECLARED_NAME, name=name)
    return Verdict(Status.RUNTIME_ERROR, cause, f"The tests use `{name}`, which the reply does not define.")


def crash_line(language: Language, output: str) -> str:
    """Returns the line of a crashed program's output that says what went wrong, or ""."""
    match = re.search(language.execution.crash, output, re.MULTILINE) if language.execution else None
    return " ".join(filter(None, match.groups())) if match else ""


def failure(language: Language, step: Step) -> Verdict:
    """Returns the verdict on a run that exceeded a limit or crashed."""
    if step.breached:
        return breach(step, compiling=False)
    if step.ending is Ending.SIGNALLED:
        ending = f"ended by {signal.strsignal(step.code) or f'signal {step.code}'}".lower()
    else:
        ending = f"exit status {step.code}"
    output = shortened(step.output.strip())
    cause, summary = crash_cause(language, output, ending), crash_line(language, output) or ending
    return Verdict(Status.RUNTIME_ERROR, cause, f"{output}\n({ending})".strip(), summary)


def crash_cause(language: Language, output: str, otherwise: str) -> Cause:
    """Returns the cause of a crash from its output. If the output names none, `otherwise` is its wording."""
    line = crash_line(language, output)
    kind, name = _unknown_name(language, line, output)
    return Cause(normalise(line, language.diagnostics.names) or otherwise, kind=kind, name=name)


def _unknown_name(language: Language, line: str, output: str) -> tuple[Kind | None, str]:
    """Returns the kind and the name of a crash on an undeclared name, or (None, "") for any other crash."""
    diagnosis = profile_of(language.name).diagnosis
    if not (diagnosis.unknown_name and (match := re.search(diagnosis.unknown_name, line))):
        return None, ""
    name = match[1][:100]
    return Kind.MISSING_IMPORT if diagnosis.is_standard_name(name, output) else Kind.UNDECLARED_NAME, name
