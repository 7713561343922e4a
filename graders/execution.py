"""What execute grading has in common across benchmarks."""

import re
import signal

from graders.analysis.normalising import normalise
from graders.verdict import Verdict, breach
from store.status import Status
from toolchains.job import Ending, Step
from toolchains.language import Language

_SHOWN = 4000
_TELLING = re.compile(r"(?:Error|Exception|error|exception|ERROR|panic)\b|what\(\)|not found| line \d+")
_NOISE = re.compile(
    r"^\s*(?:at |throw |raise |File \"|Traceback|\d+\) |Ran \d+ test|Tests in error|terminate called)|^ERROR$"
)


def failure(language: Language, step: Step) -> Verdict:
    """The verdict on a run that passed a limit or crashed."""
    if step.breached:
        return breach(step, "Execution")
    if step.ending is Ending.SIGNALLED:
        ending = f"ended by {signal.strsignal(step.code) or f'signal {step.code}'}".lower()
    else:
        ending = f"exit status {step.code}"
    output = (step.stderr if step.stderr.strip() else step.stdout).strip()
    output = output if len(output) <= _SHOWN else f"{output[: _SHOWN // 2]}\n…\n{output[-_SHOWN // 2 :]}"
    line = _telling_line(output)
    cause = normalise(line, language.diagnostics.names) or ending
    return Verdict(Status.RUNTIME_ERROR, cause, f"{output}\n({ending})".strip(), line)


def _telling_line(output: str) -> str:
    lines = [
        line.strip()
        for line in output.split("\n")
        if not _NOISE.search(line) and re.search(r"[A-Za-z]", line)
    ]
    index = next((number for number, line in enumerate(lines) if _TELLING.search(line)), 0)
    # Rust and R end a line with a colon and give the reason on the next.
    line = (
        lines[index + 1]
        if lines[index + 1 : index + 2] and lines[index].endswith(":")
        else "".join(lines[index : index + 1])
    )
    return re.sub(
        r'^Exception in thread "main" |^\S*main\.\w+:(?: line )?[\d:]+ | (?:at|in) \S*main\.\w+.*', "", line
    )
