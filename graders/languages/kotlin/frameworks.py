"""How a project in Kotlin is given to kotlin.test and JUnit."""

import re

from graders.languages.frameworks import FrameworkProfile
from graders.languages.java import junit, pairing
from graders.languages.testing import Pair
from graders.syntax.outline import Role
from graders.syntax.source import Source
from toolchains.job import Files, SourceFile, TestFile

_CONTROL = """package codeeval
class Control{word} {{
    @kotlin.test.Test fun equality() {{ kotlin.test.assertEquals(1, 2) }}
    @kotlin.test.Test fun statement() {{ assert(false) }}
}}
"""
_IN_CLASS = re.compile(rf"{junit.TEST}|@(?:Before|After)\w*+")


def _is_written_for(source: Source) -> bool:
    """Returns whether a file holds JUnit tests. A `main` that only uses kotlin.test's assertions does not."""
    inherits = source.has(r"\bclass \w*Tests? ?: ?\w") and "main" not in source.words
    is_junit = source.has(junit.USES_JUNIT) or source.has(junit.TEST)
    return (is_junit or inherits) and not source.has(junit.OTHER_FRAMEWORKS)


def _with_control(files: Files, word: str) -> Files:
    return (*files, TestFile(f"Control{word}.kt", _CONTROL.format(word=word)))


def _as_project(pair: Pair) -> Files:
    pairing.require_check(pair.tests)
    tests = _runnable(pair.tests)
    solution = pairing.fitted(Pair(pair.solution, tests), "package {}")
    solution = solution.replacing(r"\bfun main\b", "fun mainOfReply") if "main" in tests.names else solution
    return SourceFile("Solution.kt", solution.code), TestFile("Tests.kt", tests.code)


def _runnable(tests: Source) -> Source:
    """Puts the tests into a class that JUnit runs. They may be bare functions or statements, or a `main`."""
    if not tests.has(rf"{junit.USES_JUNIT}|\bimport kotlin\.test\."):
        tests = pairing.with_imports(tests, "import kotlin.test.*")
    if tests.has(rf"{junit.TEST}|\bTestCase\("):
        functions = (declaration for declaration in tests.declarations if declaration.role is Role.FUNCTION)
        moved = [declaration for declaration in functions if _IN_CLASS.search(tests.masked_text(declaration))]
        body = "\n".join(map(tests.text, moved))
    else:
        moved = (
            []
            if "main" in tests.names
            else [declaration for declaration in tests.declarations if declaration.is_loose]
        )
        main = next((declaration for declaration in tests.declarations if declaration.name == "main"), None)
        call = ["main(arrayOf())" if tests.parameters(main) else "main()"] if main else []
        body = "\n".join(["@org.junit.jupiter.api.Test fun test() {", *map(tests.text, moved), *call, "}"])
    return (
        tests.with_code(f"{tests.without(moved).code}\nclass {pairing.WRAPPER} {{\n{body}\n}}\n")
        if body
        else tests
    )


FRAMEWORKS = (
    FrameworkProfile(
        toolchain="kotlin-test",
        is_written_for=_is_written_for,
        sources=r"(?!(?:.*/)?src/\w+/resources/).*\.kt",
        test_files=junit.TEST_FILES,
        configuration=junit.CONFIGURATION,
        with_control=_with_control,
        read_report=junit.read_report,
        values=junit.VALUES,
        as_project=_as_project,
        required_libraries=junit.required_libraries,
        shadowed_name=junit.shadowed_name,
    ),
)
