"""Laying out a reply and test code that name no files as files that require each other."""

import posixpath
import re
from collections.abc import Iterator

from graders.languages.testing import Pair
from graders.syntax.source import Source
from toolchains.job import Files, SourceFile, TestFile, UnchangedFile, is_safe_name

_REQUIRE = re.compile(
    r"""(?i)\b(?:require|include)(?:_once)?\b[^;"']{0,60}+["']/?(?P<path>[\w./-]{1,200}?\.php)["']"""
)
_OPENING = re.compile(r"(?i)<\?php(?:\s*+declare ?\([^()]*+\);)?(?:\s*+namespace\b[\w\\\s]*+[;{])?")
TEST_CLASS = r"\bclass (\w++)\s++extends\s++[\w\\]*?(?:TestCase|Test)\b"
_MOST_FILES = 50


def imports_solution(tests: Source) -> bool:
    return any(_required_paths(tests))


def as_project(pair: Pair) -> Files:
    """Lays out the reply and the tests.

    Each file that the tests require is a stub that requires the reply.
    """
    solution, tests = map(_with_tag, pair)
    # The reply's own tests are removed, since they may have the same name as the real ones.
    solution = solution.without(
        declaration
        for declaration in solution.exposed
        if re.search(TEST_CLASS, solution.masked_text(declaration))
    )
    paths = list(_required_paths(tests))[:_MOST_FILES]
    depth = max((max(path.count(".."), "dirname(" in tests.masked) for path in paths), default=0)
    folder = "tests/" * min(8, depth)
    names = {posixpath.normpath(place + path) for path in paths for place in ("", folder)}
    test_class = re.search(TEST_CLASS, tests.masked)
    tests_name = f"{folder}{test_class[1][:100] if test_class else '_tests'}.php"
    place = match.end() if (match := _OPENING.search(tests.masked)) else 0
    return (
        SourceFile("_reply.php", solution.code),
        *(
            UnchangedFile(name, f"<?php {_requiring_reply(name)}\n")
            for name in sorted(names - {tests_name, "_reply.php"})
            if is_safe_name(name)
        ),
        TestFile(tests_name, f"{tests.code[:place]} {_requiring_reply(tests_name)}{tests.code[place:]}\n"),
    )


def _with_tag(source: Source) -> Source:
    return source if "<?" in source.code else source.with_code(f"<?php {source.code}")


def _required_paths(tests: Source) -> Iterator[str]:
    return (match["path"] for match in _REQUIRE.finditer(tests.code) if not tests.is_quoted(match.start()))


def _requiring_reply(file: str) -> str:
    return f"require_once __DIR__ . '/{'../' * file.count('/')}_reply.php';"
