"""Python's libraries. Only wheels are taken, since pip runs a source package's code to read its needs."""

import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path

from toolchains.languages.python import with_libraries
from toolchains.libraries.library import Library, numbers
from toolchains.libraries.library_set import Contents, Package
from toolchains.setup.libraries import debian
from toolchains.setup.libraries.installer import Built, DebianRules, Installer, versions_of
from toolchains.setup.libraries.workshop import Download, InstallError, Workshop

_SITE, _DEBIANS_SITE = "site-packages", "root/usr/lib/python3/dist-packages"
_COMPILE = "import compileall, sys; compileall.compile_dir(sys.argv[1], quiet=2)"


def download(workshop: Workshop) -> list[Download]:
    site, python = workshop.target / _SITE, str(workshop.toolchain.compiler)
    pinned = ["--no-deps", *(f"{name}=={version}" for name, version in workshop.pins)]
    wanted = pinned if workshop.pins else [spec for library in workshop.libraries for spec in _specs(library)]
    options = ["--quiet", "--only-binary", ":all:", "--target", str(site), *wanted]
    if find_spec("pip") or not shutil.which("uv"):
        pip = [sys.executable, "-P", "-m", "pip", "--python", python, "--disable-pip-version-check"]
        workshop.download([*pip, "install", "--no-warn-conflicts", "--no-input", *options])
    else:  # uv made our environment, and so has the user's mirror
        workshop.download(["uv", "pip", "install", "--python", python, "--compile-bytecode", *options])
    for distribution in distributions(path=[str(site)]):
        extras = distribution.metadata.get_all("Provides-Extra") or []
        for library in workshop.libraries:
            if _standard(library.package) == _standard(distribution.name):
                workshop.require_features(library, extras)
    downloads = [
        Download(
            distribution.name,
            distribution.version,
            [site / file for file in distribution.files or ()],
            workshop.asking_for(distribution.name, _standard),
        )
        for distribution in distributions(path=[str(site)])
    ]
    return sorted(downloads, key=lambda each: (not each.libraries, each.name))


def _standard(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _specs(library: Library) -> Iterable[str]:
    for package, version in library.packages.items():
        extras = f"[{','.join(library.features)}]" if library.features and package == library.package else ""
        compatible = f">={version},<{numbers(version)[0] + 1}" if version else ""
        yield package + extras + (f"=={version}" if library.exact else compatible)


def build(workshop: Workshop, downloads: Sequence[Download]) -> Built:
    site = workshop.target / (_DEBIANS_SITE if workshop.from_debian else _SITE)
    version = debian.upstream if workshop.from_debian else str
    files = [file for download in downloads for file in download.files]
    binary_paths = sorted({f.parent for f in files if ".so." in f.name and not f.is_relative_to(site)})
    contents = Contents(
        packages=[
            Package(
                name=download.name, version=version(download.version), imports=_modules(download.files, site)
            )
            for download in downloads
        ],
        search_paths=[workshop.relative(site)],
        binary_paths=list(map(workshop.relative, binary_paths)),
    )
    python = [*with_libraries(workshop.toolchain, str(site), binary_paths), str(workshop.toolchain.compiler)]
    if workshop.from_debian:  # a job could not save the compiled files, and would make them every time
        workshop.build([*python, "-sc", _COMPILE, site], {})
    workshop.say("trying the imports")
    for library in workshop.libraries:
        for module in _own_modules(library, downloads, site)[:1]:
            try:
                workshop.build([*python, "-sc", "import sys; __import__(sys.argv[1])", module], {})
            except InstallError as error:
                why = f"{library.name} cannot be imported by {workshop.toolchain.label}"
                raise InstallError(why, error.output) from error
    return Built(contents, versions_of(downloads, contents))


def _own_modules(library: Library, downloads: Sequence[Download], site: Path) -> Sequence[str]:
    """Returns the modules that a library is known to be imported by."""
    modules = [
        m
        for download in downloads
        if library.name in download.libraries
        for m in _modules(download.files, site)
    ]
    return library.imports or [module for module in modules if _standard(module) == _standard(library.name)]


def _modules(files: Iterable[Path], site: Path) -> list[str]:
    code = [f.relative_to(site) for f in files if f.suffix in (".py", ".so") and f.is_relative_to(site)]
    names = {file.parts[0] if len(file.parts) > 1 else file.name.partition(".")[0] for file in code}
    return sorted(filter(str.isidentifier, names))


INSTALLER = Installer(
    title="Python",
    registry="PyPI, by pip or uv",
    download=download,
    debian=DebianRules(
        names=lambda package: [
            f"python3-{_standard(package).removeprefix(p)}" for p in ("", "python-", "py")
        ],
        pattern=r"python3-(?!minimal|distutils|lib2to3|dev$).+|python-.+-(?:data|localedata)",
        is_native=True,
        is_used_in_place=True,
    ),
    build=build,
)
