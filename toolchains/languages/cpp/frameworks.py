"""GoogleTest and Catch2, from a library set, from where `setup` has put them, or from the system."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from toolchains import folders
from toolchains.job import REPORT, Files
from toolchains.language import Argv, Framework, Packages, Toolchain, framework_of
from toolchains.languages.cpp import BUILD_STANDARD, EXECUTION, LANGUAGE, compile_flags, runner
from toolchains.languages.cpp.runner import FrameworkVersion

_GOOGLETEST = FrameworkVersion("googletest", "gtest/gtest.h", ("gmock", "gtest"))
_CATCH_2 = FrameworkVersion("catch2", "catch2/catch.hpp", standards=(BUILD_STANDARD, "-std=c++17"))
_CATCH_3 = FrameworkVersion("catch3", "catch2/catch_all.hpp", ("Catch2",))

_INCLUDES_CATCH_3 = re.compile(r'include ?[<"]catch2/(?:catch_(?!reporter)|\w+/)')
_CATCH_SETTING = re.compile(r"(?m)^[ \t]*+# ?define (CATCH_CONFIG_\w+)")
_CHANGES_CATCH = ("-DCATCH_", "-D_GLIBCXX_", "-fno-exceptions", "-fno-rtti")


def _find(name: str, runners: Sequence[FrameworkVersion], toolchain: Toolchain) -> Sequence[Path] | None:
    """Returns the prefix of each version that is installed."""
    of_sets = [path.parent for each in toolchain.sets for path in each.search_paths if path.name == "include"]
    configured = [path.parent for path in toolchain.libraries if path.name == "include"]
    prefixes = [*configured, *of_sets, folders.toolchains_folder() / name, Path("/usr/local"), Path("/usr")]
    found = {each.prefix_among(prefixes) for each in runners}
    return [prefix for prefix in dict.fromkeys(prefixes) if prefix in found] or None


def _build_with_catch(toolchain: Toolchain, files: Files) -> Argv:
    """A project's own copy of Catch2 2 gives way to the installed one, unless Catch is configured."""
    copies = [file for file in files if re.fullmatch(r"catch\w*\.[ch]pp", PurePosixPath(file.name).name)]
    others = [file for file in runner.of_project(files) if file not in copies]
    has_version_2 = _CATCH_2.prefix_among(toolchain.framework)
    names_none = not any("catch" in file.text for file in others)
    if any(_INCLUDES_CATCH_3.search(file.text) for file in others) or (names_none and not has_version_2):
        return runner.build(toolchain, files, _CATCH_3)
    settings = {name for file in others for name in _CATCH_SETTING.findall(file.text)}
    flags = (*compile_flags.accepted(files), *toolchain.flags)
    is_configured = settings - {"CATCH_CONFIG_MAIN"} or any(flag.startswith(_CHANGES_CATCH) for flag in flags)
    is_compatible = all("Catch v2." in file.text[:200] for file in copies)
    if is_compatible and has_version_2 and not is_configured:
        return runner.build(toolchain, files, _CATCH_2)
    has_main = not settings.isdisjoint(("CATCH_CONFIG_MAIN", "CATCH_CONFIG_RUNNER"))
    return runner.build(toolchain, files, None, () if has_main else ["-DCATCH_CONFIG_MAIN"])


def _run_googletest(toolchain: Toolchain, files: Files) -> Argv:
    """The variable reaches a `main` that passes no arguments on. The filter undoes a solution's own."""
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
            prepare=partial(runner.prepare, runners=[_GOOGLETEST]),
            build=partial(runner.build, runner=_GOOGLETEST),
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
            prepare=partial(runner.prepare, runners=[_CATCH_2, _CATCH_3]),
            build=_build_with_catch,
            run=_run_catch,
            crash=rf"{EXECUTION.crash}|^(unexpected exception|SIG[A-Z]+)\b",
            test='TEST_CASE("product") { REQUIRE(4 * 3 == EXPECTED); }',
        ),
        # Version 2, of which projects carry copies. `libraries add cpp catch2` adds version 3.
        Packages(debian=("catch2",), conda=("catch2=2",)),
    ),
)
