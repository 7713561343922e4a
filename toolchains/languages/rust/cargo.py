"""Plans the calls of rustc and rustdoc that `cargo test` would make, with the crates of the library sets.

cargo itself is not used, because it needs each crate's source and would build it again for every sample.
"""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from toolchains.job import Files, TestFile
from toolchains.language import Argv, Toolchain
from toolchains.languages.rust import library_flags, quick_flags
from toolchains.languages.rust.manifests import CargoPackage, CargoTarget, Dependency, owner_of, packages_in
from toolchains.libraries import catalogue
from toolchains.libraries.library import Ecosystem
from toolchains.libraries.library_set import Use

TEST_ATTRIBUTE = r"#\[(?:\w++::)*+(?:test|rstest|test_case|quickcheck)\b"
_DOC_TEST = re.compile(r"(?m)^[ \t]*+(?://[/!]|\*)[ \t]*+(?:```|~~~)|#!?\[doc ?= ?include_str")
_OUTPUT = "target/debug"


class TestTarget(NamedTuple):
    """One executable of tests, or the examples in a library's documentation."""

    label: str
    command: str
    """The shell command that runs it. The variable ROOT must hold the project's folder."""
    has_harness: bool = True


class CargoPlan:
    """The shell commands that build a project's tests, and those that run them.

    The constructor raises BadManifestError if a `Cargo.toml` cannot be read.
    """

    def __init__(self, toolchain: Toolchain, files: Files) -> None:
        self._toolchain, self._files = toolchain, files
        self._packages = packages_in(files)
        self._features: defaultdict[str, set[str]] = defaultdict(set)
        self._libraries: dict[str, str] = {}
        """The file of each library whose build is planned, keyed by its package's folder."""
        self._scripts: set[str] = set()
        self.commands = [f"mkdir -p {_OUTPUT}/deps target/tmp"]
        self.runs: list[TestTarget] = []
        self.has_doc_tests = False
        owners = (owner_of(file.name, self._packages) for file in files if isinstance(file, TestFile))
        tested = {package.folder: package for package in owners}.values()
        for package in tested:
            self._enable(package, "default")
            self._enable_dependencies(package, package.needs.dev_dependencies)
        for package in tested:
            self._add_tests(package)

    def _enable(self, package: CargoPackage, feature: str) -> None:
        enabled = self._features[package.folder]
        if feature in enabled:
            return
        enabled.add(feature)
        for implied in package.features.get(feature, ()):
            self._enable(package, implied)
        key, _, inner = feature.partition("/")
        if inner and not key.endswith("?"):
            self._enable(package, key)
        dependency = package.needs.dependencies.get(key.removesuffix("?"))
        if inner and dependency and dependency.path in self._packages:
            self._enable(self._packages[dependency.path], inner)
        self._enable_dependencies(package, package.needs.dependencies)

    def _enable_dependencies(self, package: CargoPackage, dependencies: Mapping[str, Dependency]) -> None:
        for dependency in self._active(package, dependencies).values():
            if dependency.path in self._packages:
                # The empty name stands for no feature, and still enables the dependencies that are not
                # optional.
                for feature in ("default" if dependency.default_features else "", *dependency.features):
                    self._enable(self._packages[dependency.path], feature)

    def _active(self, package: CargoPackage, dependencies: Mapping[str, Dependency]) -> dict[str, Dependency]:
        enabled = self._features[package.folder]
        return {
            key: dependency
            for key, dependency in dependencies.items()
            if not dependency.optional or key in enabled or f"dep:{key}" in enabled
        }

    def _add_tests(self, package: CargoPackage) -> None:
        integration_tests = tuple(test.path.removesuffix("main.rs") for test in package.tests)
        sources = [
            file.text
            for file in self._files
            if owner_of(file.name, self._packages) is package
            and not file.name.startswith((*integration_tests, f"{package.folder}/tests/".removeprefix("./")))
        ]
        programs, tests = (
            self._enabled_targets(package, package.programs),
            self._enabled_targets(package, package.tests),
        )
        if any(re.search(TEST_ATTRIBUTE, text) for text in sources):
            for target in (*filter(None, [package.library]), *programs):
                self._add_test(package, target)
        for program in programs if tests else ():
            output = f"{_OUTPUT}/{program.name}"
            self._compile(
                package, program, output, [*quick_flags(self._toolchain), *self._own_library_flags(package)]
            )
        for target in tests:
            self._add_test(package, target)
        if package.library and package.library.doctest and any(map(_DOC_TEST.search, sources)):
            self._add_doc_tests(package, package.library)

    def _enabled_targets(self, package: CargoPackage, targets: list[CargoTarget]) -> list[CargoTarget]:
        return [
            target
            for target in targets
            if self._features[package.folder].issuperset(target.required_features)
        ]

    def _add_test(self, package: CargoPackage, target: CargoTarget) -> None:
        executable = f"{_OUTPUT}/deps/test{len(self.runs)}"
        flags = ["--test" if target.harness else "--cfg=test", *quick_flags(self._toolchain)]
        flags += self._own_library_flags(package) if target is not package.library else []
        self._compile(package, target, executable, flags, is_test=True)
        self.runs.append(
            TestTarget(target.path, self._run_command(package, target, executable), target.harness)
        )

    def _run_command(self, package: CargoPackage, target: CargoTarget, executable: str) -> str:
        return f'cd {shlex.quote(package.folder)} && {self._variables(package, target)} "$ROOT"/{executable}'

    def _add_doc_tests(self, package: CargoPackage, library: CargoTarget) -> None:
        flags = [*quick_flags(self._toolchain), *self._own_library_flags(package)]
        rustdoc: Argv = [self._toolchain.compiler.with_name("rustdoc"), "--test", *flags, library.path]
        command = self._command(package, library, rustdoc, self._needs(package, is_test=True))
        self.runs.append(TestTarget(library.path, f"{command} --test-args"))
        self.has_doc_tests = True

    def _own_library_flags(self, package: CargoPackage) -> list[str]:
        """Returns the flags that give a package's library to its other targets."""
        if not (package.library and (file := self._library(package))):
            return []
        names = {_crate(package.library.name)}
        # Without a manifest, only the tests' imports say what the crate is called.
        if not package.has_manifest:
            tests = "\n".join(source.text for source in self._files if isinstance(source, TestFile))
            names |= unknown_crates(tests) - {use.imported for use in self._toolchain.uses}
        return [f"--extern={name}={file}" for name in sorted(names)]

    def _library(self, package: CargoPackage) -> str:
        """Plans the build of a package's library, and returns its file.

        Returns an empty string if there is no library, or if it depends on itself.
        """
        library = package.library
        if library and package.folder not in self._libraries:
            self._libraries[package.folder] = ""
            kind, ending = ("proc-macro", "so") if library.proc_macro else ("rlib", "rlib")
            file = f"{_OUTPUT}/deps/lib{_crate(library.name)}-{len(self._libraries)}.{ending}"
            self._compile(package, library, file, [f"--crate-type={kind}", f"-Cmetadata={package.folder}"])
            self._libraries[package.folder] = file
        return self._libraries.get(package.folder, "")

    def _needs(self, package: CargoPackage, *, is_test: bool) -> dict[str, Dependency]:
        needs = package.needs
        return self._active(package, {**(needs.dev_dependencies if is_test else {}), **needs.dependencies})

    def _compile(
        self, package: CargoPackage, target: CargoTarget, output: str, flags: Argv, *, is_test: bool = False
    ) -> None:
        self._run_build_script(package)
        profile = f"-Copt-level={package.optimisation}", "-Cdebug-assertions"
        rustc: Argv = [self._toolchain.compiler, "-Awarnings", *profile, *flags, "-o", output, target.path]
        self.commands.append(self._command(package, target, rustc, self._needs(package, is_test=is_test)))

    def _run_build_script(self, package: CargoPackage) -> None:
        """Plans the build and run of a package's build script. Of its output, only `rustc-cfg` is obeyed."""
        if not package.build_script or package.folder in self._scripts:
            return
        self._scripts.add(package.folder)
        script, output = (
            CargoTarget(name="build_script", path=package.build_script),
            self._script_output(package),
        )
        self.commands.append(f"mkdir -p {output} && : >{output}/flags")
        rustc: Argv = [self._toolchain.compiler, "-Awarnings", "-o", f"{output}/script", script.path]
        self.commands += [
            self._command(package, script, rustc, package.needs.build_dependencies),
            f"({self._run_command(package, script, f'{output}/script')}) >{output}/said"
            " || { echo 'error: the build script failed'; exit 1; }",
            f"sed -n 's/^cargo::\\?rustc-cfg=/--cfg=/p' {output}/said >{output}/flags",
        ]

    def _script_output(self, package: CargoPackage) -> str:
        return f"{_OUTPUT}/build/{list(self._packages).index(package.folder)}"

    def _command(
        self, package: CargoPackage, target: CargoTarget, start: Argv, dependencies: Mapping[str, Dependency]
    ) -> str:
        features = sorted(filter(re.compile(r"[\w+.-]+").fullmatch, self._features[package.folder]))
        has_edition = any(flag.startswith("--edition") for flag in self._toolchain.flags)
        words = [
            *map(str, start),
            f"--crate-name={_crate(target.name)}",
            *([] if has_edition else [f"--edition={package.edition}"]),
            *(f'--cfg=feature="{feature}"' for feature in features),
            *([f"@{self._script_output(package)}/flags"] if package.build_script else []),
            *(["--extern=proc_macro"] if target.proc_macro else []),
            f"-Ldependency={_OUTPUT}/deps",
            *self._dependency_flags(package, dependencies),
            *self._toolchain.flags,
        ]
        return f"{self._variables(package, target)} {shlex.join(words)}"

    def _dependency_flags(
        self, package: CargoPackage, dependencies: Mapping[str, Dependency]
    ) -> Iterator[str]:
        """Yields the flags for a target's dependencies.

        A crate that is not installed is left out, so that only code which uses it fails.
        """
        if not package.has_manifest:
            yield from library_flags(self._toolchain)
            return
        installed = {
            crate.name: Use(crate.name, crate, library_set)
            for library_set in self._toolchain.sets
            for crate in library_set.record.contents.packages
        }
        uses = []
        for key, dependency in dependencies.items():
            local = self._packages.get(dependency.path)
            if local and local.library and (file := self._library(local)):
                yield f"--extern={_crate(key if dependency.package else local.library.name)}={file}"
            elif use := installed.get(dependency.package or key):
                uses.append(use)
                if dependency.package:
                    yield f"--extern={_crate(key)}={use.link[0]}"
        yield from library_flags(replace(self._toolchain, uses=tuple(uses)))
        # The project's other packages may need installed crates that this one does not name.
        yield from (
            f"-Ldependency={path}"
            for library_set in self._toolchain.sets
            for path in library_set.search_paths
        )

    def _variables(self, package: CargoPackage, target: CargoTarget) -> str:
        values = {"PKG_NAME": package.name, "PKG_VERSION": package.version, "CRATE_NAME": _crate(target.name)}
        paths = {
            "CARGO_MANIFEST_DIR": package.folder,
            "CARGO_TARGET_TMPDIR": "target/tmp",
            **{f"CARGO_BIN_EXE_{program.name}": f"{_OUTPUT}/{program.name}" for program in package.programs},
            **({"OUT_DIR": self._script_output(package)} if package.build_script else {}),
        }
        words = [shlex.quote(f"CARGO_{name}={value}") for name, value in values.items()]
        words += (f'{shlex.quote(name)}="$ROOT"/{shlex.quote(path)}' for name, path in paths.items())
        return " ".join(["env", *words])


def unknown_crates(code: str) -> set[str]:
    """Returns the crates that the code imports, other than Rust's own and those in the catalogue."""
    names = set(re.findall(r"\b(?:use|extern crate) ([a-z]\w*+)", code))
    names -= {"std", "core", "alloc", "crate", "self", "super", *re.findall(r"\bmod (\w++)", code)}
    return {name for name in names if not catalogue.providing(Ecosystem.RUST, name)}


def _crate(name: str) -> str:
    return re.sub(r"\W", "_", name)
