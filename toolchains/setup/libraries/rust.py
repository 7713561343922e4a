"""Rust's crates, which cargo builds once, all together, so that they share their common dependencies."""

import json
import shutil
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from toolchains.languages.rust import crate_name
from toolchains.libraries.library import Library
from toolchains.libraries.library_set import Contents, Package
from toolchains.sandbox.prefixes import root_of
from toolchains.setup.libraries import debian
from toolchains.setup.libraries.installer import Built, DebianRules, Installer
from toolchains.setup.libraries.workshop import Download, InstallError, Workshop

_MANIFEST = """
[package]
name = "libraries"
version = "0.0.0"
edition = "2021"

[lib]
path = "empty.rs"

[workspace]

# Programs run under time limits, so the crates are optimised, though only as far as is quick to do.
[profile.dev]
opt-level = 1
debug = false
debug-assertions = false

[dependencies]
"""
_CRATES = "crates"


def download(workshop: Workshop) -> list[Download]:
    _write_manifest(workshop, workshop.libraries)
    locked = ["--locked"] if workshop.pins else []
    vendor = [workshop.tool("cargo"), "vendor", "--respect-source-config", "--versioned-dirs", *locked]
    settings = {
        "RUSTC": str(workshop.toolchain.compiler),
        "CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS": "fallback",
    }
    workshop.download([*vendor, "vendor"], settings)
    crates = tomllib.loads((workshop.scratch / "Cargo.lock").read_text(encoding="utf-8"))["package"]
    return [Download(crate["name"], crate["version"]) for crate in crates if "source" in crate]


def _write_manifest(workshop: Workshop, libraries: Sequence[Library]) -> None:
    fields = {
        crate: f'version = "{version}"' for library in libraries for crate, version in library.also.items()
    }
    for library in libraries:
        version = ("=" if library.exact else "") + library.version or "*"
        options = {
            "version": version,
            "features": library.features,
            "default-features": library.default_features,
        }
        fields[library.package] = ", ".join(
            f"{name} = {json.dumps(value)}" for name, value in options.items()
        )
    lines = (f'"{crate}" = {{ {text} }}\n' for crate, text in fields.items())
    (workshop.scratch / "Cargo.toml").write_text(_MANIFEST + "".join(lines), encoding="utf-8")
    (workshop.scratch / "empty.rs").touch()


def _debian_features(package: str, library: Library) -> list[str]:
    features = [*library.features, *(["default"] if library.default_features else [])]
    return [f"{package.removesuffix('-dev')}+{feature.replace('_', '-')}-dev" for feature in features]


def _as_in_debian(workshop: Workshop, library: Library, downloads: Sequence[Download]) -> Library:
    """Returns a library with the crates, versions and features that its Debian packages have."""
    its_files = (
        file for download in downloads if library.name in download.libraries for file in download.files
    )
    files = [file for file in its_files if file.name == "Cargo.toml" and file.parents[1].name == "registry"]
    manifests = [tomllib.loads(file.read_text(encoding="utf-8")) for file in files]
    manifests.sort(key=lambda each: each["package"]["name"] != library.package)
    if not manifests:
        raise InstallError(f"Debian's package of {library.name} holds no crate")
    main, *others = [(each["package"]["name"], each["package"]["version"]) for each in manifests]
    offered = {*manifests[0].get("features", ()), *manifests[0].get("dependencies", ())}
    workshop.require_features(library, offered)
    features = tuple(feature for feature in library.features if feature in offered)
    changes = {"package": main[0], "version": main[1], "features": features, "also": dict(others)}
    return library.model_copy(update=changes)


def build(workshop: Workshop, downloads: Sequence[Download]) -> Built:
    sources, libraries = workshop.scratch / "vendor", workshop.libraries
    if workshop.from_debian:
        sources = debian.root_of(workshop, INSTALLER.debian) / "usr/share/cargo/registry"
        libraries = [_as_in_debian(workshop, library, downloads) for library in libraries]
        _write_manifest(workshop, libraries)
    built = _compile(workshop, sources)
    packages, versions = [], {}
    for library in libraries:
        if own := [built[name] for name in library.packages if name in built]:
            packages.append(own[0].model_copy(update={"link": [file for each in own for file in each.link]}))
            versions[library.name] = own[0].version
    return Built(Contents(packages=packages, search_paths=[_CRATES]), versions)


def _compile(workshop: Workshop, sources: Path) -> dict[str, Package]:
    """Builds everything and copies it into the set. Returns the crates that the manifest names, by name."""
    cargo = Path(workshop.tool("cargo"))
    offline = ["--config", 'source.crates-io.replace-with="ours"', "--config"]
    offline += [f"source.ours.directory={json.dumps(str(sources))}", "--offline", "--quiet"]
    environment = {
        "CARGO_HOME": str(workshop.scratch / "home"),
        "CARGO_TARGET_DIR": str(workshop.kept),
        "RUSTC": str(workshop.toolchain.compiler),
        # Errors and panics then name a crate's files as `tokio-1.24.2/src/…`, wherever it was built.
        "CARGO_ENCODED_RUSTFLAGS": f"--cap-lints=allow\x1f--remap-path-prefix={sources}/=",
    }

    def run(*arguments: str) -> str:
        return workshop.build([cargo, *offline, *arguments], environment, [root_of(cargo)])

    messages = run("build", "--message-format=json-render-diagnostics").splitlines()
    artifacts = [each for each in map(json.loads, messages) if each["reason"] == "compiler-artifact"]
    (workshop.target / _CRATES).mkdir()
    for file in (file for artifact in artifacts for file in _crate_files(artifact)):
        shutil.copyfile(file, workshop.target / _CRATES / file.name, follow_symlinks=False)
    # A crate that a macro needs too is built twice, and the optimised one is for programs.
    artifacts.sort(key=lambda artifact: artifact["profile"]["opt_level"])
    by_id = {artifact["package_id"]: artifact for artifact in artifacts if _crate_files(artifact)}
    host = workshop.download([workshop.toolchain.compiler, "-vV"]).partition("host: ")[2].split()[0]
    graph = json.loads(run("metadata", "--format-version=1", f"--filter-platform={host}"))
    (top,) = (node for node in graph["resolve"]["nodes"] if node["id"] == graph["resolve"]["root"])
    direct = [each for each in graph["packages"] if each["id"] in top["dependencies"] and each["id"] in by_id]
    return {each["name"]: _package(each, by_id[each["id"]]) for each in direct}


def _crate_files(artifact: dict[str, Any]) -> list[Path]:
    return [Path(name) for name in artifact["filenames"] if name.endswith((".rlib", ".so"))]


def _package(crate: dict[str, Any], artifact: dict[str, Any]) -> Package:
    file = _crate_files(artifact)[0]
    return Package(
        name=crate["name"],
        version=crate["version"],
        imports=[crate_name(file)],
        features=artifact["features"],
        link=[f"{_CRATES}/{file.name}"],
    )


INSTALLER = Installer(
    title="Rust",
    registry="crates.io, by cargo",
    download=download,
    debian=DebianRules(
        names=lambda crate: [f"librust-{crate.replace('_', '-').lower()}-dev"],
        features=_debian_features,
        pattern=r"librust-.+-dev",
    ),
    build=build,
    lock_files=("Cargo.lock",),
    has_one_source=True,
)
