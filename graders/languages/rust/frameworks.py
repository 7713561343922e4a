"""How a project is given to Rust's own test runner."""

import re

from graders.languages import name_clashes
from graders.languages.frameworks import FrameworkProfile
from graders.languages.rust.own_tests import without_own_tests
from graders.languages.rust.reports import TESTS_MODULE, read_report
from graders.languages.rust.testing import FORM
from graders.languages.testing import Pair
from toolchains.job import Files, SourceFile, TestFile, UsedLibrary
from toolchains.languages.rust.cargo import TEST_ATTRIBUTE, unknown_crates
from toolchains.languages.rust.manifests import BadManifestError, Dependency, packages_in

_JOINT = f'\n#[cfg(test)] #[path = "tests.rs"] mod {TESTS_MODULE};\n'
_FALSE_CHECKS = {
    "assert": "assert!(1 == 2)",
    "assert_eq": "assert_eq!(1, 2)",
    "assert_ne": "assert_ne!(1, 1)",
    "panic": 'panic!("as it must")',
    "matches": "assert!(matches!(1, 2))",
    "vec": "assert_eq!(vec![1], vec![2])",
}
"""Maps each macro that a solution could redefine to a false check, which would then pass."""


def _as_project(pair: Pair) -> Files:
    """Makes the tests a module of the solution's crate, so that they can use its private items."""
    solution, tests = name_clashes.with_closers_moved(pair)
    name_clashes.require_check(tests.has(FORM.check))
    solution = solution.with_code(solution.code.partition(_JOINT)[0])
    if any(
        function.name == "main" and "assert" in tests.masked_text(function) for function in tests.functions
    ):
        tests = tests.replacing(r"(?m)^fn main\(", "#[test] fn main(")
    aliases = sorted(name for name in _names_of_crate(pair) if not solution.has(rf"\bmod {name}\b"))
    for name in aliases:
        tests = tests.replacing(rf"\bextern crate {name};", "")
    code = without_own_tests(solution, solution.with_code(""))
    return (
        SourceFile(
            "src/lib.rs", code + _JOINT + "".join(f"extern crate self as {name};\n" for name in aliases)
        ),
        TestFile("src/tests.rs", f"{tests.code}\n#[allow(unused_imports)]\nuse super::*;\n"),
    )


def _names_of_crate(pair: Pair) -> set[str]:
    """Returns the names by which the tests import the solution, as if it were another crate."""
    names = {"solution"} if pair.tests.has(r"\bsolution::") else set()
    for name in unknown_crates(pair.tests.masked):
        imported = " ".join(re.findall(rf"\buse {name}::([^;]{{0,2000}}+)", pair.tests.masked))
        is_only_import = "*" in imported and not pair.tests.has(r"\bsuper::")
        if is_only_import or not pair.solution.names.isdisjoint(re.findall(r"\w+", imported)):
            names.add(name)
    return names


def _with_control(files: Files, word: str) -> Files:
    """Adds failing tests to each test file. Their names sort last, so that no earlier test can learn them."""

    def controlled(file: SourceFile) -> TestFile:
        checks = {name: check for name, check in _FALSE_CHECKS.items() if f"{name}!" in file.text}
        tests = (
            f"#[test] fn zz{word}_{name}() {{ {check}; }}"
            for name, check in (checks or {"panic": _FALSE_CHECKS["panic"]}).items()
        )
        return TestFile(file.name, "\n".join([file.text, *tests, ""]))

    return tuple(controlled(file) if isinstance(file, TestFile) else file for file in files)


def _dependencies(files: Files) -> dict[str, Dependency]:
    """Returns the dependencies in all the project's manifests, by the names that code uses for them."""
    try:
        needs = [package.needs for package in packages_in(files).values()]
    except BadManifestError:
        return {}
    tables = (
        table for of_package in needs for table in (of_package.dependencies, of_package.dev_dependencies)
    )
    named = (item for table in tables for item in table.items())
    return {name.replace("-", "_"): dependency for name, dependency in named if not dependency.path}


def _unmet_version(files: Files, library: UsedLibrary) -> str:
    """Returns the version that the manifest asks for, if the installed one is not compatible with it.

    By cargo's rule, two versions are compatible if they agree up to their first number that is not 0.
    """
    dependency = _dependencies(files).get(library.imported)
    match = dependency and re.fullmatch(r"[=^~]?((?:0\.)*+\d{1,9})((?:\.\d{1,9}){0,2})", dependency.version)
    return match[1] + match[2] if match and not f"{library.version}.".startswith(f"{match[1]}.") else ""


FRAMEWORKS = (
    FrameworkProfile(
        toolchain="cargo-test",
        is_written_for=lambda source: source.has(TEST_ATTRIBUTE),
        sources=r".*\.rs|(?:.*/)?Cargo\.toml",
        test_files=r"(?:.*/)?(?:(?:tests|benches)/.*|(?:tests?|[^/]*_tests?)\.rs)",
        configuration=r"(?:.*/)?(?:Cargo\.(?:toml|lock)|\.cargo/.*|rust-toolchain[^/]*)|(?!(?:.*/)?src/)(?:.*/)?build\.rs",
        with_control=_with_control,
        read_report=read_report,
        values=(r"left == right.*\n +left: `?(?P<actual>.*?)`?,?\n right: `?(?P<expected>.*?)(?:`.*)?$",),
        as_project=_as_project,
        without_own_tests=without_own_tests,
        required_libraries=lambda files: _dependencies(files).keys(),
        unmet_version=_unmet_version,
    ),
)
