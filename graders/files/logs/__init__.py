"""The logs of other harnesses, which are read as rows of the benchmark that they ran."""

from graders.files.inputs import InputFile
from graders.files.logs import inspect_ai, lm_eval
from graders.files.logs.log import HarnessLog

__all__ = ["HarnessLog", "read"]


def read(file: InputFile) -> HarnessLog | None:
    """Returns the log that a file is, if it is one."""
    return inspect_ai.read(file) or lm_eval.read(file)
