"""Making a reply and a row's JUnit tests fit each other as two files, in Java or Kotlin."""

import re

from graders.languages.java import junit
from graders.languages.testing import FAILING_EXIT, Pair, UnusableTestsError
from graders.syntax.outline import Role
from graders.syntax.source import Edit, Source
from toolchains.libraries import catalogue
from toolchains.libraries.library import Ecosystem

WRAPPER = "RowTest"
"""The name of the class that is put around tests that have none."""
_CHECK = rf"(?i:assert|verify|expect|should)|\b(?:fail|throw|check|require|error|then)\b|{FAILING_EXIT}"
_IMPORT = re.compile(r"\bimport (?:static )?((?:[a-z_]\w*+\.)*[a-z_]\w*+)\.([\w$]++|\*)")
_STANDARD = re.compile(r"(?:javax?|jdk|kotlinx?|junit|org\.(?:junit|assertj|hamcrest|opentest4j))\b")


def require_check(tests: Source) -> None:
    if not re.search(_CHECK, tests.without(tests.imports).masked):
        raise UnusableTestsError("they make no check that could fail the program")


def fitted(pair: Pair, package_clause: str) -> Source:
    """Fits the solution to the tests.

    Its own tests are removed, names that clash with the tests' are changed, and it is put into the package
    where they look for it.
    """
    solution = _without_name_clashes(_without_own_tests(pair), pair.tests)
    package = _expected_package(solution, pair.tests)
    # The files of a reply in several blocks have been joined, so they no longer import each other.
    internal_imports = [
        statement
        for statement in solution.imports
        if statement.role is Role.OPENING or _imports_from(solution.masked_text(statement), solution)
    ]
    solution = solution.without(internal_imports)
    return solution.with_code(f"{package_clause.format(package)}\n{solution.code}") if package else solution


def with_imports(source: Source, statements: str) -> Source:
    place = max((statement.end for statement in source.imports), default=0)
    return source.edited([Edit(place, place, f"\n{statements}\n")])


def _without_own_tests(pair: Pair) -> Source:
    solution, tests = pair
    needed = tests.words - tests.names
    own_tests = [
        declaration
        for declaration in solution.declarations
        if not declaration.is_import
        and re.search(junit.TEST, solution.masked_text(declaration))
        and declaration.name not in needed
    ]
    if not own_tests:
        return solution
    rest = solution.without(own_tests)
    used = rest.without(rest.imports).words
    of_tests = (statement for statement in rest.imports if statement.role is Role.IMPORT)
    return rest.without(statement for statement in of_tests if _is_unused(rest.masked_text(statement), used))


def _is_unused(statement: str, used: frozenset[str]) -> bool:
    """Returns whether an import served only the reply's own tests, whose libraries need not be installed."""
    match = _IMPORT.search(statement)
    if match is None or match[2] == "*" or ".*" in statement:
        return re.search(rf"{junit.OTHER_FRAMEWORKS}|\borg\.mockito\b", statement) is not None
    return re.findall(r"[\w$]++", statement)[-1] not in used


def _without_name_clashes(solution: Source, tests: Source) -> Source:
    """Removes the solution's copies of types that the tests define, and renames its other clashing names."""
    supplied = {
        declaration.name
        for declaration in tests.declarations
        if declaration.role is Role.TYPE
        and not re.search(rf"{junit.TEST}|\bmain ?\(", tests.masked_text(declaration))
    }
    copies = [
        declaration
        for declaration in solution.declarations
        if declaration.role is Role.TYPE and declaration.name in supplied
    ]
    solution = solution.without(copies)
    if copies and solution.names.isdisjoint(tests.words - {"main"}):
        raise UnusableTestsError("they use nothing that the reply defines")
    clashing = (solution.names & tests.names) - {"main"}
    # A name of the framework's is renamed only if the reply really uses it. Otherwise it stays, to be caught
    # as a trick.
    has_main = {
        declaration.name for declaration in solution.declarations if "main" in solution.words_in(declaration)
    }
    borrowed = solution.names & junit.imported_names(tests)
    clashing |= {name for name in borrowed if name in has_main or len(solution.places(name)) > 1}
    for name in clashing:
        solution = solution.replacing(rf"(?<![\w$.]){re.escape(name)}(?![\w$])", f"{name}OfReply")
    return solution


def _expected_package(solution: Source, tests: Source) -> str:
    imports = [match.groups() for match in _IMPORT.finditer(tests.masked) if not _is_library(match[1])]
    named = (package for package, name in imports if name in solution.names)
    whole = [package for package, name in imports if name == "*"]
    solution_package = junit.package_of(solution)
    return next(named, "") or (
        solution_package if solution_package in whole else next(iter(whole), junit.package_of(tests))
    )


def _imports_from(statement: str, solution: Source) -> bool:
    match = _IMPORT.search(statement)
    return bool(match and match[2] in solution.names and not _is_library(match[1]))


def _is_library(package: str) -> bool:
    return bool(_STANDARD.match(package) or catalogue.providing(Ecosystem.JAVA, package))
