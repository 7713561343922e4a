"""The libraries of JavaScript and TypeScript. Their install scripts are never run."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from toolchains.libraries.imports import JEST_TYPES
from toolchains.libraries.library import Library
from toolchains.libraries.library_set import Contents, Package
from toolchains.setup.libraries import debian
from toolchains.setup.libraries.installer import Built, DebianRules, Installer
from toolchains.setup.libraries.workshop import Download, Workshop

_MODULES = "node_modules"
_OPTIONS = (
    "--ignore-scripts",
    "--git=false",  # npm would run the scripts of a dependency that comes from git, even so
    "--legacy-peer-deps",
    "--omit-lockfile-registry-resolved",  # so that the lock names no mirror
    "--no-audit",
    "--no-fund",
    "--no-update-notifier",
    "--loglevel=error",
)


def download(workshop: Workshop) -> list[Download]:
    wanted = {
        package: ("" if library.exact else "^") + version if version else "*"
        for library in workshop.libraries
        for package, version in library.packages.items()
    }
    manifest = {"name": "libraries", "private": True, "dependencies": wanted}
    (workshop.scratch / "package.json").write_text(json.dumps(manifest), encoding="utf-8")
    path = os.pathsep.join([str(workshop.toolchain.compiler.parent), *os.get_exec_path()])
    workshop.download([workshop.tool("npm"), "ci" if workshop.pins else "install", *_OPTIONS], {"PATH": path})
    shutil.move(workshop.scratch / _MODULES, workshop.target)
    return [Download(name, version) for name, version in _installed(workshop.target / _MODULES)]


def _installed(modules: Path) -> Iterator[tuple[str, str]]:
    """Yields the name and version of each package that a program can import."""
    for manifest in sorted([*modules.glob("*/package.json"), *modules.glob("@*/*/package.json")]):
        with suppress(OSError, ValueError, KeyError):
            yield str(manifest.parent.relative_to(modules)), json.loads(manifest.read_bytes())["version"]


def build(workshop: Workshop, downloads: Sequence[Download]) -> Built:
    modules = workshop.target / _MODULES
    if workshop.from_debian:  # under this name, the packages find each other
        modules = debian.root_of(workshop, INSTALLER.debian) / "usr/share" / _MODULES
        modules.parent.mkdir(parents=True, exist_ok=True)
        modules.symlink_to("nodejs")
    installed = dict(_installed(modules))
    # A package comes before the declarations of its types, which are enough for a check.
    ordered = sorted(installed, key=lambda name: name.startswith("@types/"))
    packages = [Package(name=name, version=installed[name], imports=[_import_name(name)]) for name in ordered]
    versions = {
        library.name: installed[name]
        for library in workshop.libraries
        for name in reversed(_names_of(library, downloads))
        if name in installed
    }
    return Built(Contents(packages=packages, search_paths=[workshop.relative(modules)]), versions)


def _import_name(package: str) -> str:
    name = package if package == JEST_TYPES else package.removeprefix("@types/")
    return f"@{name.replace('__', '/')}" if "__" in name and name != package else name


def _names_of(library: Library, downloads: Sequence[Download]) -> list[str]:
    """Lists the npm packages that may be this library. The user may have named it by its Debian package."""
    debians = [
        download.name.removeprefix("node-") for download in downloads if library.name in download.libraries
    ]
    return [*library.packages, *debians]


INSTALLER = Installer(
    title="JavaScript and TypeScript",
    registry="the npm registry, by npm",
    download=download,
    debian=DebianRules(
        names=lambda package: [f"node-{package.lstrip('@').replace('/', '-').lower()}"],
        pattern=r"(?:node|libjs)-.+|jest|mocha|chai|handlebars",
        is_used_in_place=True,
    ),
    build=build,
    lock_files=("package-lock.json",),
)
