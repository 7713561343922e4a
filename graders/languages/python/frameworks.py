"""How a project is given to unittest or pytest, and how their reports are read."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from graders.languages.frameworks import FrameworkProfile, junit_tests
from graders.languages.python.shadowing import shadows_in
from graders.syntax.source import Source
from toolchains.job import Files, TestFile

_CHECK = re.compile(
    r"\A(?:AssertionError\n|\n(?:AssertionError|assert |Failed: ))|^(?:AssertionError\b|Failed: )",
    re.MULTILINE,
)


def _has_test_functions(source: Source) -> bool:
    return source.has(r"(?m)^(?:async )?def test|^class Test\w*+(?:\((?:object)?\))?:")


def _is_for_unittest(source: Source) -> bool:
    """Returns whether unittest alone can run a file.

    pytest could run it too, but takes much longer to start.
    """
    has_cases = "unittest" in source.words and source.has(r"\(\s*+(?:unittest\.)?\w*TestCase\b")
    return has_cases and "pytest" not in source.words and not _has_test_functions(source)


def _is_for_pytest(source: Source) -> bool:
    return any(function.name.startswith("test") for function in source.functions)


def _appending(template: str) -> Callable[[Files, str], Files]:
    def with_control(files: Files, word: str) -> Files:
        *earlier, last = files
        return (*earlier, TestFile(last.name, last.text + template.format(word=word)))

    return with_control


_UNITTEST = FrameworkProfile(
    toolchain="unittest",
    is_written_for=_is_for_unittest,
    sources=r".*\.py",
    test_files=r"(?:.*/)?(?:test_[^/]*|[^/]*_test|tests?)\.py|(?:.*/)?tests?/.*",
    configuration=r"(?:.*/)?(?:conftest\.py|\.?pytest\.(?:ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml"
    r"|sitecustomize\.py|[^/]*\.(?:dist|egg)-info/.*)",
    with_control=_appending(
        "\n\nimport unittest as _{word}\n\nclass Test{word}(_{word}.TestCase):\n"
        "    def test_{word}(self):\n        self.assertEqual(1, 2)\n"
    ),
    read_report=partial(junit_tests, is_check=lambda text: _CHECK.search(text) is not None),
    values=(
        r"^AssertionError: (?:\w+ differ: )?(?P<actual>.+?) != (?P<expected>.+?)(?: : .*)?$",
        r"^(?:AssertionError: )?assert (?P<actual>.+?) (?:==|is) (?P<expected>.+)$",
    ),
    as_project=None,
    shadows_in=shadows_in,
)
_PYTEST = replace(
    _UNITTEST,
    toolchain="pytest",
    is_written_for=_is_for_pytest,
    with_control=_appending("\n\ndef test_{word}():\n    assert 1 == 2\n"),
)
FRAMEWORKS = (_UNITTEST, _PYTEST)
