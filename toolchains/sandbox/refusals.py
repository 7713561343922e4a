"""Excuses a program that Landlock has refused something which bubblewrap allows.

`inside.refusals` notices the refusal.
"""

from collections.abc import Sequence

from toolchains.job import Fault, Step

CAUSE = "sandbox too strict"
_SHOWN = 4000


def excuse(refused: str) -> Fault | None:
    """Returns the excuse of a step that was refused this path or system call, or None if nothing was."""
    if not refused:
        return None
    return Fault(
        CAUSE,
        f"The program needs something that the Landlock sandbox refuses: {refused}."
        " Grade it under bubblewrap; `codeeval-tui doctor sandbox` says how to get that.",
    )


def fault(steps: Sequence[Step]) -> Fault | None:
    """Returns a fault if some steps failed, and each of them has an excuse."""
    failed = [step for step in steps if not step.succeeded]
    excuses = [step.excuse for step in failed if step.excuse]
    if not failed or len(excuses) < len(failed):
        return None
    return Fault(CAUSE, f"{excuses[0].message}\n\n{failed[0].output[-_SHOWN:]}".strip())
