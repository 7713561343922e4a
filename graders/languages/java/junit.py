"""What Java and Kotlin share under JUnit: its report, its names, and the files that could change a run."""

import re
from collections.abc import Sequence

from graders.languages.frameworks import ReportedResult, ReportedTest, junit_tests
from graders.languages.testing import Pair
from graders.syntax.outline import Role
from graders.syntax.source import Source
from toolchains.job import Files, UnchangedFile
from toolchains.libraries import imports
from toolchains.libraries.library import Ecosystem

TEST = r"@(?:[\w.]{1,40}\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory)\b"
USES_JUNIT = r"\borg\.(?:junit|assertj|hamcrest)\.|\bjunit\.framework\."
OTHER_FRAMEWORKS = r"\borg\.testng\b|\bio\.kotest\b"
TEST_FILES = (
    r"(?:.*/)?(?:Test(?:[A-Z]\w*)?|\w*(?:Tests?|TestCase))\.(?:java|kt)|(?:.*/)?src/test/.*|tests?/.*"
)
CONFIGURATION = (
    r"(?:.*/)?(?:junit-platform\.properties|mockito-extensions/.*"
    r"|META-INF/services/(?:org\.(?:junit|assertj)|kotlin|javax?|jdk|sun)\..*)"
)
VALUES = (
    r"(?s)[Ee]xpected: ?(?:[\w.$@]++ ?)?<(?P<expected>.*?)> but was: ?(?:[\w.$@]++ ?)?<(?P<actual>.*?)>$",
    r"(?s)Expected <(?P<expected>.*?)>, actual <(?P<actual>.*?)>\.$",
    r"(?s)^Expected: (?:is )?<?(?P<expected>.*?)>?\n +but: was <?(?P<actual>.*?)>?$",
    r"(?s)^expected: (?P<expected>.*?)\n but was: (?P<actual>.*?)(?=\n\tat |\Z)",
    r"(?s)^Expecting(?: actual)?:\n +<?(?P<actual>.*?)>?\nto (?:be equal to|contain exactly[^:\n]*+):\n"
    r" +<?(?P<expected>.*?)>?\n(?:but|elements) ",
)
"""Patterns for how JUnit, kotlin.test, Hamcrest, and new and old versions of AssertJ word a difference."""

_CHECK = re.compile(r"[\w.$]*?(?:Assertion\w*Error|ComparisonFailure|MultipleFailuresError|\.verification\.)")
_FRAMEWORKS_FRAME = re.compile(
    r"\n\t++(?:\.\.\. \d++ more|at (?:java\.base/|(?:org\.(?:junit|assertj|hamcrest)|junit|kotlin\.test)\."
    r"|codeeval\.RunTests).*+)"
)
_PACKAGES = re.compile(r"(?:org\.(?:junit|assertj|hamcrest|opentest4j)|junit\.framework|kotlin\.test)\b")
_ESCAPE = re.compile(r"\\u++(00[2-7][0-9a-fA-F])")
"""Matches a Unicode escape, which Java reads anywhere, even in a name."""
_ASSERTIONS = (
    "assertAll assertArrayEquals assertContains assertContentEquals assertEquals assertFails assertFailsWith"
    " assertFalse assertIs assertNotEquals assertNotNull assertNull assertSame assertThrows assertTrue fail"
)
_NAMES = {
    "org.junit": "After AfterClass Assert Before BeforeClass Rule Test",
    "org.junit.jupiter.api": "AfterAll AfterEach Assertions BeforeAll BeforeEach DynamicTest Nested"
    " RepeatedTest Test TestFactory",
    "org.junit.jupiter.params": "ParameterizedTest",
    "org.junit.jupiter.params.provider": "CsvSource EnumSource MethodSource ValueSource",
    "org.assertj.core.api": "Assertions SoftAssertions",
    "org.hamcrest": "CoreMatchers MatcherAssert Matchers",
    "org.junit.Assert": _ASSERTIONS,
    "org.junit.jupiter.api.Assertions": _ASSERTIONS,
    "kotlin.test": f"AfterTest BeforeTest Test {_ASSERTIONS}",
}
"""Maps each thing that can be imported with `.*` to its names that decide whether a test runs and fails."""


def read_report(report: str) -> Sequence[ReportedTest] | None:
    # The `message` attribute is dropped. It repeats the start of the stack trace, without its line breaks.
    report = re.sub(r'<(failure|error) message="[^"]*+"', r"<\1", report)
    tests = junit_tests(report, lambda text: _CHECK.match(text) is not None)
    return None if tests is None else sorted(map(_tidied, tests), key=_in_natural_order)


def _tidied(test: ReportedTest) -> ReportedTest:
    """Removes the parameter types from a test's name, and the framework's frames from its stack trace."""
    name = re.sub(r"\([\w$.,\[\] ]{0,500}+\)(?=\[|$)", "", test.name)
    # JUnit 4 refuses a class whose tests are not public, for example. That is not the reply's fault.
    is_invalid = name.endswith(".initializationError") and "InvalidTestClassError" in test.message
    result = ReportedResult.SKIPPED if is_invalid else test.result
    return ReportedTest(name, result, _FRAMEWORKS_FRAME.sub("", test.message))


def _in_natural_order(test: ReportedTest) -> str:
    """Returns a sort key for a test, since JUnit's report has no order of its own."""
    return re.sub(r"\d++", lambda number: number[0].zfill(8), test.name)


def required_libraries(files: Files) -> set[str]:
    """Returns the libraries that the project imports in the files that the reply has left alone."""
    return set(
        imports.of_files(Ecosystem.JAVA, tuple(file for file in files if isinstance(file, UnchangedFile)))
    )


def package_of(source: Source) -> str:
    clause = next(
        (declaration for declaration in source.declarations if declaration.role is Role.OPENING), None
    )
    match = clause and re.search(r"\bpackage\s++([\w.`\s]++)", source.masked_text(clause))
    return re.sub(r"[`\s]", "", match[1]) if match else ""


def imported_names(tests: Source) -> set[str]:
    """Returns the frameworks' names that the tests import with `.*`.

    A class in their package would hide those.
    """
    imported = set(re.findall(r"\bimport (?:static )?([\w.]++\*?)", tests.masked))
    names = {name for owner, names in _NAMES.items() if f"{owner}.*" in imported for name in names.split()}
    if tests.has(r"[^\w\s] ?org\.(?:junit|assertj|hamcrest)\.|(?m:^\s*+org\.)"):
        names.add("org")
    return ({*names, "assert"} & tests.words) - {name.rpartition(".")[2] for name in imported}


def shadowed_name(pair: Pair) -> str:
    solution = pair.solution.with_code(_ESCAPE.sub(lambda match: chr(int(match[1], 16)), pair.solution.code))
    package = package_of(solution)
    if _PACKAGES.match(package):
        return package
    if package != package_of(pair.tests):
        return ""
    names = {name.strip("`") for name in solution.names}
    hidden = names & imported_names(pair.tests)
    # In Kotlin, an extension function of any type is preferred even to one that is imported by name.
    extensions = re.findall(r"\b(?:fun|va[lr])\b[^={}.]{1,200}+(?:\.\w++)*\.`?(\w++)", solution.masked)
    hidden |= names & pair.tests.words & set(extensions) & {*_ASSERTIONS.split(), "assertThat", "assert"}
    return min(hidden, default="")
