"""Declares Jest, Mocha and `node:test`. Each is started by a script that the project cannot replace."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from toolchains import folders
from toolchains.job import REPORT, Files, TestFile, UnchangedFile
from toolchains.language import (
    Argv,
    Execution,
    Framework,
    Language,
    Packages,
    Toolchain,
    framework_of,
    names_of_tests,
)
from toolchains.languages.javascript import CRASH, LANGUAGE, RUNNERS, SECRET_BY_PIPE, runnable_name

_DEBIANS_MODULES = Path("/usr/share/nodejs")
_JEST: Argv = ("--min-semi-space-size=16", RUNNERS / "jest.cjs")
"""With more room for new objects, Node collects less garbage while Jest loads."""


def _library_paths(toolchain: Toolchain) -> list[Path]:
    """Returns the paths of all libraries and library sets, since any file of the project may import them."""
    return [
        *toolchain.libraries,
        *(path for library_set in toolchain.sets for path in library_set.search_paths),
    ]


def _find(package: str, toolchain: Toolchain) -> Sequence[Path] | None:
    """Returns the package's folder and the `node_modules` that holds its dependencies, if it is installed."""
    installed = sorted(folders.toolchains_folder().glob(f"{package}*/lib/node_modules"))
    for modules in (*_library_paths(toolchain), *installed, _DEBIANS_MODULES):
        if (modules / package / "package.json").is_file():
            return modules / package, modules.resolve()
    return None


def _node(toolchain: Toolchain, *more_modules: Path) -> Argv:
    paths = [*_library_paths(toolchain), *toolchain.framework[1:], *more_modules]
    environment = [*SECRET_BY_PIPE, "env", f"NODE_PATH={':'.join(map(str, paths))}"]
    if "node" in toolchain.companions:  # the compiler is TypeScript's
        return [*environment, toolchain.companions["node"], "--enable-source-maps"]
    return [*environment, toolchain.compiler, *toolchain.flags]


def _settings(toolchain: Toolchain, files: Files, **more: object) -> str:
    """Returns the JSON argument of a runner script, which runners/job.cjs reads."""
    settings = {
        "framework": str(toolchain.framework[0]) if toolchain.framework else "",
        "report": REPORT,
        "reply": [
            runnable_name(file.name) for file in files if not isinstance(file, TestFile | UnchangedFile)
        ],
        "tests": [runnable_name(name) for name in names_of_tests(files)],
    }
    return json.dumps(settings | more)


def _run_jest(toolchain: Toolchain, files: Files) -> Argv:
    prepared = str(toolchain.prepared) if toolchain.shortcuts else ""
    return [*_node(toolchain), *_JEST, _settings(toolchain, files, prepared=prepared)]


def _prepare_jest(toolchain: Toolchain) -> Argv:
    settings = _settings(toolchain, (), prepared=str(toolchain.prepared), records=True)
    return [*_node(toolchain), *_JEST, settings]


def _run_mocha(toolchain: Toolchain, files: Files) -> Argv:
    """Returns the command that runs Mocha.

    Debian's modules are on its path, since `setup` gets Chai there.
    """
    return [*_node(toolchain, _DEBIANS_MODULES), RUNNERS / "mocha.cjs", _settings(toolchain, files)]


def _run_node_test(toolchain: Toolchain, files: Files) -> Argv:
    reporter = f"--test-reporter={RUNNERS / 'node-test-reporter.cjs'}"
    return [*_node(toolchain), reporter, RUNNERS / "node-test.cjs", _settings(toolchain, files)]


def frameworks_for(language: Language, suffix: str) -> tuple[Language, Language, Language]:
    """Declares Jest, Mocha and `node:test` for a language that Node runs. Their names end with the suffix."""
    test_name = f"product.test.{language.extension}"
    with_expect = 'test("product", () => { expect(4 * 3).toBe(EXPECTED); });'
    with_assert = 'it("product", () => { require("node:assert").equal(4 * 3, EXPECTED); });'
    execution = partial(Execution, crash=CRASH, startup_seconds=0.5)
    # Both come from conda-forge. Debian's Jest works only beside Debian's Node, and its Mocha is 90 packages.
    return (
        framework_of(
            language,
            f"jest{suffix}",
            "Jest",
            Framework(find=partial(_find, "jest"), test_name=test_name),
            execution(run=_run_jest, prepare=_prepare_jest, test=with_expect, startup_seconds=2),
            Packages(conda=("jest=29",)),
        ),
        framework_of(
            language,
            f"mocha{suffix}",
            "Mocha",
            Framework(find=partial(_find, "mocha"), test_name=test_name),
            execution(run=_run_mocha, test=with_assert),
            Packages(conda=("mocha=11",), libraries=("chai",)),
        ),
        framework_of(
            language,
            f"node-test{suffix}",
            "node:test",
            Framework(test_name=test_name),
            execution(run=_run_node_test, test=with_assert),
            Packages(),
        ),
    )


FRAMEWORKS = frameworks_for(LANGUAGE, "")
