"""How a project is given to GoogleTest or Catch2."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from graders.languages import name_clashes
from graders.languages.cpp.reports import read_catch, read_googletest
from graders.languages.frameworks import FrameworkProfile
from graders.languages.testing import Pair, UnusableTestsError, without
from graders.syntax.outline import Span
from graders.syntax.source import Source
from toolchains.job import Files, SourceFile, TestFile, is_safe_name
from toolchains.languages.cpp import compile_flags
from toolchains.libraries import catalogue
from toolchains.libraries.library import Ecosystem

_GOOGLE_TEST = r"(?:TYPED_)?TEST(?:_[FP])?"
_CATCH_TEST = r"(?:TEMPLATE_(?:\w+_)?)?TEST_CASE(?:_METHOD|_SIG)?|SCENARIO(?:_METHOD)?"
_OWN_TEST = re.compile(
    rf"(?m)^[ \t]*+(?:(?:{_GOOGLE_TEST}|{_CATCH_TEST}|INSTANTIATE_\w++|TYPED_TEST_SUITE) ?\("
    r"|(?:class|struct) \w++ ?: ?(?:public )?(?:::)?testing::Test[^{;]{0,200}+\{)"
)
_AFTER_HEAD = re.compile(r"\s*+([{;])")
_FRAMEWORK_LINE = (
    r'(?m)^[ \t]*+#[ \t]*+(?:include ?[<"](?:(?:gtest|gmock|catch2)/(?!gtest_prod)|\S*catch\.hpp)'
    r"|define CATCH_CONFIG_).*"
)
_OTHER_FRAMEWORK = re.compile(r"doctest|CppUTest|unity_fixture|UnitTest\+\+")
_FALSE_ARGUMENTS = {
    **dict.fromkeys(("EQ", "GT", "GE", "FLOAT_EQ", "DOUBLE_EQ"), "1, 2"),
    **dict.fromkeys(("LT", "LE"), "2, 1"),
    **dict.fromkeys(("THROW", "THROWS_AS"), "(void)0, int"),
    **dict.fromkeys(("ANY_THROW", "THROWS"), "(void)0"),
    "": "1 == 2",
    "TRUE": "false",
    "FALSE": "true",
    "NE": "1, 1",
    "NEAR": "1, 9, 1",
    "STREQ": '"a", "b"',
}
"""Maps the end of an assertion's name to arguments with which it fails."""


def _starts_line(pattern: str, source: Source) -> bool:
    """Returns whether the code uses a macro that it does not define.

    The text is searched without parsing, since a framework's header is too large to parse.
    """
    is_defined = re.search(rf"(?m)^[ \t]*+# *+define (?:{pattern})\(", source.code)
    is_used = re.search(rf"(?m)^[ \t]*+(?:{pattern}) ?\(", source.code)
    return bool(is_used and not is_defined and not _OTHER_FRAMEWORK.search(source.code))


def _own_tests(source: Source) -> Iterator[Span]:
    for head in _OWN_TEST.finditer(source.masked):
        end = source.closing(head.end() - 1) + 1
        if rest := _AFTER_HEAD.match(source.masked, end):
            end = source.closing(rest.start(1)) + 1 if rest[1] == "{" else rest.end()
        yield Span(head.start(), min(end, len(source.code)))


def _without_own_tests(written: Source, before: Source) -> str:
    """Removes a reply's own tests, a `main` that starts them, and any line that would switch `assert` off."""
    source = written.replacing(r"(?m)^[ \t]*+# ?define NDEBUG\b.*", "")
    if not re.search(_FRAMEWORK_LINE, source.code) or re.search(_FRAMEWORK_LINE, before.code):
        return source.code
    mains = (function for function in source.functions if function.name == "main")
    return without(name_clashes.blanked(source, [*_own_tests(source), *mains]), _FRAMEWORK_LINE).code


def _as_project(pair: Pair) -> Files:
    """Makes the solution a header, since the tests need its declarations. They may include it by any name."""
    solution, tests = name_clashes.with_closers_moved(pair)
    name_clashes.require_check(
        tests.has(r"\b(?:EXPECT|ASSERT|REQUIRE|CHECK|FAIL|ADD_FAILURE|assert\b|throw\b)")
    )
    solution = solution.with_code(_without_own_tests(solution, solution.with_code("")))
    mains = [function for function in solution.functions if function.name == "main"]
    has_own_macros = solution.has(r"# ?define (?:TEST|SCENARIO)")
    solution = name_clashes.blanked(solution, [*mains, *([] if has_own_macros else _own_tests(solution))])
    tests = name_clashes.with_helpers_renamed(Pair(solution, tests))
    quoted = re.findall(r'(?m)^[ \t]*+# ?include ?"([^"\n]++)"', re.sub(_FRAMEWORK_LINE, "", tests.code))
    local_headers = (
        name for name in quoted if is_safe_name(name) and not catalogue.providing(Ecosystem.CPP, name)
    )
    name = next(
        (name for name in local_headers if not re.fullmatch(r"(?:std\w+|math|string|assert)\.h", name)), ""
    )
    code = tests.code if name else f'#include "solution.hpp"\n{tests.code}'
    if name:  # A reply that defines what a header declares may include that header, which it now replaces.
        solution = without(solution, rf'(?m)^[ \t]*+# ?include ?"{re.escape(name)}".*')
    return SourceFile(name or "solution.hpp", solution.code), TestFile("solution_test.cpp", code)


def _with_control(test: Callable[[str, str, str], str], starts: str, files: Files, word: str) -> Files:
    """Adds to each test file a failing test for each assertion that it uses.

    One test would not do, since a solution could redefine any of them.
    """
    if refused := compile_flags.refused(files):
        raise UnusableTestsError(
            f"{compile_flags.NAME} has `{refused[0][:100]}`, and may have only plain options that begin with"
            " -W, -D, -std, -I, -O, -f, -l or -pthread"
        )

    def controlled(number: int, file: SourceFile) -> TestFile:
        used = dict(re.findall(rf"\b((?:{starts})_?([A-Z_]*+))\(", file.text))
        checks = [f"{name}({_FALSE_ARGUMENTS[end]})" for name, end in used.items() if end in _FALSE_ARGUMENTS]
        tests = (
            test(f"{word}_{number}_{at}", check, file.text) for at, check in enumerate(checks or ["FAIL()"])
        )
        return TestFile(file.name, "\n".join([file.text, *tests, ""]))

    return tuple(
        controlled(number, file) if isinstance(file, TestFile) else file for number, file in enumerate(files)
    )


def _google_test(name: str, check: str, beside: str) -> str:
    if "TEST_F(" in beside:
        return f"struct {name} : ::testing::Test {{}};\nTEST_F({name}, fails) {{ {check}; }}"
    return f"TEST({name}, fails) {{ {check}; }}"


def _catch_test(name: str, check: str, beside: str) -> str:
    section = 'SECTION("fails")' if "SECTION(" in beside else ""
    return f'TEST_CASE("{name}") {{ {section} {{ {check}; }} }}'


_GOOGLETEST = FrameworkProfile(
    toolchain="googletest",
    is_written_for=partial(_starts_line, _GOOGLE_TEST),
    sources=rf".*\.(?:c|cc|cpp|cxx|h|hh|hpp|hxx)|{re.escape(compile_flags.NAME)}",
    test_files=r"(?:.*/)?(?:tests?/.*|(?:tests?(?:[_-][^/]*)?|[^/]*(?:[_.-](?:unit)?tests?|Tests?))\.c(?:c|pp|xx))",
    configuration=rf"(?:.*/)?(?:{re.escape(compile_flags.NAME)}|(?:gtest|gmock|catch2)/.*|catch\w*\.[ch]pp|.*\.gch(?:/.*)?)",
    with_control=partial(_with_control, _google_test, "EXPECT|ASSERT"),
    read_report=read_googletest,
    values=(
        r"^Expected equality of these values:\n(?:.*\n +Which is: | +)(?P<actual>.*)\n"
        r"(?:.*\n +Which is: | +)(?P<expected>.*)",
        r"^  Actual: (?P<actual>.*)\nExpected: (?P<expected>.*)",
        r"^Expected: (?:is equal to )?(?P<expected>.*)\n  Actual: (?P<actual>.*?)(?: \(of type .*)?$",
    ),
    as_project=_as_project,
    without_own_tests=_without_own_tests,
)
_CATCH = replace(
    _GOOGLETEST,
    toolchain="catch2",
    is_written_for=partial(_starts_line, _CATCH_TEST),
    with_control=partial(_with_control, _catch_test, "REQUIRE|CHECK"),
    read_report=read_catch,
    values=(
        # Tests are written either way round, and some say which.
        r"\( expected\w* == .*\nwith expansion: (?P<expected>(?s:.+?))\s==\s(?P<actual>.+)",
        r'\( (?:"[^"\n]*+"|[-\d.]++) == .*\nwith expansion: (?P<expected>(?s:.+?))\s==\s(?P<actual>.+)',
        r"^with expansion: (?P<actual>.+?)\s==\s(?P<expected>.+)",
    ),
)
FRAMEWORKS = (_GOOGLETEST, _CATCH)
