"""The statuses that a verdict can have, and whom a failure is blamed on."""

from enum import StrEnum
from typing import Literal

Empty = Literal[""]
"""The empty string, used where no member of an enum applies, as for the blame of a pass.

It is stored and exported as such.
"""


class Status(StrEnum):
    PASSED = "passed"
    COMPILE_ERROR = "compile_error"
    WRONG_ANSWER = "wrong_answer"
    RUNTIME_ERROR = "runtime_error"
    TIMEOUT = "timeout"
    MEMORY_LIMIT = "memory_limit"
    OUTPUT_LIMIT = "output_limit"
    NO_CODE = "no_code"
    INVALID_ANSWER = "invalid_answer"
    UNGRADED = "ungraded"
    PENDING = "pending"


VERDICTS = tuple(status for status in Status if status is not Status.PENDING)
UNDECIDED = (Status.UNGRADED, Status.PENDING)
FAILED = tuple(status for status in Status if status is not Status.PASSED and status not in UNDECIDED)
SUCCEEDED = (Status.PASSED, Status.INVALID_ANSWER)
"""The statuses that a harness would accept if it looked only at the exit status."""


class Blame(StrEnum):
    """Whose problem it probably is that a sample did not pass."""

    MODEL = "model"
    EXTRACTION = "extraction"
    DEPENDENCY = "dependency"
    MACHINE = "machine"
    DATASET = "dataset"
