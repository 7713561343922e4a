"""Writes each large project once into the user's cache, from where the sandbox provides it to jobs."""

import os
import shutil
import tempfile
import threading
from pathlib import Path

from cachetools import LRUCache

from toolchains import folders
from toolchains.job import FaultError
from toolchains.locks import Hold, exclusively, is_held
from toolchains.machine import fingerprint
from toolchains.tree import FileKind, Tree

_KEPT = 8
"""How many projects that no process is using are kept."""
_NO_ROOM = "cannot keep the project"


class KeptProject:
    """A project's folder, which is not removed while this object lives."""

    def __init__(self, folder: Path) -> None:
        self.files = folder / "files"
        self._hold = Hold(folder)
        os.utime(folder)


class KeptProjects:
    """The large projects of one machine's latest jobs. It is safe to share between threads."""

    def __init__(self) -> None:
        self._latest = LRUCache[Tree, KeptProject](2)
        self._lock = threading.Lock()

    def kept(self, project: Tree) -> KeptProject:
        """Finds or writes a project's folder. Raises FaultError if the cache cannot hold it."""
        root = folders.cache_folder() / "projects"
        with self._lock:
            try:
                if project not in self._latest or not self._latest[project].files.exists():
                    with exclusively(root):
                        self._latest[project] = KeptProject(_whole_folder(root, project))
            except OSError as error:
                raise FaultError(_NO_ROOM, f"{error.filename or root}: {error.strerror}") from error
            return self._latest[project]


def _whole_folder(root: Path, project: Tree) -> Path:
    """Returns a folder that holds the project, which it writes if there is none.

    A folder counts only while its record matches its files, so a kill or a stray edit does no harm.
    """
    for folder in root.glob(f"{project.digest[:32]}-*"):
        record = folder / "record"
        if record.exists() and record.read_text() == fingerprint.of_stamps(folder / "files"):
            return folder
    unused = [folder for folder in root.glob("*-*") if not is_held(folder)]
    for folder in sorted(unused, key=lambda candidate: candidate.stat().st_mtime, reverse=True)[_KEPT:]:
        shutil.rmtree(folder, ignore_errors=True)
    folder = Path(tempfile.mkdtemp(prefix=f"{project.digest[:32]}-", dir=root))
    try:
        for path, file in project.items():
            target = folder / "files" / path
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(file.read_bytes())
            target.chmod(0o755 if file.kind is FileKind.EXECUTABLE else 0o644)
        (folder / "record").write_text(fingerprint.of_stamps(folder / "files"))
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return folder
