"""Debian's packages as a source of libraries. They are unpacked and never installed, so no root is needed."""

import os
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from toolchains import folders
from toolchains.libraries.library import Library
from toolchains.locks import exclusively
from toolchains.setup.libraries.installer import DebianRules
from toolchains.setup.libraries.workshop import Download, InstallError, Tools, Workshop

_TOOLCHAIN = re.compile(r"lib(?:c6?|c-dev|crypt|gcc|stdc\+\+|[altm]san|ubsan|clang|llvm|python3)\b|libllvm")
"""The packages that are part of a compiler or an interpreter.

They are never downloaded, since they must match the one in use.
"""


class _Offer(NamedTuple):
    version: str
    provides: list[str]


class Apt:
    """apt with the system's sources and proxy, but with package lists of our own, which need no root."""

    def __init__(self, tools: Tools) -> None:
        self._tools, self._folder = tools, folders.libraries_folder() / "apt"
        self._offers: dict[str, _Offer] = {}

    def packages_of(self, library: Library, rules: DebianRules) -> list[str]:
        """Returns Debian's packages for a library, or none if Debian lacks any of them."""
        offers = self._offered()
        typed = [library.package] if re.fullmatch(rules.pattern, library.package) else []
        usual = [name for name in (*typed, *rules.names(library.package)) if name in offers][:1]
        packages = usual if library.debian is None else list(library.debian)
        if not packages or not all(name in offers for name in packages):
            return []
        main, features = packages[0], set(rules.features(packages[0], library))
        siblings = (name for name in offers if name.startswith(f"{main.removesuffix('-dev')}+"))
        return [*packages, *(name for name in siblings if features & {name, *offers[name].provides})]

    def version(self, package: str) -> str:
        return upstream(self._offered()[package].version)

    def resolve(self, packages: Sequence[str], rules: DebianRules) -> dict[str, str]:
        """Returns these packages and the dependencies that the set must hold too, each with its version."""
        on_empty_system = ("--simulate", "-o", f"Dir::State::status={os.devnull}")
        output = self._run("apt-get", "install", *on_empty_system, "--no-install-recommends", *packages)
        needed = dict(re.findall(r"(?m)^Inst ([^\s:]+)\S* \((\S+)", output))
        present = self._present() if rules.is_native else set()

        def is_wanted(name: str) -> bool:
            if rules.is_native and (name.startswith("lib") or name.endswith("-dev")):
                return name not in present and not _TOOLCHAIN.match(name)
            return re.fullmatch(rules.pattern, name) is not None

        return {name: version for name, version in needed.items() if name in packages or is_wanted(name)}

    def download(self, versions: Mapping[str, str], folder: Path) -> None:
        self._run("apt-get", "download", *map("=".join, versions.items()), folder=folder)

    def _present(self) -> set[str]:
        output = self._tools.run(["dpkg-query", "-Wf", "${db:Status-Status} ${Package}\n"], self._folder)
        return set(re.findall(r"(?m)^installed (\S+)", output))

    def _offered(self) -> dict[str, _Offer]:
        """Returns the packages in apt's lists. The first call updates the lists."""
        if not self._offers:
            if not shutil.which("apt-get"):
                raise InstallError("--from debian needs apt, and this machine has none")
            complaints = self._update()
            output = self._run("apt-cache", "dumpavail")
            for paragraph in output.strip().split("\n\n") if output.strip() else ():
                fields = dict(re.findall(r"(?m)^(Package|Version|Provides): (.*)", paragraph))
                self._offers[fields["Package"]] = _Offer(
                    fields["Version"], fields.get("Provides", "").split()
                )
            if not self._offers:
                raise InstallError(
                    "Debian's package lists could not be fetched", complaints, had_network=True
                )
        return self._offers

    def _update(self) -> str:
        """Updates the package lists, and returns apt's warnings.

        They are not a failure, since few machines reach all of their sources.
        """
        (self._folder / "lists/partial").mkdir(parents=True, exist_ok=True)
        with exclusively(self._folder):
            return self._tools.attempt(["apt-get", *self._options(), "update", "-qq"], self._folder).stderr

    def _run(self, program: str, *arguments: str, folder: Path | None = None) -> str:
        return self._tools.run([program, *self._options(), *arguments], folder or self._folder)

    def _options(self) -> list[str]:
        settings = {
            "Dir::State::Lists": self._folder / "lists",
            "Dir::Cache": self._folder,
            "Debug::NoLocking": "true",
            "Acquire::Languages": "none",
            "Acquire::Retries": "1",
            "Acquire::http::Timeout": "20",
        }
        return [word for name, value in settings.items() for word in ("-o", f"{name}={value}")]


def upstream(version: str) -> str:
    """Returns the library's own version, without Debian's additions: 2.14.0 for 1:2.14.0+ds-3."""
    without_epoch = version.rpartition("really")[2].lstrip(".").rpartition(":")[2]
    return re.split(r"[-+~]|\.(?:ds|dfsg)", without_epoch)[0]


def root_of(workshop: Workshop, rules: DebianRules) -> Path:
    """Returns the folder that stands for `/` in the unpacked packages."""
    return (workshop.target if rules.is_used_in_place else workshop.scratch) / "root"


def fetch(workshop: Workshop, apt: Apt, rules: DebianRules) -> list[Download]:
    """Downloads and unpacks the libraries' packages, those that were asked for first."""
    asked = {library.name: apt.packages_of(library, rules) for library in workshop.libraries}
    if lacking := [name for name, packages in asked.items() if not packages]:
        raise InstallError(f"Debian has no package of {', '.join(lacking)}")
    wanted = list(dict.fromkeys(package for packages in asked.values() for package in packages))
    versions = dict(workshop.pins) or apt.resolve(wanted, rules)
    archives, root = workshop.scratch / "archives", root_of(workshop, rules)
    archives.mkdir()
    workshop.say("downloading")
    apt.download(versions, archives)
    workshop.say("unpacking")
    downloads = []
    for name in dict.fromkeys([*(name for name in wanted if name in versions), *versions]):
        (archive,) = archives.glob(f"{name}_*.deb")
        listing = workshop.download(["dpkg-deb", "--vextract", archive, root])
        files = [root / line for line in listing.splitlines() if not line.endswith("/")]
        libraries = [library for library, packages in asked.items() if name in packages]
        downloads.append(Download(name, versions[name], files, libraries))
    _mend_links(root, (file for download in downloads for file in download.files))
    for unread in ("doc", "man"):
        shutil.rmtree(root / "usr/share" / unread, ignore_errors=True)
    return downloads


def _mend_links(root: Path, files: Iterable[Path]) -> None:
    """Points each link at the unpacked file that it means or, if there is none, at this machine's."""
    for link in filter(Path.is_symlink, files):
        place = Path("/", link.parent.relative_to(root))
        meant = Path(os.path.normpath(place / link.readlink()))
        unpacked = root / meant.relative_to("/")
        link.unlink()
        link.symlink_to(unpacked if os.path.lexists(unpacked) or not meant.exists() else meant)
