"""Declares PHPUnit, which is started by a script that the project cannot replace."""

import json
from collections.abc import Sequence
from pathlib import Path

from toolchains.job import REPORT, Files, TestFile, UnchangedFile
from toolchains.language import Argv, Execution, Framework, Packages, Toolchain, framework_of, names_of_tests
from toolchains.languages.php import CRASH, LANGUAGE, check_each, interpreter

_RUNNER = Path(__file__).resolve().parent / "runners/run_phpunit.php"
_DEBIANS_LIBRARIES = Path("/usr/share/php")
_TEST = """<?php
class ProductTest extends PHPUnit\\Framework\\TestCase {
    public function testIt(): void { $this->assertSame(EXPECTED, 4 * 3); }
}"""


def _find(toolchain: Toolchain) -> Sequence[Path] | None:
    """Returns PHPUnit's autoloader, from a `vendor` folder in the config's `libraries` or from Debian."""
    composers = (
        folder / "autoload.php" for folder in toolchain.libraries if (folder / "phpunit/phpunit").is_dir()
    )
    debians = (folder / "PHPUnit/Autoload.php" for folder in (*toolchain.libraries, _DEBIANS_LIBRARIES))
    return next(([path] for path in (*composers, *debians) if path.is_file()), None)


def _run(toolchain: Toolchain, files: Files) -> Argv:
    settings = {
        "autoloader": str(toolchain.framework[0]),
        "report": REPORT,
        "reply": [file.name for file in files if not isinstance(file, TestFile | UnchangedFile)],
        "tests": names_of_tests(files),
    }
    return [*interpreter(toolchain), _RUNNER, json.dumps(settings)]


FRAMEWORKS = (
    framework_of(
        LANGUAGE,
        "phpunit",
        "PHPUnit",
        Framework(find=_find, test_name="ProductTest.php"),
        Execution(
            build=check_each,
            run=_run,
            test=_TEST,
            crash=rf"{CRASH}|^((?:[\w\\]*(?:Error|Exception)): .*?)(?:, \d+ passed.*|, called in .*)?$",
            startup_seconds=0.5,
        ),
        Packages(
            debian=("phpunit",), elsewhere="name Composer's `vendor` folder in the config's `libraries`"
        ),
    ),
)
