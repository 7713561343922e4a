"""Limits the CPU time of one call. SIGPROF then ends the process, even inside C code.

`signal.setitimer` counts whole ticks of the kernel's clock, and so on a busy machine may end a call a quarter
too soon. A POSIX timer counts exactly, and Python offers one only through ctypes.
"""

from __future__ import annotations

import contextlib
import signal
import struct
import time
from typing import Any

_SIGEVENT = struct.Struct("Pii48x")  # a value, the signal, and 0 for sending it
_ITIMERSPEC = struct.Struct("4l")  # the interval and the first expiry, each in seconds and nanoseconds
_NEVER = _ITIMERSPEC.pack(0, 0, 0, 0)

_LIBRT: Any = None
with contextlib.suppress(ImportError, OSError):
    import ctypes

    _LIBRT = ctypes.PyDLL("librt.so.1")
    _CREATE, _SET = _LIBRT.timer_create, _LIBRT.timer_settime


class Timer:
    def __init__(self, seconds: float) -> None:
        self._seconds, self._started = seconds, 0.0
        self._limit = _ITIMERSPEC.pack(0, 0, *divmod(round(seconds * 1e9), 10**9))
        self._id = _created()

    def start(self) -> None:
        """Starts counting from zero."""
        self._started = time.process_time()
        if self._id is None:
            signal.setitimer(signal.ITIMER_PROF, self._seconds)
        else:
            _SET(self._id, 0, self._limit, None)

    def stop(self) -> float:
        """Returns the CPU seconds since the start."""
        if self._id is None:
            signal.setitimer(signal.ITIMER_PROF, 0)
        else:
            _SET(self._id, 0, _NEVER, None)
        return time.process_time() - self._started


def _created() -> Any:
    """Creates a POSIX timer and returns its id, or None where that is not possible."""
    if _LIBRT is None:
        return None
    timer, event = ctypes.c_void_p(), _SIGEVENT.pack(0, signal.SIGPROF, 0)
    return None if _CREATE(time.CLOCK_PROCESS_CPUTIME_ID, event, ctypes.byref(timer)) else timer
