"""What execute grading has in common across benchmarks."""

import re
import signal

from graders.analysis.normalising import normalise
from graders.verdict import Verdict, breach
from store.status import Status
from toolchains.job import Ending, Step
from toolchains.language import Language

_SHOWN = 4000


def failure(language: Language, step: Step) -> Verdict:
    """The verdict on a run that passed a limit or crashed."""
    if step.breached:
        return breach(step, "Execution")
    if step.ending is Ending.SIGNALLED:
        ending = f"ended by {signal.strsignal(step.code) or f'signal {step.code}'}".lower()
    else:
        ending = f"exit status {step.code}"
    output = step.output.strip()
    output = output if len(output) <= _SHOWN else f"{output[: _SHOWN // 2]}\n…\n{output[-_SHOWN // 2 :]}"
    found = re.search(language.execution.crash, output, re.MULTILINE) if language.execution else None
    line = " ".join(filter(None, found.groups())) if found else ""
    cause = normalise(line, language.diagnostics.names) or ending
    return Verdict(Status.RUNTIME_ERROR, cause, f"{output}\n({ending})".strip(), line or ending)
