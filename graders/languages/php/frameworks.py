"""How a project is given to PHPUnit, and how its report is read."""

import re
from functools import partial

from graders.languages.frameworks import FrameworkProfile, junit_tests
from graders.languages.php import modules
from graders.languages.testing import Pair, UnusableTestsError
from graders.syntax.source import Source
from toolchains.job import Files, TestFile

_FAILED_CHECK = re.compile(r"PHPUnit\\Framework\\(?:ExpectationFailed|AssertionFailed)|AssertionError")
_FALSE_CHECKS = {
    **dict.fromkeys(("assertSame", "assertEquals"), "[1], [2]"),
    **dict.fromkeys(("assertTrue", "assertFalse", "assertNull", "assertEmpty"), "1"),
    **dict.fromkeys(("assertCount", "assertContains"), "2, [1]"),
    "assertEqualsWithDelta": "1, 2, 0.1",
    "assertEqualsCanonicalizing": "[1], [2]",
    "assertStringContainsString": "'a', 'b'",
}
"""Maps each assertion to arguments with which it fails."""
_CONTROL = """<?php
final class {word}Test extends \\PHPUnit\\Framework\\TestCase {{
    public function test{word}(): void {{
        foreach ([{checks}] as $check) {{
            try {{ $check(); return; }} catch (\\PHPUnit\\Framework\\AssertionFailedError $error) {{}}
        }}
        throw new \\Exception('This test is added to the others, and must fail.');
    }}
}}
"""


def _is_for_phpunit(source: Source) -> bool:
    return source.has(rf"(?<!abstract ){modules.TEST_CLASS}") and source.has(
        r"(?:->|::)(?:assert|expect)|PHPUnit"
    )


def _as_project(pair: Pair) -> Files:
    if not pair.tests.has(r"\b(?:assert\w*+|expect\w*+|fail) ?\(|\bthrow\b"):
        raise UnusableTestsError("they make no check that could fail the program")
    return modules.as_project(pair)


def _with_control(files: Files, word: str) -> Files:
    """Adds a control test, which fails only if each of its false checks does."""
    words = {word for file in files if isinstance(file, TestFile) for word in re.findall(r"\w+", file.text)}
    checks = ", ".join(
        f"fn () => self::{name}({given})" for name, given in _FALSE_CHECKS.items() if name in words
    )
    return (*files, TestFile(f"{word}Test.php", _CONTROL.format(word=word, checks=checks)))


FRAMEWORKS = (
    FrameworkProfile(
        toolchain="phpunit",
        is_written_for=_is_for_phpunit,
        sources=r"(?!vendor/).*\.php",
        test_files=r"(?:.*/)?[^/]*Test(?:Case)?\.php|(?:.*/)?[Tt]ests?/.*",
        configuration=r"(?:.*/)?(?:phpunit[^/]*\.(?:xml|dist)|bootstrap\.php|autoload\.php|composer\.(?:json|lock)"
        r"|vendor/.*|PHPUnit/.*)",
        with_control=_with_control,
        read_report=partial(junit_tests, is_check=lambda text: _FAILED_CHECK.match(text) is not None),
        values=(
            r"^Failed asserting that (?P<actual>.*) (?:is identical to|matches expected) (?P<expected>.*)\.$",
            r"^Failed asserting that (?P<actual>.*) is (?P<expected>true|false|null)\.$",
            r"^@@ @@\n(?: .*\n)*+-\s*+(?P<expected>.*)\n(?:-.*\n)*+\+\s*+(?P<actual>.*)",
        ),
        as_project=_as_project,
    ),
)
