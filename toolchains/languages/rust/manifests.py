"""The packages of a project, as its files `Cargo.toml` and cargo's conventions describe them."""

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
    """Names the manifest that cannot be read, and says why."""


class _Table(BaseModel):
    model_config = ConfigDict(alias_generator=lambda name: name.replace("_", "-"), populate_by_name=True)


class CargoTarget(_Table):
    name: str = ""
    path: str = ""
    harness: bool = True
    doctest: bool = True
    proc_macro: bool = False
    required_features: list[str] = []


class Dependency(_Table):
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


class _Needs(_Table):
    dependencies: _Dependencies = {}
    dev_dependencies: _Dependencies = {}
    build_dependencies: _Dependencies = {}


class _Workspace(_Needs):
    package: dict[str, Any] = {}


class _Profile(_Table):
    opt_level: int | str | None = None


class _Manifest(_Needs):
    package: dict[str, Any] | None = None
    workspace: _Workspace | None = None
    lib: CargoTarget = CargoTarget()
    bin: list[CargoTarget] = []
    test: list[CargoTarget] = []
    features: dict[str, list[str]] = {}
    target: dict[str, _Needs] = {}
    profile: dict[str, _Profile] = {}


@dataclass
class CargoPackage:
    """Its paths, and those of its dependencies, start at the project's folder."""

    folder: str
    name: str
    version: str = "0.0.0"
    edition: str = "2021"
    optimisation: str = "0"
    library: CargoTarget | None = None
    build_script: str = ""
    programs: list[CargoTarget] = field(default_factory=list)
    tests: list[CargoTarget] = field(default_factory=list)
    needs: _Needs = field(default_factory=_Needs)
    features: Mapping[str, list[str]] = field(default_factory=dict)
    has_manifest: bool = True


def packages_in(files: Files) -> dict[str, CargoPackage]:
    """Returns the packages by their folders. Raises BadManifestError."""
    manifests = dict(_manifests(files))
    paths = {file.name for file in files}
    packages = {
        folder: _package(folder, manifests, paths) for folder, each in manifests.items() if each.package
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
            # One among the tests' inputs may be broken on purpose.
            if "tests" not in path.parts:
                raise BadManifestError(f"failed to parse {file.name}: {str(error)[:500]}") from error


def _package(folder: str, manifests: Mapping[str, _Manifest], paths: set[str]) -> CargoPackage:
    manifest = manifests[folder]
    around = [folder, *(str(each) for each in PurePosixPath(folder).parents if str(each) in manifests)]
    root = next((each for each in around if manifests[each].workspace), folder)
    workspace, profiles = manifests[root].workspace or _Workspace(), manifests[root].profile

    def setting(name: str, default: str) -> str:
        value = (manifest.package or {}).get(name, default)
        return str(workspace.package.get(name, default) if isinstance(value, dict) else value)

    def dependencies(kind: str) -> Iterator[tuple[str, Dependency]]:
        for needs in (manifest, *manifest.target.values()):
            for key, own in getattr(needs, kind).items():
                base, start = own, folder
                if own.workspace:
                    base, start = workspace.dependencies.get(key, own), root
                path, features = base.path and _joined(start, base.path), [*base.features, *own.features]
                yield (
                    key,
                    base.model_copy(update={"path": path, "features": features, "optional": own.optional}),
                )

    name, script = setting("name", "solution"), _joined(folder, setting("build", "build.rs"))
    library = _placed(manifest.lib, folder, name, "src/lib.rs")
    programs = _targets(manifest.bin, folder, "src/bin", paths, {name: "src/main.rs"})
    levels = (profiles[each].opt_level for each in ("test", "dev") if each in profiles)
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
        needs=_Needs(**{kind: dict(dependencies(kind)) for kind in _Needs.model_fields}),
        features=manifest.features,
    )


def _without_manifest(paths: set[str]) -> CargoPackage:
    """The package that `cargo init` would make. Files beside each other are a library and its tests."""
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
    """Those that the manifest declares, and those that cargo finds by their places."""
    places = {name: path for name, path in usual.items() if _joined(folder, path) in paths}
    start = _joined(folder, subfolder) + "/"
    for inside in sorted(path.removeprefix(start) for path in paths if path.startswith(start)):
        name, _, rest = inside.partition("/")
        if rest == "main.rs" or (not rest and name.endswith(".rs")):
            places[name.removesuffix(".rs")] = f"{subfolder}/{inside}"
    found = (CargoTarget(name=name) for name in places)
    targets = (
        _placed(each, folder, "", places.get(each.name, "src/main.rs")) for each in (*found, *declared)
    )
    return list({target.path: target for target in targets}.values())


def _placed(target: CargoTarget, folder: str, name: str, path: str) -> CargoTarget:
    return target.model_copy(
        update={"name": target.name or name, "path": _joined(folder, target.path or path)}
    )


def _joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))
