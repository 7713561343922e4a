"""Reads the logs of other harnesses as rows of the benchmark that they ran."""

from graders.files.inputs import InputFile
from graders.files.logs import inspect_ai, lm_eval
from graders.files.logs.log import HarnessLog

__all__ = ["HarnessLog", "read"]


def read(file: InputFile) -> HarnessLog | None:
    """Reads a file as a harness's log, or returns None if it is not one."""
    return inspect_ai.read(file) or lm_eval.read(file)
