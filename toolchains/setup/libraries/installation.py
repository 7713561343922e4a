"""Carrying out a plan: each set is built anew beside the installed one, and then takes its place."""

import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pydantic import ValidationError

from toolchains import folders, languages
from toolchains.errors import ExpectedError
from toolchains.job import FaultError
from toolchains.libraries import imports, storage
from toolchains.libraries.library import Ecosystem, Library, LibrarySource
from toolchains.libraries.library_set import Lock, SetRecord
from toolchains.machine import Machine, config
from toolchains.sandbox.launch import Sandbox, best_tier
from toolchains.setup.libraries import debian, failures, loosening, plan
from toolchains.setup.libraries.installer import Built
from toolchains.setup.libraries.plan import LibraryPlan, SetChange
from toolchains.setup.libraries.workshop import InstallError, Tools, Workshop


@dataclass(frozen=True)
class InstallResult:
    """The result of one change to a library set."""

    change: SetChange
    succeeded: bool
    message: str


class Installation:
    """Plans and changes library sets. Another thread may call `stop`, which raises StoppedError here."""

    def __init__(self) -> None:
        self._machine = Machine(Sandbox(best_tier()), config.load())
        self._tools = Tools()
        self._apt = debian.Apt(self._tools)

    def plan(
        self, wanted: Mapping[Ecosystem, Sequence[Library]], source: LibrarySource, owner: str = ""
    ) -> LibraryPlan:
        try:
            return plan.adding(wanted, source, self._apt, owner)
        except InstallError as error:
            asked = [library for libraries in wanted.values() for library in libraries]
            raise ExpectedError(failures.message(asked, error)) from error

    def carry_out(self, chosen: LibraryPlan, say: Callable[[str], object]) -> Iterator[InstallResult]:
        """Makes each change. One that fails leaves its set as it was, and does not stop the others."""
        with storage.changing() as lock:
            self._tools.inherited = (lock,)
            try:
                for change in chosen.changes:
                    yield self._result(change, partial(_say_step, say, change))
            finally:
                self._tools.inherited = ()

    def stop(self) -> None:
        self._tools.stop()
        self._machine.sandbox.stop()

    def _result(self, change: SetChange, say: Callable[[str], None]) -> InstallResult:
        before = storage.current(change.ecosystem, change.source, change.owner)
        previous = (
            before.lock
            if before
            else Lock(ecosystem=change.ecosystem, source=change.source, owner=change.owner, libraries=[])
        )
        had = before.record.versions if before else {}
        del before  # so that its folder can be removed afterwards
        gone = {*change.removed, *(library.name for library in change.added)}
        libraries = [*(library for library in previous.libraries if library.name not in gone), *change.added]
        wanted = change.lock or previous.model_copy(update={"libraries": libraries, "pins": []})
        try:
            got, versions = self._replace_with_nearest(change, wanted, say)
        except (InstallError, FaultError, OSError) as error:
            concerned = change.added or [
                library for library in previous.libraries if library.name in change.removed
            ]
            kept = f"The libraries of {change.name} are as they were."
            if change.source is LibrarySource.REGISTRY and failures.is_for_want_of_network(error):
                kept += " Give the tool a mirror, or take them --from debian."
            return InstallResult(
                change, False, f"{failures.message(concerned, error, removing=not change.added)}\n{kept}"
            )
        new = [
            f"{name} {version}"
            for name, version in sorted(versions.items())
            if name in gone or had.get(name) != version
        ]
        done = [f"removed {', '.join(change.removed)}"] if change.removed else []
        done += [f"installed {', '.join(new)}"] if new else []
        departures = loosening.departures(wanted.libraries, got, versions)
        return InstallResult(
            change, True, "\n".join([f"{change.name}: {'; '.join(done) or 'nothing is new'}.", *departures])
        )

    def _replace_with_nearest(
        self, change: SetChange, wanted: Lock, say: Callable[[str], None]
    ) -> tuple[Sequence[Library], dict[str, str]]:
        """Replaces a set like `_replace`, but loosens versions that cannot be installed. Also returns the
        libraries as they were finally asked for.

        Only a benchmark's versions are loosened, since they were chosen on another machine. Those of the user
        or of a lock file are kept.
        """
        may_loosen = (
            change.owner and change.added and not change.lock and change.source is LibrarySource.REGISTRY
        )
        while True:
            try:
                return wanted.libraries, self._replace(change, wanted, say)
            except InstallError as error:
                if not (may_loosen and (libraries := loosening.loosened(wanted.libraries, error))):
                    raise
                (culprit,) = (library for library in wanted.libraries if library not in libraries)
                say(f"trying again without {culprit}")
                wanted = wanted.model_copy(update={"libraries": libraries})

    def _replace(self, change: SetChange, wanted: Lock, say: Callable[[str], None]) -> dict[str, str]:
        """Builds a set with these libraries, makes jobs use it, and returns their versions."""
        if not wanted.libraries:
            storage.withdraw(change.ecosystem, change.source, change.owner)
            shutil.rmtree(_work_folder(change), ignore_errors=True)
            return {}
        folder, work = storage.new_folder(change.ecosystem, change.source, change.owner), _work_folder(change)
        workshop = Workshop(
            libraries=wanted.libraries,
            pins=wanted.pins,
            from_debian=change.source is LibrarySource.DEBIAN,
            scratch=work / "scratch",
            kept=work / "kept",
            target=folder / "files",
            language=languages.BY_NAME[change.ecosystem],
            machine=self._machine,
            tools=self._tools,
            say=say,
        )
        shutil.rmtree(workshop.scratch, ignore_errors=True)
        for temporary in (workshop.scratch, workshop.kept):
            temporary.mkdir(parents=True, exist_ok=True)
        try:
            record = self._make(change, wanted, workshop)
        except InstallError:
            shutil.rmtree(folder, ignore_errors=True)  # at once, since many more tries may follow
            raise
        finally:
            shutil.rmtree(workshop.scratch, ignore_errors=True)
        storage.publish(folder, record)
        for replaced in (*workshop.toolchain.sets, *self._machine.owned_sets(workshop.language).all):
            replaced.hold.release()
        return record.versions

    def _make(self, change: SetChange, wanted: Lock, workshop: Workshop) -> SetRecord:
        installer = change.installer
        compiler = workshop.language.binary_interface(workshop.toolchain)
        lock_files = (
            [] if workshop.from_debian else [workshop.scratch / name for name in installer.lock_files]
        )
        for file in lock_files:
            if file.name in wanted.files:
                file.write_text(wanted.files[file.name], encoding="utf-8")
        if workshop.from_debian:
            downloads = debian.fetch(workshop, self._apt, installer.debian)
        else:
            workshop.say("downloading")
            downloads = installer.download(workshop)
        pins = sorted((download.name, download.version) for download in downloads)
        if wanted.pins and (differing := sorted(set(pins) ^ set(wanted.pins))):
            raise InstallError(
                f"what was downloaded differs from the lock, first in {' '.join(differing[0])}"
            )
        files = {file.name: file.read_text(encoding="utf-8") for file in lock_files if file.exists()}
        workshop.say("building")
        built = installer.build(workshop, downloads)
        if empty := [
            library.name
            for library in wanted.libraries
            if not _is_importable(library, change.ecosystem, built)
        ]:
            raise InstallError(f"after the build, there is nothing to import from {', '.join(empty)}")
        try:
            lock = Lock.model_validate(dict(wanted) | {"pins": pins, "files": files})
        except ValidationError as error:
            raise InstallError(f"a package has the name or version {error.errors()[0]['input']!r}") from error
        return SetRecord(lock=lock, contents=built.contents, versions=built.versions, compiler=compiler)


def _say_step(say: Callable[[str], object], change: SetChange, step: str) -> None:
    say(f"{change.name}: {step}…")


def _work_folder(change: SetChange) -> Path:
    return folders.libraries_folder() / "builds" / f"{change.ecosystem}-{change.source}"


def _is_importable(library: Library, ecosystem: Ecosystem, built: Built) -> bool:
    """Whether the build made anything importable of a library and, for a library of the catalogue, the import
    that it is known by.
    """
    importable = {name for package in built.contents.packages for name in package.imports}
    known = {prefix for name in importable for prefix in imports.prefixes(ecosystem, name)}
    is_known = any(
        name in known or not importable.isdisjoint(imports.prefixes(ecosystem, name))
        for name in library.imports
    )
    return library.name in built.versions and (is_known or not library.imports)
