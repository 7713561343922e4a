"""Calls a function of the program with each line of stdin, and prints each value that it returns as a line.

The first line holds the CPU seconds that a call may take, and whether large values are abridged. No expected
value is in this process. The program's own output is discarded.
"""

from __future__ import annotations

import marshal
import os
import sys
import time
from typing import Any

from . import loading, values
from .reporting import Reporter, crash, write_all
from .timer import Timer

_LARGE_BYTES = 16 << 10
_TURN_SECONDS = 1
_LOADS_PER_TURN = 3


def run(file: str, name: str) -> None:
    reporter = Reporter()
    seconds, abridges = values.decode(sys.stdin.buffer.readline().decode())
    calls, results = sys.stdin.buffer.readlines(), os.dup(1)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    slowest, errors, timer = 0.0, os.dup(2), Timer(seconds)
    try:
        began = time.monotonic()
        timer.start()
        function = _find(file, name)
        if function is None:
            reporter.finish("undefined")
        reporter.say("start")
        os.dup2(nothing, 2)
        # The run ends now and then, so that the judge can stop at a wrong value, but not so often that
        # loading takes most of the time.
        deadline = time.monotonic() + max(_TURN_SECONDS, _LOADS_PER_TURN * (time.monotonic() - began))
        for line in calls:
            arguments = values.decode(line.decode())
            timer.start()
            value = function(*arguments)
            slowest = max(slowest, timer.stop())
            write_all(results, values.encode(_abridged(value) if abridges else value) + "\n")
            if time.monotonic() > deadline:
                break
    except SystemExit:
        reporter.finish("exit")
    except BaseException as error:
        os.dup2(errors, 2)
        crash(error)
    reporter.finish(f"end {slowest:.1f}")


def _find(file: str, name: str) -> Any:
    """Loads the program, and returns the method of its `Solution` class or else its function, or None."""
    module = loading.new_module(loading.MODULE, file)
    of_prelude = getattr(module, name, None)
    loading.execute(file, module)
    solution: Any = getattr(module, "Solution", None)
    if hasattr(solution, name):
        return getattr(solution(), name)
    function = getattr(module, name, None)
    return function if callable(function) and function is not of_prelude else None


def _abridged(value: Any) -> object:
    try:
        data = marshal.dumps(value, 2)  # later versions also record which objects are shared
    except ValueError:
        return value
    if len(data) < _LARGE_BYTES:
        return value
    from hashlib import sha256

    length = value.bit_length() if isinstance(value, int) else len(value)
    return values.Abridged(type(value).__name__, length, sha256(data).hexdigest())
