"""Reads a part of an open file as if it were a whole file."""

import io
import os
from typing import IO, Any


def slice_of(descriptor: int, start: int, size: int) -> IO[bytes]:
    """Returns a reader of `size` bytes from `start` on. Several can read one file, and none closes it."""
    return io.BufferedReader(_Slice(descriptor, start, start + size))


class _Slice(io.RawIOBase):
    def __init__(self, descriptor: int, start: int, end: int) -> None:
        self._descriptor, self._position, self._end = descriptor, start, end

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = os.pread(self._descriptor, min(len(buffer), self._end - self._position), self._position)
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
