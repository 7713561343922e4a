"""A temporary folder that is removed however the process ends."""

import os
import shutil
import subprocess
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from toolchains import locks

_PREFIX = "codeeval-merge-"
_REMOVE_WHEN_INPUT_ENDS = 'read -r _; command -p rm -rf -- "$1"'


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yields a private folder, for files that SQLite must open by name.

    A small process waits for this one to end, even by SIGKILL, and then removes the folder. If both die at
    once, as in a power cut, the next call removes it.
    """
    parent = Path(tempfile.gettempdir()).resolve()
    for earlier in parent.glob(f"{_PREFIX}*"):
        _remove_if_abandoned(earlier)
    folder = parent / f"{_PREFIX}{uuid.uuid4().hex}"
    command = ["/bin/sh", "-c", _REMOVE_WHEN_INPUT_ENDS, "sh", str(folder)]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True):
        folder.mkdir(0o700)
        with _opened(folder) as descriptor:
            locks.lock(descriptor, shared=True)
            yield folder


def _remove_if_abandoned(folder: Path) -> None:
    with suppress(OSError), _opened(folder) as descriptor:
        # An empty folder may be so new that it is not locked yet.
        if locks.try_lock(descriptor) and any(folder.iterdir()):
            shutil.rmtree(folder)


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
