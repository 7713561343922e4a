"""Calls the program with the arguments on stdin, for test code whose checks the judge makes by itself.

Neither the tests nor the secret are here. Whatever goes wrong only ends the list of values early, and the
judge then has the tests run in the usual way.
"""

from __future__ import annotations

import marshal
import os
import signal
import warnings
from contextlib import suppress
from typing import Any, NoReturn

from . import memo, reporting, values
from .program import LocalProgram

ANSWERING = "answering"
"""The argument that asks for this way to run."""
MARKER = "\n\0values\0"
"""This separates what the program prints from its return values, which follow with one on each line."""
_SECONDS, _LARGEST = 0.25, 20_000


def run(file: str, name: str) -> NoReturn:
    memo.close()
    reporting.erase_secret()
    warnings.simplefilter("ignore", SyntaxWarning)
    may_be_method, calls = values.decode(os.read(0, os.fstat(0).st_size).decode())
    lines: list[str] = []

    def finish(*_: object) -> NoReturn:
        reporting.flush()
        reporting.write_all(1, MARKER + "".join(lines))
        os._exit(0)

    signal.signal(signal.SIGPROF, finish)
    signal.setitimer(signal.ITIMER_PROF, _SECONDS)
    with suppress(BaseException):
        program = LocalProgram(file)
        function = program.find_candidate(name) if may_be_method else getattr(program.module, name)
        for arguments in calls:
            lines.append(f"{_encoded(function(*arguments))}\n")
    finish()


def _encoded(value: Any) -> str:
    """Encodes a value. Raises ValueError unless it is small, and made only of the exact built-in types."""
    if type(value) not in (bool, int, float, str, type(None)):
        data = marshal.dumps(value)
        if len(data) > _LARGEST or repr(marshal.loads(data)) != repr(value):  # an array would become bytes
            raise ValueError
    return values.encode(value)
