"""Reads the packages of a project from its `Cargo.toml` files and cargo's conventions."""

import posixpath
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from toolchains.job import Files

MANIFEST = "Cargo.toml"


class BadManifestError(Exception):
    """A `Cargo.toml` cannot be read. The message names the file and says why."""


class _TomlTable(BaseModel):
    model_config = ConfigDict(alias_generator=lambda name: name.replace("_", "-"), populate_by_name=True)


class CargoTarget(_TomlTable):
    name: str = ""
    path: str = ""
    harness: bool = True
    doctest: bool = True
    proc_macro: bool = False
    required_features: list[str] = []


class Dependency(_TomlTable):
    package: str = ""
    version: str = ""
    path: str = ""
    optional: bool = False
    features: list[str] = []
    default_features: bool = True
    workspace: bool = False


def _as_table(dependency: object) -> object:
    return {"version": dependency} if isinstance(dependency, str) else dependency


_Dependencies = dict[str, Annotated[Dependency, BeforeValidator(_as_table)]]


class _DependencyTables(_TomlTable):
    dependencies: _Dependencies = {}
    dev_dependencies: _Dependencies = {}
    build_dependencies: _Dependencies = {}


class _Workspace(_DependencyTables):
    package: dict[str, Any] = {}


class _Profile(_TomlTable):
    opt_level: int | str | None = None


class _Manifest(_DependencyTables):
    package: dict[str, Any] | None = None
    workspace: _Workspace | None = None
    lib: CargoTarget = CargoTarget()
    bin: list[CargoTarget] = []
    test: list[CargoTarget] = []
    features: dict[str, list[str]] = {}
    target: dict[str, _DependencyTables] = {}
    profile: dict[str, _Profile] = {}


@dataclass
class CargoPackage:
    """One package of a project.

    Its paths and its dependencies' paths are relative to the project's folder.
    """

    folder: str
    name: str
    version: str = "0.0.0"
    edition: str = "2021"
    optimisation: str = "0"
    library: CargoTarget | None = None
    build_script: str = ""
    programs: list[CargoTarget] = field(default_factory=list)
    tests: list[CargoTarget] = field(default_factory=list)
    needs: _DependencyTables = field(default_factory=_DependencyTables)
    features: Mapping[str, list[str]] = field(default_factory=dict)
    has_manifest: bool = True


def packages_in(files: Files) -> dict[str, CargoPackage]:
    """Returns the packages by their folders. Raises BadManifestError."""
    manifests = dict(_manifests(files))
    paths = {file.name for file in files}
    packages = {
        folder: _package(folder, manifests, paths)
        for folder, manifest in manifests.items()
        if manifest.package
    }
    return {".": _without_manifest(paths), **packages}


def owner_of(path: str, packages: Mapping[str, CargoPackage]) -> CargoPackage:
    return next(packages[str(folder)] for folder in PurePosixPath(path).parents if str(folder) in packages)


def _manifests(files: Files) -> Iterator[tuple[str, _Manifest]]:
    for file in files:
        if (path := PurePosixPath(file.name)).name != MANIFEST:
            continue
        try:
            yield str(path.parent), _Manifest.model_validate(tomllib.loads(file.text))
        except (tomllib.TOMLDecodeError, ValidationError, RecursionError) as error:
            # A manifest under `tests` is a test's input, and may be broken on purpose.
            if "tests" not in path.parts:
                raise BadManifestError(f"failed to parse {file.name}: {str(error)[:500]}") from error


def _package(folder: str, manifests: Mapping[str, _Manifest], paths: set[str]) -> CargoPackage:
    manifest = manifests[folder]
    enclosing = [
        folder,
        *(str(parent) for parent in PurePosixPath(folder).parents if str(parent) in manifests),
    ]
    root = next((candidate for candidate in enclosing if manifests[candidate].workspace), folder)
    workspace, profiles = manifests[root].workspace or _Workspace(), manifests[root].profile

    def setting(name: str, default: str) -> str:
        value = (manifest.package or {}).get(name, default)
        return str(workspace.package.get(name, default) if isinstance(value, dict) else value)

    def dependencies(kind: str) -> Iterator[tuple[str, Dependency]]:
        for needs in (manifest, *manifest.target.values()):
            for key, declared in getattr(needs, kind).items():
                base, start = declared, folder
                if declared.workspace:
                    base, start = workspace.dependencies.get(key, declared), root
                path, features = base.path and _joined(start, base.path), [*base.features, *declared.features]
                yield (
                    key,
                    base.model_copy(
                        update={"path": path, "features": features, "optional": declared.optional}
                    ),
                )

    name, script = setting("name", "solution"), _joined(folder, setting("build", "build.rs"))
    library = _with_defaults(manifest.lib, folder, name, "src/lib.rs")
    programs = _targets(manifest.bin, folder, "src/bin", paths, {name: "src/main.rs"})
    levels = (profiles[profile].opt_level for profile in ("test", "dev") if profile in profiles)
    return CargoPackage(
        folder=folder,
        name=name,
        version=setting("version", "0.0.0"),
        edition=setting("edition", "2015"),
        optimisation=str(next((level for level in levels if level is not None), 0)),
        library=library if library.path in paths or not programs else None,
        build_script=script if script in paths else "",
        programs=programs,
        tests=_targets(manifest.test, folder, "tests", paths, {}),
        needs=_DependencyTables(
            **{kind: dict(dependencies(kind)) for kind in _DependencyTables.model_fields}
        ),
        features=manifest.features,
    )


def _without_manifest(paths: set[str]) -> CargoPackage:
    """Returns the package that `cargo init` would make for files that have no manifest.

    Files in the top folder are taken to be a library and its tests.
    """
    loose = sorted(path for path in paths if "/" not in path and path.endswith(".rs"))
    tests = [path for path in loose if "test" in path]
    libraries = [path for path in ("src/lib.rs", "lib.rs", *loose) if path in paths and path not in tests]
    return CargoPackage(
        folder=".",
        name="solution",
        library=CargoTarget(name="solution", path=libraries[0]) if libraries else None,
        programs=_targets([], ".", "src/bin", paths, {"solution": "src/main.rs"}),
        tests=_targets([], ".", "tests", paths, {PurePosixPath(path).stem: path for path in tests}),
        has_manifest=False,
    )


def _targets(
    declared: list[CargoTarget], folder: str, subfolder: str, paths: set[str], usual: Mapping[str, str]
) -> list[CargoTarget]:
    """Returns the targets that the manifest declares, and those that cargo discovers by their paths."""
    places = {name: path for name, path in usual.items() if _joined(folder, path) in paths}
    start = _joined(folder, subfolder) + "/"
    for inside in sorted(path.removeprefix(start) for path in paths if path.startswith(start)):
        name, _, rest = inside.partition("/")
        if rest == "main.rs" or (not rest and name.endswith(".rs")):
            places[name.removesuffix(".rs")] = f"{subfolder}/{inside}"
    discovered = (CargoTarget(name=name) for name in places)
    targets = (
        _with_defaults(target, folder, "", places.get(target.name, "src/main.rs"))
        for target in (*discovered, *declared)
    )
    return list({target.path: target for target in targets}.values())


def _with_defaults(target: CargoTarget, folder: str, name: str, path: str) -> CargoTarget:
    return target.model_copy(
        update={"name": target.name or name, "path": _joined(folder, target.path or path)}
    )


def _joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))
