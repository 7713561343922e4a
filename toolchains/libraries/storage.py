"""Where library sets are kept.

Each build gets a new folder, and a link names the one in force. Replacing that link is the only step that
changes what jobs see, so a failure or a kill at any other moment leaves the installed set as it was.
"""

import hashlib
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, unquote

from pydantic import ValidationError

from toolchains import folders
from toolchains.errors import ExpectedError, reason
from toolchains.job import FaultError
from toolchains.libraries.library import Ecosystem, LibrarySource
from toolchains.libraries.library_set import RECORD, LibrarySet, SetRecord
from toolchains.locks import is_held, try_lock

FOLDER_NAME = r"[a-z]+-[a-z]+(?:-[0-9a-f]{8}){1,2}"
"""All builds of one set have the same name, up to its last hyphen."""


def installed(ecosystem: Ecosystem, owner: str = "") -> list[LibrarySet]:
    """Lists an ecosystem's shared sets, or those of one benchmark. The set from the registry comes first."""
    return [library_set for source in LibrarySource if (library_set := current(ecosystem, source, owner))]


def owners(ecosystem: Ecosystem) -> list[str]:
    """Lists the benchmarks that have a library set of their own."""
    links = folders.libraries_folder().glob(f"{ecosystem}-*@*")
    return sorted({unquote(link.name.partition("@")[2]) for link in links})


def every_set() -> Iterator[LibrarySet]:
    for ecosystem in Ecosystem:
        for owner in ("", *owners(ecosystem)):
            yield from installed(ecosystem, owner)


def sources(ecosystem: Ecosystem) -> list[LibrarySource]:
    """Returns the sources from which an ecosystem has a shared set."""
    return [source for source in LibrarySource if _link(ecosystem, source).exists()]


def current(ecosystem: Ecosystem, source: LibrarySource, owner: str = "") -> LibrarySet | None:
    link = _link(ecosystem, source, owner)
    while link.exists():
        folder = link.resolve()
        try:
            library_set = LibrarySet(folder)
        except (OSError, ValidationError) as error:
            if link.resolve() == folder:
                why = reason(error) if isinstance(error, OSError) else f"its {RECORD} is damaged"
                message = f"The library set {link} cannot be read: {why}. Delete it, and add them again."
                raise FaultError("library set broken", message) from error
        else:
            if link.resolve() == folder:  # or it was replaced before we held it, and may be going
                return library_set
    return None


@contextmanager
def changing() -> Iterator[int]:
    """Allows one change at a time, and removes what is no longer used. It yields the lock's descriptor."""
    _sets().mkdir(parents=True, exist_ok=True)
    with (_sets().parent / "lock").open("w") as lock:
        if not try_lock(lock):
            raise ExpectedError("Another process is changing the libraries. Wait for it to end.")
        try:
            yield lock.fileno()
        finally:
            _remove_unused()


def new_folder(ecosystem: Ecosystem, source: LibrarySource, owner: str = "") -> Path:
    mark = f"-{hashlib.sha256(owner.encode()).hexdigest()[:8]}" if owner else ""
    folder = _sets() / f"{ecosystem}-{source}{mark}-{uuid.uuid4().hex[:8]}"
    (folder / "files").mkdir(parents=True)
    (folder / "lock").touch()
    return folder


def publish(folder: Path, record: SetRecord) -> None:
    """Makes a finished folder the set that jobs use."""
    (folder / RECORD).write_text(record.model_dump_json(exclude_defaults=True), encoding="utf-8")
    link = _link(record.lock.ecosystem, record.lock.source, record.lock.owner)
    (folder / "link").symlink_to(folder.relative_to(link.parent))
    (folder / "link").replace(link)


def withdraw(ecosystem: Ecosystem, source: LibrarySource, owner: str = "") -> None:
    _link(ecosystem, source, owner).unlink(missing_ok=True)


def _link(ecosystem: Ecosystem, source: LibrarySource, owner: str = "") -> Path:
    suffix = f"@{quote(owner, safe='')}" if owner else ""
    return folders.libraries_folder() / f"{ecosystem}-{source}{suffix}"


def _sets() -> Path:
    return folders.libraries_folder() / "sets"


def _remove_unused() -> None:
    in_force = {link.resolve() for link in _sets().parent.iterdir() if link.is_symlink()}
    for folder in _sets().iterdir():
        if folder.resolve() not in in_force and not is_held(folder):
            shutil.rmtree(folder, ignore_errors=True)
