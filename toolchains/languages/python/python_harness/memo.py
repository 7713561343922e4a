"""A file in which a copy of the warm Python leaves compiled code for later runs of the same source."""

from __future__ import annotations

import marshal
import os
from collections.abc import Callable
from typing import Any

descriptor: int | None = None


def recalled(source: bytes, compute: Callable[[bytes], Any]) -> Any:
    """Returns `compute(source)`, from the memo if it is there.

    It closes the memo's file, so call it before any code of the job runs.
    """
    if descriptor is None:
        return compute(source)
    try:
        if kept := os.pread(descriptor, os.lseek(descriptor, 0, os.SEEK_END), 0):
            try:
                known, value = marshal.loads(kept)
            except EOFError:  # its writer was killed
                known = value = None
            if known == source:
                return value
        value = compute(source)
        os.write(descriptor, marshal.dumps((source, value)))
        return value
    finally:
        close()


def close() -> None:
    if descriptor is not None:
        os.close(descriptor)
