"""Writing a watch's messages, without losing them while the disk is full."""

import errno
import os
import sys
import time

from graders.model.text import printable

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class WatchLog:
    """Writes lines to stderr. A line that cannot be written for lack of space is kept, and written later."""

    def __init__(self, *, with_times: bool) -> None:
        self._with_times = with_times
        self._unwritten = bytearray()

    def say(self, line: str) -> None:
        stamp = time.strftime("%Y-%m-%d %H:%M:%S ") if self._with_times else ""
        self._unwritten += f"{stamp}{printable(line)}\n".encode(sys.stderr.encoding, "backslashreplace")

    def flush(self) -> None:
        # Not through `sys.stderr`, which does not tell how much of a failed write it has kept.
        try:
            while self._unwritten:
                del self._unwritten[: os.write(2, self._unwritten)]
        except OSError as error:
            if error.errno not in NO_ROOM:
                raise
