"""Laying out a reply and test code that name no files as files that require each other."""

import posixpath
import re
from collections.abc import Iterator

from graders.languages.testing import Pair
from graders.syntax.source import Source
from toolchains.job import Files, SourceFile, TestFile, UnchangedFile, is_safe_name

_REQUIRE = re.compile(r"""\b(?P<how>require_relative|require|load)[ (]++["'](?P<path>[\w./-]{1,200}+)["']""")
_USUAL_NAMES = ("solution", "spec_helper", "test_helper")
_MOST_FILES = 50


def imports_solution(tests: Source) -> bool:
    return any(_required_paths(tests, _USUAL_NAMES))


def as_project(pair: Pair) -> Files:
    """Lays out the reply and the tests.

    Each project file that the tests require is a stub that loads the reply.
    """
    solution, tests = pair
    # `require "word_count"` is the reply if that declares `WordCount`, and no library has the name.
    declared = (re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", name).lower() for name in solution.definitions)
    paths = list(_required_paths(tests, (*_USUAL_NAMES, *declared)))[:_MOST_FILES]
    folder = "tests/" * min(8, max((path.count("..") for path in paths), default=0))
    names = {
        posixpath.normpath(place + path.removesuffix(".rb") + ".rb")
        for path in paths
        for place in ("", folder)
    }
    opening = f'require_relative "{"../" * folder.count("/")}_reply"; $LOAD_PATH << Dir.pwd;'
    return (
        SourceFile("_reply.rb", solution.code),
        *(
            UnchangedFile(name, f'require_relative "{"../" * name.count("/")}_reply"\n')
            for name in sorted(names)
            if is_safe_name(name) and not posixpath.basename(name).startswith("_")
        ),
        TestFile(f"{folder}_tests.rb", f"{opening} {tests.code}\n"),
    )


def _required_paths(tests: Source, own_names: tuple[str, ...]) -> Iterator[str]:
    for match in _REQUIRE.finditer(tests.code):
        is_local = match["how"] != "require" or match["path"].startswith(".")
        if (is_local or match["path"].removesuffix(".rb") in own_names) and not tests.is_quoted(
            match.start()
        ):
            yield match["path"]
