"""The libraries of Java and Kotlin.

The jars are unpacked into one folder, because a compiler reads the index of every jar on its class path, but
only those folders that the program imports.
"""

import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from toolchains.errors import ExpectedError, reason
from toolchains.libraries.library import Library
from toolchains.libraries.library_set import Contents, Package
from toolchains.setup.libraries import debian
from toolchains.setup.libraries.installer import Built, DebianRules, Installer, versions_of
from toolchains.setup.libraries.workshop import Download, InstallError, Tools, Workshop

_COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.5.0:copy-dependencies"
_POM = """<project>
<modelVersion>4.0.0</modelVersion><groupId>codeeval</groupId><artifactId>libraries</artifactId>
<version>0</version><packaging>pom</packaging><dependencies>{}</dependencies>
</project>"""
_DEPENDENCY = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"
_CLASSES = "classes"
_DEBIAN = DebianRules(
    names=lambda package: [f"lib{package.rpartition(':')[2].lower()}-java"],
    pattern=r"lib(?!atk-wrapper).+-java|junit\d?|testng",
)


def download(workshop: Workshop) -> list[Download]:
    wanted = dict(workshop.pins) or {
        n: v for library in workshop.libraries for n, v in library.packages.items()
    }
    if flawed := [name for name in wanted if name.count(":") != 1]:
        raise InstallError(
            f"the catalogue has no {flawed[0]}, and Maven's names have the form GROUP:ARTIFACT"
        )
    listed = (_DEPENDENCY.format(*name.split(":"), version or "RELEASE") for name, version in wanted.items())
    (workshop.scratch / "pom.xml").write_text(_POM.format("".join(listed)), encoding="utf-8")
    jars = workshop.scratch / "jars"
    options = [f"-DoutputDirectory={jars}", "-Dmdep.useRepositoryLayout", "-DincludeScope=runtime"]
    workshop.download(
        [workshop.tool("mvn"), "--batch-mode", "--quiet", "--strict-checksums", *options, _COPY]
    )
    downloads = []
    for folder in sorted({jar.parent for jar in jars.rglob("*.jar")}):
        *group, artifact, version = folder.relative_to(jars).parts
        name = f"{'.'.join(group)}:{artifact}"
        downloads.append(Download(name, version, sorted(folder.glob("*.jar")), workshop.asking_for(name)))
    return sorted(downloads, key=lambda each: not each.libraries)


def build(workshop: Workshop, downloads: Sequence[Download]) -> Built:
    version = debian.upstream if workshop.from_debian else str
    packages = []
    for download in downloads:
        jars = [file for file in download.files if file.suffix == ".jar" and not file.is_symlink()]
        names = {name for jar in jars if jar.exists() for name in _unpack(jar, workshop.target / _CLASSES)}
        packages.append(Package(name=download.name, version=version(download.version), imports=sorted(names)))
    contents = Contents(packages=packages, search_paths=[_CLASSES])
    # A starter or an aggregate has no class of its own.
    aggregates = {
        name: version(download.version) for download in reversed(downloads) for name in download.libraries
    }
    return Built(contents, aggregates | versions_of(downloads, contents))


def _unpack(jar: Path, folder: Path) -> set[str]:
    """Adds a jar's files, and returns its packages. As on a class path, the first file of a name counts."""
    try:
        with zipfile.ZipFile(jar) as archive:
            # A compiler would take a source file in place of its class.
            names = [n for n in archive.namelist() if not n.endswith(("/", ".java", "module-info.class"))]
            for name in names:
                file = folder / name
                if not file.exists() and not file.parent.is_file():
                    archive.extract(name, folder)
                elif PurePosixPath(name).parent == PurePosixPath("META-INF/services"):
                    file.write_bytes(file.read_bytes() + b"\n" + archive.read(name))
    except zipfile.BadZipFile as error:
        raise InstallError(f"{jar.name} is damaged: {error}") from error
    classes = (name for name in names if name.endswith(".class") and not name.startswith("META-INF/"))
    return {name.rpartition("/")[0].replace("/", ".") for name in classes if "/" in name}


def unpack_jars(packages: Sequence[str], folder: Path) -> None:
    """Makes a folder hold the jars of these Debian packages, and of the libraries that they need."""
    tools = Tools()
    apt = debian.Apt(tools)
    try:
        for name in packages:
            if not apt.packages_of(Library(name=name, package=name), _DEBIAN):
                raise InstallError(f"Debian has no package {name}")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as name:
            scratch = Path(name)
            apt.download(apt.resolve(packages, _DEBIAN), scratch)
            for archive in list(scratch.glob("*.deb")):
                tools.run(["dpkg-deb", "--extract", archive, "root"], scratch)
            shutil.rmtree(folder, ignore_errors=True)
            (scratch / "root/usr/share/java").rename(folder)
    except InstallError as error:
        raise ExpectedError(f"{error}\n{error.output}".strip()) from error
    except OSError as error:
        raise ExpectedError(f"{error.filename}: {reason(error)}") from error


INSTALLER = Installer(
    title="Java and Kotlin",
    registry="Maven Central, by Maven",
    download=download,
    debian=_DEBIAN,
    build=build,
    takes_later=False,
)
