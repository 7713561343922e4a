"""Go's modules, compiled once against the standard library that is already prepared."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from toolchains.language import Argv
from toolchains.languages.go.standard_library import BUILD_FLAG
from toolchains.libraries.library_set import Contents, Package
from toolchains.setup.libraries import debian
from toolchains.setup.libraries.installer import Built, DebianRules, Installer, versions_of
from toolchains.setup.libraries.workshop import Download, InstallError, Workshop

_SOURCES = "usr/share/gocode/src"
_IMPORT_FILE = "importcfg"
_LINE = '{{if and (not .Standard) (ne .Name "main")}}{{.ImportPath}}\t{{.Export}}\t{{.Dir}}{{end}}'
# The prepared cache is read-only, so the build's own cache gets a link to each of its files.
_SEED = 'mkdir -p "$GOCACHE" && cp -Rsf "$0/." "$GOCACHE" && rm -f "$GOCACHE/trim.txt" && exec "$@"'
_NOT_FOR_IMPORT = re.compile(r"/(?:[_.].*|cmd|internal|testdata|vendor|\w*examples?|tests?|tools)(?:/|$)")


class _Compiled(NamedTuple):
    path: str
    archive: Path
    source: Path


def download(workshop: Workshop) -> list[Download]:
    go = workshop.toolchain.compiler
    settings = _settings(workshop)
    if not (workshop.scratch / "go.mod").exists():
        workshop.download([go, "mod", "init", "libraries"], settings)
    if not workshop.pins:
        asked = {
            module: version for library in workshop.libraries for module, version in library.packages.items()
        }
        specs = [f"{module}@{'v' + v.lstrip('v') if v else 'upgrade'}" for module, v in asked.items()]
        workshop.download([go, "get", *specs], settings)
    line = "{{with .Module}}{{.Path}}\t{{.Version}}\t{{.Dir}}{{end}}"
    listed = workshop.download([go, "list", "-e", "-deps", "-f", line, *_module_packages(workshop)], settings)
    modules = sorted({tuple(line.split("\t")) for line in listed.splitlines() if line})
    return [
        Download(name, version, [Path(folder, "go.mod")], _asking_for(workshop, name))
        for name, version, folder in modules
    ]


def _asking_for(workshop: Workshop, module: str) -> list[str]:
    """Returns the libraries that name a module, or a package in it."""
    return [
        library.name
        for library in workshop.libraries
        if any(_is_in(name, module) for name in library.packages)
    ]


def _is_in(path: str, module: str) -> bool:
    return f"{path}/".startswith(f"{module}/")


def _settings(workshop: Workshop) -> dict[str, str]:
    variables = {
        "GOMODCACHE": str(workshop.scratch / "modules"),
        "GOFLAGS": "-mod=mod -modcacherw",
        "GOWORK": "off",
    }
    return {**workshop.language.environment, **variables}


def _module_packages(workshop: Workshop) -> list[str]:
    """Returns the packages of the libraries' modules that a program may want."""
    patterns = [f"{name}/..." for library in workshop.libraries for name in library.packages]
    listing = workshop.download(
        [workshop.toolchain.compiler, "list", "-e", "-find", *patterns], _settings(workshop)
    )
    return [path for path in listing.split() if not _NOT_FOR_IMPORT.search(path)]


def _debian_packages(downloads: Sequence[Download], sources: Path) -> list[str]:
    files = (file for download in downloads if download.libraries for file in download.files)
    code = (file for file in files if file.suffix == ".go" and file.is_relative_to(sources))
    paths = sorted({str(file.parent.relative_to(sources)) for file in code})
    return [path for path in paths if not _NOT_FOR_IMPORT.search(path)]


def build(workshop: Workshop, downloads: Sequence[Download]) -> Built:
    compiled = _compile(workshop, downloads)
    owners = {file.parent: download for download in reversed(downloads) for file in download.files}
    paths: dict[str, list[str]] = {download.name: [] for download in downloads}
    lines = []
    for number, package in enumerate(compiled):
        archive = shutil.copyfile(package.archive, workshop.target / f"{number}.a", follow_symlinks=False)
        lines.append(f"packagefile {package.path}={archive}\n")
        folders = (package.source, *package.source.parents)
        if owner := next((owners[folder] for folder in folders if folder in owners), None):
            paths[owner.name].append(package.path)
            if alias := workshop.from_debian and _versioned(package):
                lines.append(f"importmap {alias}={package.path}\n")
                paths[owner.name].append(alias)
    (workshop.target / _IMPORT_FILE).write_text("".join(lines), encoding="utf-8")
    version = debian.upstream if workshop.from_debian else str
    packages = [
        Package(
            name=download.name, version=version(download.version).lstrip("v"), imports=paths[download.name]
        )
        for download in downloads
    ]
    contents = Contents(packages=packages, search_paths=[_IMPORT_FILE])
    return Built(contents, versions_of(downloads, contents))


def _compile(workshop: Workshop, downloads: Sequence[Download]) -> list[_Compiled]:
    """Compiles the libraries' packages and all that they import, and returns those that compiled."""
    if workshop.from_debian:
        sources = debian.root_of(workshop, INSTALLER.debian) / _SOURCES
        settings = {"GO111MODULE": "off", "GOPATH": str(sources.parent)}
        wanted = _debian_packages(downloads, sources)
    else:
        settings = {**_settings(workshop), "GOPROXY": "off", "GOSUMDB": "off"}
        wanted = _module_packages(workshop)
    if not wanted:
        raise InstallError("no package was found in it")
    standard = workshop.machine.prepared_folders(workshop.language)[0] / "cache"
    settings |= {"GOCACHE": str(workshop.kept), "GOTMPDIR": str(workshop.scratch)}
    go = workshop.toolchain.compiler
    listing: Argv = [go, "list", "-e", "-deps", "-export", BUILD_FLAG, "-f", _LINE]
    output = workshop.build(["sh", "-c", _SEED, standard, *listing, *wanted], settings)
    rows = (line.split("\t") for line in output.splitlines() if line)
    compiled = [_Compiled(path, Path(archive), Path(source)) for path, archive, source in rows if archive]
    # A module may have packages that need cgo or another system, but it must have one that compiles.
    for library in workshop.libraries:
        its_packages = {path for path in wanted if _is_in(path, library.package)}
        if its_packages and its_packages.isdisjoint(package.path for package in compiled):
            workshop.build([go, "build", BUILD_FLAG, *sorted(its_packages)], settings)  # which says why
    return compiled


def _versioned(package: _Compiled) -> str:
    """Returns the path by which modules import a package whose folder, in Debian, lacks the `/v2` of its
    module.
    """
    for folder in (package.source, *package.source.parents[: package.path.count("/")]):
        if (manifest := folder / "go.mod").is_file():
            module = re.search(r'(?m)^module "?(\S+/v\d+)\b', manifest.read_text(errors="replace"))
            path = str(module[1] / package.source.relative_to(folder)) if module else ""
            return "" if path == package.path else path
    return ""


def _debian_names(module: str) -> list[str]:
    host, *rest = module.lower().replace("_", "-").split("/")
    site = {"golang.org": "golang", "google.golang.org": "google", "gopkg.in": "gopkg"}.get(host)
    name = "-".join(["golang", site or host.rpartition(".")[0], *rest])
    return [f"{name}-dev", re.sub(r"-v\d+$", "", name) + "-dev"]


INSTALLER = Installer(
    title="Go",
    registry="Go's module proxy, by go",
    download=download,
    debian=DebianRules(names=_debian_names, pattern=r"golang-.+-dev"),
    build=build,
    takes_later=False,
    lock_files=("go.mod", "go.sum"),
    has_one_source=True,
)
