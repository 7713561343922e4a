"""Declares Rust's own test framework, libtest, which runs unit tests, integration tests and doc tests."""

import shlex
from dataclasses import replace
from pathlib import Path

from toolchains.job import REPORT, Files
from toolchains.language import Argv, Framework, Packages, Toolchain, framework_of, names_of_tests
from toolchains.languages.rust import LANGUAGE
from toolchains.languages.rust.cargo import CargoPlan
from toolchains.languages.rust.manifests import BadManifestError

WITHOUT_HARNESS = " (without a harness)"
"""This suffix marks the label of a program that is a test by itself, whose exit status is its result."""
_RUNNER = Path(__file__).resolve().parent / "run_tests.sh"


def _build(toolchain: Toolchain, files: Files) -> Argv:
    """Builds the tests, and then removes their code, which the solution could otherwise read."""
    try:
        plan = CargoPlan(toolchain, files)
    except BadManifestError as error:
        return ["sh", "-c", 'printf "error: %s\\n" "$0"; exit 1', str(error)]
    # Files under `src` stay if there are doc tests, since rustdoc still has to read the library's modules.
    removable = [name for name in names_of_tests(files) if not (plan.has_doc_tests and "/src/" in f"/{name}")]
    commands = ['set -e; ROOT="$PWD"', *plan.commands, shlex.join(["rm", "-f", *removable])]
    return ["sh", "-c", 'for command; do eval "$command"; done', "sh", *commands]


def _run(toolchain: Toolchain, files: Files) -> Argv:
    try:
        runs = CargoPlan(toolchain, files).runs
    except BadManifestError:
        runs = []
    labelled = ((run.label if run.has_harness else run.label + WITHOUT_HARNESS, run.command) for run in runs)
    return ["sh", _RUNNER, REPORT, *(word for pair in labelled for word in pair)]


assert LANGUAGE.execution
_EXECUTION = replace(
    LANGUAGE.execution, build=_build, run=_run, test="#[test]\nfn product() { assert_eq!(4 * 3, EXPECTED); }"
)

FRAMEWORKS = (
    framework_of(
        LANGUAGE, "cargo-test", "cargo test", Framework(test_name="tests/product.rs"), _EXECUTION, Packages()
    ),
)
