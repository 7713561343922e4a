"""How a project in Java is given to JUnit."""

import re

from graders.languages.frameworks import FrameworkProfile
from graders.languages.java import junit, pairing
from graders.languages.java.syntax import split_files
from graders.languages.testing import Pair, class_in_use, in_class
from graders.syntax.outline import Role
from graders.syntax.source import Source
from toolchains.job import Files, TestFile
from toolchains.languages.java import LANGUAGE

_CONTROL = """package codeeval;
class Control{word} {{
    @org.junit.jupiter.api.Test void equality() {{ org.junit.jupiter.api.Assertions.assertEquals(1, 2); }}
    @org.junit.jupiter.api.Test void statement() {{ assert false; }}
}}
"""
_JUPITER = "import org.junit.jupiter.api.*; import static org.junit.jupiter.api.Assertions.*;"
_OF_FRAMEWORKS = re.compile(r"(?:assert|assum|verify)\w*|fail|is|not|equalTo|closeTo|dynamicTest|arguments")
_TEST_METHOD = "@org.junit.jupiter.api.Test void test() throws Throwable {{\n{}\n}}"


def _is_written_for(source: Source) -> bool:
    """Returns whether a file holds JUnit tests. A class may also inherit all its tests from another file."""
    inherits = source.has(r"\bclass \w*Tests? (?:extends|implements) ") and "main" not in source.words
    is_junit = source.has(junit.USES_JUNIT) or source.has(junit.TEST)
    return (is_junit or inherits) and not source.has(junit.OTHER_FRAMEWORKS)


def _with_control(files: Files, word: str) -> Files:
    return (*files, TestFile(f"Control{word}.java", _CONTROL.format(word=word)))


def _as_project(pair: Pair) -> Files:
    pairing.require_check(pair.tests)
    solution = in_class(pair.solution, _owner_in(pair))
    tests = _with_owners(_runnable(pair.tests), solution)
    solution_files = split_files(pairing.fitted(Pair(solution, tests), "package {};"))
    files = LANGUAGE.files(
        [*((None, code) for code in solution_files), *(("Tests.java", code) for code in split_files(tests))]
    )
    return (
        *files[: len(solution_files)],
        *(TestFile(file.name, file.text) for file in files[len(solution_files) :]),
    )


def _owner_in(pair: Pair) -> str:
    """Returns the class in which the tests look for the methods of a reply that has no class."""
    methods = {function.name for function in pair.solution.functions}
    calls = re.findall(r"\b([A-Z]\w*+)(?:\(\))?\.(\w++)\(", pair.tests.masked)
    owners = [owner for owner, method in calls if method in methods]
    return next(
        iter(owners or re.findall(r"\b([A-Z]\w*+) \w++ ?= ?new \1\(\)", pair.tests.masked)), "Solution"
    )


def _runnable(tests: Source) -> Source:
    """Puts the tests into a class that JUnit runs. They may be bare methods or statements, or a `main`."""
    if not tests.has(junit.USES_JUNIT):
        tests = pairing.with_imports(tests, _JUPITER)
    parts = [declaration for declaration in tests.declarations if not declaration.is_import]
    if all(declaration.role is Role.TYPE for declaration in parts):
        if tests.has(rf"{junit.TEST}|\bextends (?:junit\.framework\.)?TestCase\b"):
            return tests
        mains = (
            declaration.name
            for declaration in parts
            if any(member.name == "main" for member in declaration.members)
        )
        members, statements = [], [f"{name}.main(new String[0]);" for name in mains]
    elif tests.has(junit.TEST):
        members, statements = [declaration for declaration in parts if declaration.role is not Role.TYPE], []
    else:
        members = [declaration for declaration in parts if declaration.role is Role.FUNCTION]
        statements = [tests.text(declaration) for declaration in parts if declaration.is_loose]
        statements += ("main(new String[0]);" for declaration in members if declaration.name == "main")
    body = [*map(tests.text, members), *([_TEST_METHOD.format("\n".join(statements))] if statements else [])]
    kept = tests.without(declaration for declaration in parts if declaration.role is not Role.TYPE)
    wrapped = "\n".join([kept.code.rstrip(), f"public class {pairing.WRAPPER} {{", *body, "}"])
    return tests.with_code(wrapped)


def _with_owners(tests: Source, solution: Source) -> Source:
    """Puts the solution's class before each call of its methods, if the tests call those as their own.

    The tests do not inherit from that class instead, since the reply could then replace assertions and add
    extensions.
    """
    owner = next(
        (
            declaration
            for declaration in solution.declarations
            if declaration.name == class_in_use(tests, solution)
        ),
        None,
    )
    if owner is None or not owner.name or not solution.names.isdisjoint(tests.words):
        return tests
    taken = {
        *(function.name for function in tests.functions),
        *re.findall(r"\.(\w++);", tests.masked),
        owner.name,
    }
    for method in {member.name: member for member in owner.members if member.role is Role.FUNCTION}.values():
        if method.name in tests.words - taken and not _OF_FRAMEWORKS.fullmatch(method.name):
            receiver = owner.name if "static" in method.modifiers else f"new {owner.name}()"
            tests = tests.replacing(
                rf"(?<![\w.$]){re.escape(method.name)}(?=\()", f"{receiver}.{method.name}"
            )
    return tests


FRAMEWORKS = (
    FrameworkProfile(
        toolchain="junit",
        is_written_for=_is_written_for,
        sources=r"(?!(?:.*/)?(?:module-info\.java|src/\w+/resources/.*)$).*\.java",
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
