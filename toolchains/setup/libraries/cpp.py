"""Installing the libraries of C and C++, which are downloaded already built."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import Template

from toolchains.libraries.library import Library, numbers
from toolchains.libraries.library_set import Contents, Package
from toolchains.setup.libraries import debian
from toolchains.setup.libraries.installer import Built, DebianRules, Installer
from toolchains.setup.libraries.workshop import Download, Workshop

_PREFIX = "prefix"


def download(workshop: Workshop) -> list[Download]:
    specs = [f"{name} =={version}" for name, version in workshop.pins] or [
        f"{package} {_wanted(version, library)}".strip()
        for library in workshop.libraries
        for package, version in library.packages.items()
    ]
    prefix = workshop.target / _PREFIX
    creating = [sys.executable, "-P", "-m", "toolchains.setup.conda_forge", "--no-scripts"]
    workshop.download([*creating, "--channel", _channel(workshop), prefix, *specs])
    records = [json.loads(file.read_bytes()) for file in sorted(prefix.glob("conda-meta/*.json"))]
    downloads = [
        Download(
            record["name"],
            record["version"],
            [prefix / f for f in record["files"]],
            workshop.asking_for(record["name"]),
        )
        for record in records
    ]
    return sorted(downloads, key=lambda each: not each.libraries)


def _wanted(version: str, library: Library) -> str:
    if not version:
        return ""
    return f"=={version}" if library.exact else f">={version},<{numbers(version)[0] + 1}"


def _channel(workshop: Workshop) -> str:
    """Returns conda-forge's address, according to the user's conda client.

    The client itself does not install, because it would run the packages' scripts.
    """
    if alias := os.environ.get("CONDA_CHANNEL_ALIAS"):
        return f"{alias.rstrip('/')}/conda-forge"
    client = next(filter(shutil.which, ("micromamba", "mamba", "conda")), None)
    # The user's own list of channels may have a mirror's address, or else the client has one for the name.
    for settings in ({}, {"CONDA_CHANNELS": "conda-forge"}) if client else ():
        channels: list[str] = json.loads(workshop.download([str(client), "info", "--json"], settings))[
            "channels"
        ]
        if addresses := [url for url in channels if url.endswith("conda-forge/noarch")]:
            return addresses[0].removesuffix("/noarch")
    return "conda-forge"


def build(workshop: Workshop, downloads: Sequence[Download]) -> Built:
    root = debian.root_of(workshop, INSTALLER.debian)
    prefix = root / "usr" if workshop.from_debian else workshop.target / _PREFIX
    files = [file for download in downloads for file in download.files]
    declared = (folder for file in files if file.suffix == ".pc" for folder in _declared_folders(file))
    moved = (root / folder.relative_to("/") if workshop.from_debian else folder for folder in declared)
    candidates = [prefix / "include", *prefix.glob("include/*-linux-gnu*"), *moved]
    folders = [
        folder for folder in dict.fromkeys(candidates) if folder.is_dir() and folder.is_relative_to(prefix)
    ]
    binary_paths = sorted({file.parent for file in files if _is_linkable(file, prefix)})

    version = debian.upstream if workshop.from_debian else str
    packages = []
    for download in downloads:
        together = [related for related in downloads if set(related.libraries) & set(download.libraries)] or [
            download
        ]
        link = [
            workshop.relative(f) for related in together for f in related.files if _is_linkable(f, prefix)
        ]
        headers = _top_names(download.files, folders)
        packages.append(
            Package(name=download.name, version=version(download.version), imports=headers, link=link)
        )
    contents = Contents(
        packages=packages,
        search_paths=list(map(workshop.relative, folders)),
        binary_paths=list(map(workshop.relative, binary_paths)),
    )
    # A package may have nothing but its dependencies, as Debian's libboost-dev does.
    asked = [download for download in reversed(downloads) if folders]
    return Built(
        contents, {name: version(download.version) for download in asked for name in download.libraries}
    )


def _declared_folders(description: Path) -> Iterator[Path]:
    """Yields the folders of headers that a pkg-config file names."""
    text = description.read_text(errors="replace") if description.exists() else ""
    variables = {"pcfiledir": str(description.parent)}
    for name, value in re.findall(r"(?m)^(\w+) *= *(.*)", text):
        variables[name] = Template(value).safe_substitute(variables)
    for flags in re.findall(r"(?mi)^Cflags:(.*)", text):
        yield from map(Path, re.findall(r"-I(/\S+)", Template(flags).safe_substitute(variables)))


def _top_names(files: Sequence[Path], folders: Sequence[Path]) -> list[str]:
    """Returns the first parts of the names by which these files can be included."""
    starts = [f"{folder}/" for folder in folders]
    inside = (
        path.removeprefix(start) for path in map(str, files) for start in starts if path.startswith(start)
    )
    return sorted({path.partition("/")[0] for path in inside})


def _is_linkable(file: Path, prefix: Path) -> bool:
    """Whether a file is a library to link with: a shared one in the usual folder, or a static one there that
    has no shared version.
    """
    if file.suffix not in (".so", ".a") or not file.name.startswith("lib") or not file.exists():
        return False
    is_in_usual_folder = file.parent == prefix / "lib" or "-linux-gnu" in file.parent.name
    return is_in_usual_folder and (file.suffix == ".so" or not file.with_suffix(".so").exists())


INSTALLER = Installer(
    title="C and C++",
    registry="conda-forge",
    download=download,
    debian=DebianRules(
        names=lambda package: [f"{start}{package.lower().replace('_', '-')}-dev" for start in ("lib", "")],
        pattern=r".+-dev",
        is_native=True,
        is_used_in_place=True,
    ),
    build=build,
)
