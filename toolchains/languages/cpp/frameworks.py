"""Declares GoogleTest and Catch2, which come from a library set, from `setup`'s folder or from the system."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from toolchains import folders
from toolchains.job import REPORT, Files
from toolchains.language import Argv, Framework, Packages, Toolchain, framework_of
from toolchains.languages.cpp import BUILD_STANDARD, EXECUTION, LANGUAGE, compile_flags, framework_build
from toolchains.languages.cpp.framework_build import FrameworkVersion

_GOOGLETEST = FrameworkVersion("googletest", "gtest/gtest.h", ("gmock", "gtest"))
_CATCH_2 = FrameworkVersion("catch2", "catch2/catch.hpp", standards=(BUILD_STANDARD, "-std=c++17"))
_CATCH_3 = FrameworkVersion("catch3", "catch2/catch_all.hpp", ("Catch2",))

_INCLUDES_CATCH_3 = re.compile(r'include ?[<"]catch2/(?:catch_(?!reporter)|\w+/)')
_CATCH_SETTING = re.compile(r"(?m)^[ \t]*+# ?define (CATCH_CONFIG_\w+)")
_CHANGES_CATCH = ("-DCATCH_", "-D_GLIBCXX_", "-fno-exceptions", "-fno-rtti")


def _find(name: str, versions: Sequence[FrameworkVersion], toolchain: Toolchain) -> Sequence[Path] | None:
    """Returns the prefix of each version that is installed."""
    from_sets = [
        path.parent
        for library_set in toolchain.sets
        for path in library_set.search_paths
        if path.name == "include"
    ]
    configured = [path.parent for path in toolchain.libraries if path.name == "include"]
    prefixes = [*configured, *from_sets, folders.toolchains_folder() / name, Path("/usr/local"), Path("/usr")]
    installed = {version.prefix_among(prefixes) for version in versions}
    return [prefix for prefix in dict.fromkeys(prefixes) if prefix in installed] or None


def _build_with_catch(toolchain: Toolchain, files: Files) -> Argv:
    """Builds a project's Catch2 tests with the version of Catch2 that they need.

    If the project has its own copy of version 2, the installed one is used instead, unless the project
    configures Catch.
    """
    copies = [file for file in files if re.fullmatch(r"catch\w*\.[ch]pp", PurePosixPath(file.name).name)]
    project_files = [file for file in framework_build.project_files_in(files) if file not in copies]
    has_version_2 = _CATCH_2.prefix_among(toolchain.framework)
    never_names_catch = not any("catch" in file.text for file in project_files)
    if any(_INCLUDES_CATCH_3.search(file.text) for file in project_files) or (
        never_names_catch and not has_version_2
    ):
        return framework_build.build(toolchain, files, _CATCH_3)
    settings = {name for file in project_files for name in _CATCH_SETTING.findall(file.text)}
    flags = (*compile_flags.accepted(files), *toolchain.flags)
    is_configured = settings - {"CATCH_CONFIG_MAIN"} or any(flag.startswith(_CHANGES_CATCH) for flag in flags)
    is_compatible = all("Catch v2." in file.text[:200] for file in copies)
    if is_compatible and has_version_2 and not is_configured:
        return framework_build.build(toolchain, files, _CATCH_2)
    has_main = not settings.isdisjoint(("CATCH_CONFIG_MAIN", "CATCH_CONFIG_RUNNER"))
    return framework_build.build(toolchain, files, None, () if has_main else ["-DCATCH_CONFIG_MAIN"])


def _run_googletest(toolchain: Toolchain, files: Files) -> Argv:
    """Runs the tests and has them write an XML report.

    The variable reaches even a `main` that does not pass its arguments on. The filter overrides any filter
    that the solution sets.
    """
    output = f"xml:{REPORT}"
    return ["env", f"GTEST_OUTPUT={output}", "./program", f"--gtest_output={output}", "--gtest_filter=*"]


def _run_catch(toolchain: Toolchain, files: Files) -> Argv:
    seed = toolchain.environment.get("CODEEVAL_SEED", "1")
    return ["./program", "--reporter", "xml", "--out", REPORT, "--order", "decl", "--rng-seed", seed]


_USUAL = replace(LANGUAGE, latest=None)

FRAMEWORKS = (
    framework_of(
        _USUAL,
        "googletest",
        "GoogleTest",
        Framework(find=partial(_find, "googletest", [_GOOGLETEST]), test_name="product_test.cpp"),
        replace(
            EXECUTION,
            prepare=partial(framework_build.prepare, versions=[_GOOGLETEST]),
            build=partial(framework_build.build, version=_GOOGLETEST),
            run=_run_googletest,
            crash=rf"{EXECUTION.crash}|(C\+\+ exception) (?:with description|thrown)",
            test="TEST(Numbers, Product) { EXPECT_EQ(4 * 3, EXPECTED); }",
        ),
        Packages(debian=("libgtest-dev", "libgmock-dev"), conda=("gtest", "gmock")),
    ),
    framework_of(
        _USUAL,
        "catch2",
        "Catch2",
        Framework(find=partial(_find, "catch2", [_CATCH_2, _CATCH_3]), test_name="product_test.cpp"),
        replace(
            EXECUTION,
            prepare=partial(framework_build.prepare, versions=[_CATCH_2, _CATCH_3]),
            build=_build_with_catch,
            run=_run_catch,
            crash=rf"{EXECUTION.crash}|^(unexpected exception|SIG[A-Z]+)\b",
            test='TEST_CASE("product") { REQUIRE(4 * 3 == EXPECTED); }',
        ),
        # This is version 2, which projects carry copies of. `libraries add cpp catch2` adds version 3.
        Packages(debian=("catch2",), conda=("catch2=2",)),
    ),
)
