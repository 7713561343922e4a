"""The verdict on a step that exceeded a limit."""

from graders.model.cause import Cause
from graders.model.status import Blame, Status
from graders.model.verdict import Verdict
from toolchains.job import Ending, Step


def breach(step: Step, *, compiling: bool) -> Verdict:
    """Returns the verdict on a step that exceeded a limit.

    A compiler that runs out of time or memory is blamed on the machine, and anything else on the model.
    """
    limits, activity = step.limits, "Compilation" if compiling else "Execution"
    status, what, amount = {
        Ending.TIME: (Status.TIMEOUT, "timeout", f"{limits.cpu_seconds:g} s, start-up included"),
        Ending.MEMORY: (Status.MEMORY_LIMIT, "out of memory", f"{limits.memory_mb} MB"),
        Ending.OUTPUT: (Status.OUTPUT_LIMIT, "wrote too much", f"{limits.output_bytes:,} bytes"),
        Ending.THREADS: (Status.RUNTIME_ERROR, "started too many processes", f"{limits.threads} threads"),
        Ending.SCRATCH: (Status.OUTPUT_LIMIT, "wrote too many files", "that of its scratch folders"),
    }[step.ending]
    blame = Blame.MACHINE if compiling and step.ending in (Ending.TIME, Ending.MEMORY) else Blame.MODEL
    return Verdict(
        status, Cause(f"{activity.lower()} {what}", blame), f"{activity} {what}: the limit is {amount}."
    )
