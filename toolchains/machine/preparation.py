"""Prepares the files that a compiler needs made once, such as Go's standard library, in the user's cache.

Every preparation gets a new folder, which counts only once its record is there and matches its files. So a
kill at any moment leaves nothing that a job will see. Whoever fills or uses a folder holds a shared lock on
it.
"""

import os
import re
import shutil
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, ValidationError

from toolchains import folders
from toolchains.job import BROKEN, FaultError, Limits
from toolchains.language import Argv, Extra, Language, Toolchain
from toolchains.libraries import storage
from toolchains.locks import Hold, exclusively, is_held
from toolchains.machine import fingerprint
from toolchains.machine.commands import account, words
from toolchains.sandbox.launch import Sandbox
from toolchains.sandbox.requests import Command, SandboxRequest

_LIMITS = Limits(cpu_seconds=900, memory_mb=16384, threads=4096)
_UNUSED_SECONDS = 14 * 86_400
_POLL_SECONDS = 0.2


class PreparationRecord(BaseModel, defer_build=True):
    """What a finished preparation was made with, and what it made."""

    programs: dict[Path, str]
    files: str
    packages: str = ""
    """A digest of the system's packages, if the files depend on them."""


class Prepared:
    """A preparation's folder, which is not removed while this object lives."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.files = folder, folder / "files"
        self.is_new = not _has_record(folder)
        self.hold = Hold(folder)
        os.utime(folder)


def has_own_build(language: Language) -> bool:
    """Returns whether building a program needs other prepared files than checking one does."""
    return bool(language.execution and language.execution.prepare)


def extras_of(language: Language, *, execution: bool) -> tuple[Extra, ...]:
    if execution and language.execution and has_own_build(language):
        return language.execution.extras
    return language.extras


def prepare(
    sandbox: Sandbox, language: Language, toolchain: Toolchain, *, build: bool, stale: Prepared | None = None
) -> Prepared | None:
    """Finds or makes the files, or returns None for a language that needs none. `stale` is made again."""
    command = language.execution.prepare if build and language.execution else language.prepare
    if command is None:
        return None
    return _prepare(sandbox, language, toolchain, "build" if build else "check", command, stale)


def prepare_extra(
    sandbox: Sandbox, language: Language, toolchain: Toolchain, extra: Extra, usual: Prepared
) -> Prepared:
    reading = replace(toolchain, roots=(*toolchain.roots, usual.files))
    return _prepare(sandbox, language, reading, extra.name, lambda plain: extra.prepare(plain, usual.files))


def _prepare(
    sandbox: Sandbox,
    language: Language,
    toolchain: Toolchain,
    purpose: str,
    command: Callable[[Toolchain], Argv],
    stale: Prepared | None = None,
) -> Prepared:
    plain = replace(toolchain, flags=(), libraries=(), sets=())  # the files serve every config
    recipe = fingerprint.digest((toolchain.fingerprint, words(command(replace(plain, prepared=Path())))))
    name = f"{language.compiler_name}-{purpose}-{recipe[:16]}"
    # GCC does not notice that a precompiled header is out of date, and then rejects right code.
    packages = fingerprint.of_libraries(plain) if language.prepares_system_headers else ""
    try:
        prepared = _claim(sandbox, name, packages, stale)
        if not prepared.is_new:
            return prepared
        request = SandboxRequest(
            [Command(words(command(replace(plain, prepared=prepared.files))), _LIMITS, compiler=True)],
            language.file(language.valid),
            toolchain.environment,
            readable=toolchain.roots,
            writable=[prepared.files],
        )
        with _removed_on_failure(prepared):
            (step,) = sandbox.run(request)
            if not step.succeeded:
                raise FaultError(BROKEN, f"{toolchain.label} could not be prepared: {account(step)}")
            _publish(prepared, toolchain, packages)
        if stale:
            (stale.folder / "record.json").unlink(missing_ok=True)
    except OSError as error:
        raise FaultError(BROKEN, f"{error.filename or _root()}: {error.strerror}") from error
    return prepared


def with_current_folder(word: str, current: Sequence[Path]) -> str:
    """Points a recorded command's word at the `current` folders of prepared files and libraries."""
    cache = re.escape(str(folders.cache_folder()))
    prepared = rf"{cache}/prepared/[\w-]+/files"
    sets = rf"{re.escape(str(folders.libraries_folder()))}/sets/{storage.FOLDER_NAME}/files"

    def renewed(match: re.Match[str]) -> str:
        # Several library sets may have the file, each at another version.
        same_first = sorted(current, key=lambda folder: _series(folder) != _series(Path(match[1])))
        return next((str(path) for folder in same_first if (path := folder / match[2]).exists()), match[0])

    return re.sub(rf"({prepared}|{sets})/([^:\s']*)", renewed, word)


def _series(files: Path) -> str:
    """Returns the part of a folder's name that it shares with its earlier and later builds."""
    return files.parent.name.rpartition("-")[0]


def _root() -> Path:
    return folders.cache_folder() / "prepared"


def _claim(sandbox: Sandbox, name: str, packages: str, stale: Prepared | None) -> Prepared:
    """Returns a finished folder of this name, or else an empty one.

    It waits while another process fills one.
    """
    deadline = time.monotonic() + _LIMITS.cpu_seconds
    while True:
        with exclusively(_root()):
            _remove_unused()
            candidates = [
                candidate for candidate in _root().glob(f"{name}-*") if not stale or candidate != stale.folder
            ]
            if whole := next(
                (candidate for candidate in candidates if _is_usable(candidate, packages)), None
            ):
                return Prepared(whole)
            if not any(map(_is_being_filled, candidates)) or time.monotonic() > deadline:
                folder = _root() / f"{name}-{uuid.uuid4().hex[:8]}"
                (folder / "files").mkdir(parents=True)
                (folder / "unfinished").touch()
                return Prepared(folder)
        sandbox.probe()  # This raises once the sandbox has been stopped.
        time.sleep(_POLL_SECONDS)


def _publish(prepared: Prepared, toolchain: Toolchain, packages: str) -> None:
    programs = (toolchain.compiler, *toolchain.companions.values())
    record = PreparationRecord(
        programs={program: fingerprint.of_file(program) for program in programs},
        files=fingerprint.of_sizes(prepared.files),
        packages=packages,
    )
    (prepared.folder / "unfinished").write_text(record.model_dump_json())
    with exclusively(_root()):
        (prepared.folder / "unfinished").rename(prepared.folder / "record.json")


@contextmanager
def _removed_on_failure(prepared: Prepared) -> Iterator[None]:
    try:
        yield
    except BaseException:
        prepared.hold.release()
        shutil.rmtree(prepared.folder, ignore_errors=True)
        raise


def _has_record(folder: Path) -> bool:
    return (folder / "record.json").exists()


def _record(folder: Path) -> PreparationRecord | None:
    try:
        return PreparationRecord.model_validate_json((folder / "record.json").read_bytes())
    except (OSError, ValidationError):
        return None


def _is_usable(folder: Path, packages: str) -> bool:
    """Returns whether a folder's files are still those made with these packages.

    If not, it removes the record.
    """
    record = _record(folder)
    if record and (record.packages, record.files) == (packages, fingerprint.of_sizes(folder / "files")):
        return True
    (folder / "record.json").unlink(missing_ok=True)
    return False


def _is_being_filled(folder: Path) -> bool:
    return (folder / "unfinished").exists() and is_held(folder)


def _is_wanted(folder: Path) -> bool:
    """Returns whether a folder is finished and recently used, and its compiler is unchanged."""
    record = _record(folder)
    if record is None or time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
        return False
    return all(fingerprint.of_file(program) == stamp for program, stamp in record.programs.items())


def _remove_unused() -> None:
    for folder in _root().glob("*-*"):
        if not _is_wanted(folder) and not is_held(folder):
            shutil.rmtree(folder, ignore_errors=True)
