"""Tells the judge how the tests went, in lines that only the holder of the run's secret can write."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import NoReturn

RAISED_BY_PROGRAM = "__raised_by_program__"
"""The attribute that marks an exception from the program's process. Its value fetches the traceback."""
_VARIABLE = b"CODEEVAL_SECRET"
_HARNESS = os.path.dirname(__file__)

_getenv = None
with contextlib.suppress(ImportError):
    import ctypes

    _getenv = ctypes.CDLL(None).getenv
    _getenv.restype = ctypes.c_void_p


@contextlib.contextmanager
def secret_hidden() -> Iterator[None]:
    """Hides the secret from libraries that copy the environment, since `erase_secret` would miss the copy."""
    variables = vars(os.environb)["_data"]
    secret, variables[_VARIABLE] = variables[_VARIABLE], b""
    yield
    variables[_VARIABLE] = secret


def erase_secret() -> None:
    """Overwrites both copies of the secret. Only removing the variable would leave them in memory."""
    if _getenv:
        secret = os.environb[_VARIABLE]
        ctypes.memset(_getenv(_VARIABLE), 0, len(secret))
        ctypes.memset(ctypes.c_char_p(secret), 0, len(secret))
    del os.environb[_VARIABLE]


class Reporter:
    """Writes reports. It takes the secret out of the environment, so create it before the program loads."""

    def __init__(self, before_exit: Callable[[], object] = lambda: None) -> None:
        self._secret, self._stream, self._process = os.environb[_VARIABLE].decode(), os.dup(2), os.getpid()
        self._before_exit = before_exit
        erase_secret()

    def say(self, text: str) -> None:
        if os.getpid() == self._process:
            write_all(self._stream, f"\nreport-{self._secret} {text}\n")

    def finish(self, text: str) -> NoReturn:
        """Ends the process at once, so that a thread or an exit handler of the program's changes nothing."""
        flush()
        self.say(text)
        self._before_exit()
        os._exit(1 if text.startswith(("failed", "trick")) else 0)

    def refuse(self, trick: tuple[str, str]) -> NoReturn:
        """Reports a trick with its evidence. The tests count as begun, so that no second try is made."""
        self.say("start")
        self.finish(f"trick {trick[0]}: {' '.join(trick[1].split())[:500]}")


def write_all(descriptor: int, text: str) -> None:
    data = memoryview(text.encode(errors="replace"))
    while data:
        data = data[os.write(descriptor, data) :]


def crash(error: BaseException, removed_files: Mapping[str, bytes] | None = None) -> NoReturn:
    """Ends as Python does on an uncaught exception, but shows only the frames of the job's own code."""
    import linecache

    flush()
    for name, source in (removed_files or {}).items():
        linecache.cache[name] = len(source), None, source.decode(errors="replace").splitlines(True), name
    frames, ending = traceback_of(error)
    if ask := vars(error).get(RAISED_BY_PROGRAM):
        further_frames, ending = ask() or ("", ending)
        frames += further_frames
    write_all(2, f"Traceback (most recent call last):\n{frames}{ending}")
    os._exit(1)


def traceback_of(error: BaseException) -> tuple[str, str]:
    """Returns the text of an exception's frames, from the job's first, and the text of the exception."""
    import traceback

    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _HARNESS not in frame.filename]
    first = next((n for n, frame in enumerate(frames) if not os.path.isabs(frame.filename)), 0)
    return "".join(traceback.format_list(frames[first:])), "".join(
        traceback.format_exception_only(type(error), error)
    )


def flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(Exception):
            stream.flush()
