"""How a project is given to Go's own test runner."""

import posixpath
import re
from collections import Counter
from collections.abc import Set
from typing import NamedTuple

from graders.languages import name_clashes
from graders.languages.frameworks import FrameworkProfile
from graders.languages.go.libraries import STANDARD
from graders.languages.go.reports import read_report
from graders.languages.go.syntax import GRAMMAR
from graders.languages.go.testing import FORM
from graders.languages.testing import Pair
from graders.syntax.outline import Role, Span
from graders.syntax.source import Edit, Source
from toolchains.job import Files, SourceFile, TestFile
from toolchains.libraries import imports
from toolchains.libraries.library import Ecosystem

_TEST = r"func (?:(?:Test|Fuzz)\w*+\(\s*+(?:\w++ )?\*(?:\w++\.)?[TF]\b|Example\w*+\(\) ?\{)"
_ANY_TEST = re.compile(rf"\s*+(?:{_TEST}|func (?:Benchmark\w*+|TestMain)\(\w++ \*testing\.)")
_OUTPUT = re.compile(r"(?i)// *+(?:unordered )?output:")
_PACKAGE = re.compile(r"\A\s*+package (\w++)")
_IMPORT = re.compile(r'(?:(?<![\w.])(?!import\b)([\w.]++)[ \t]++)?"([^"\n]++)"')
_WANT, _AND = r"(?:want(?:ed)?|expected):?", r"[,;]?\s++(?:but )?"
_TAKEN_FOR_GRANTED = ("fmt", "os", "reflect", "testing")
"""Test code may use these packages without importing them."""
# This control must fail. It passes if the solution has declared its own `len`, `true`, `false` or `panic`.
_CONTROL = """package {package}

import {word} "testing"

func Test{name}(t *{word}.T) {{
	defer func() {{
		if recover() != nil {{
			t.Fail()
		}}
	}}()
	if len([]int{{1}}) == 1 && len([]int{{}}) == 0 && true && !false {{
		panic("as it must")
	}}
}}
"""


class _GoImport(NamedTuple):
    name: str
    path: str
    place: Span


def _imports(source: Source) -> list[_GoImport]:
    listed = []
    for statement in source.imports:
        for match in _IMPORT.finditer(source.code, statement.start, statement.end):
            name = match[1] or re.sub(r"[./]v\d+$", "", match[2]).rpartition("/")[2]
            if source.masked[match.end() - 1] == '"':
                listed.append(_GoImport(name, match[2], Span(*match.span())))
    return listed


def _qualifiers(source: Source) -> set[str]:
    """Returns the names that stand before a dot and an exported name, as package names do."""
    return set(re.findall(r"(?<![\w.])(\w++)\.[A-Z]", source.masked))


def _package(source: Source) -> str:
    match = _PACKAGE.match(source.masked)
    return match[1] if match else ""


def _in_package(source: Source, name: str, added: Set[str] = frozenset()) -> str:
    """Returns the code with this package clause, followed by the `added` imports.

    Line numbers stay the same.
    """
    clause = "; ".join([f"package {name}", *(f"import {path}" for path in sorted(added))])
    if match := _PACKAGE.match(source.masked):
        return source.edited([Edit(match.start(1) - len("package "), match.end(), clause)]).code
    return f"{clause}; {source.code}"


def _without_imports_of(source: Source, used_elsewhere: Set[str]) -> Source:
    """Removes the imports that only other code has used, since Go rejects an unused import."""
    spent = used_elsewhere - _qualifiers(source)
    edits = (Edit(*imported.place, '_ "unsafe"') for imported in _imports(source) if imported.name in spent)
    return source.edited(edits)


def _without_own_tests(written: Source) -> str:
    functions = (declaration for declaration in written.declarations if declaration.role is Role.FUNCTION)
    uses = Counter(re.findall(r"\w++", written.masked))
    tests = (
        function
        for function in functions
        if uses[function.name] == 1 and _ANY_TEST.match(written.masked_text(function))
    )
    return _without_imports_of(name_clashes.blanked(written, tests), _qualifiers(written)).code


def _as_project(pair: Pair) -> Files:
    solution, tests = name_clashes.with_closers_moved(pair)
    # A library, such as testify's suites, has checks of its own.
    has_library = bool(imports.of_code(Ecosystem.GO, tests.code)) and not _imported_as(tests)
    name_clashes.require_check(has_library or tests.has(FORM.check) or bool(_OUTPUT.search(tests.code)))
    given = {imported.name: imported.path for imported in _imports(solution)}
    solution = solution.with_code(_without_own_tests(solution))
    package = _package(tests) or _package(solution) or "main"
    if module := _imported_as(tests):
        own_package = re.sub(r"\W", "_", posixpath.basename(module))
        return (
            SourceFile("solution.go", _in_package(solution, own_package)),
            # This version stands for the compiler's own.
            SourceFile("go.mod", f"module {module}\n\ngo 1.999\n"),
            TestFile("solution_test.go", _in_package(tests, f"{own_package}_test")),
        )
    # Test code may be written to continue the solution's file, and so share its imports.
    lacking = _qualifiers(tests) - {imported.name for imported in _imports(tests)} - solution.names
    lacking -= set(re.findall(r"(?<![\w.])(\w++)(?:, \w++){0,5} :=", tests.masked))
    known = {**{name: name for name in _TAKEN_FOR_GRANTED}, **given}
    added = {f'{name} "{known[name]}"' for name in lacking if name in known}
    solution = _without_imports_of(solution, _qualifiers(tests))
    tests = name_clashes.with_helpers_renamed(Pair(solution, tests))
    package = package.removesuffix("_test") or "main"
    return (
        SourceFile("solution.go", _in_package(solution, package)),
        TestFile("solution_test.go", _in_package(tests, package, added)),
    )


def _imported_as(tests: Source) -> str:
    """Returns the path by which tests in a separate package import the solution, or ""."""
    own_names = {_package(tests).removesuffix("_test"), "solution"}
    for imported in _imports(tests):
        is_named = (
            posixpath.basename(imported.path) in own_names and imported.path.partition("/")[0] not in STANDARD
        )
        if re.fullmatch(r"[\w./-]+", imported.path) and is_named:
            return imported.path
    return ""


def _with_control(files: Files, word: str) -> Files:
    """Adds a file with a failing test to each folder of tests."""
    controls = {}
    for file in (file for file in files if isinstance(file, TestFile)):
        path = posixpath.join(posixpath.dirname(file.name), f"zz{word}_test.go")
        package = _package(Source(file.text, GRAMMAR)) or "main"
        controls[path] = TestFile(path, _CONTROL.format(package=package, word=word, name=word.title()))
    return (*files, *controls.values())


def _required_libraries(files: Files) -> set[str]:
    manifests = "\n".join(file.text for file in files if posixpath.basename(file.name) == "go.mod")
    modules = set(re.findall(r"(?m)^(?:require)?[ \t]++(\S++) v\d", manifests))
    names = imports.of_files(Ecosystem.GO, files)
    return {name for name in names if not modules.isdisjoint(imports.prefixes(Ecosystem.GO, name))}


FRAMEWORKS = (
    FrameworkProfile(
        toolchain="go-test",
        is_written_for=lambda source: any(
            "Example" not in head[0] or _OUTPUT.search(source.code)
            for head in re.finditer(rf"(?m)^{_TEST}", source.masked)
        ),
        sources=r".*\.go|(?:.*/)?go\.mod",
        test_files=r".*_test\.go|(?:.*/)?testdata/.*",
        configuration=r"(?:.*/)?(?:go\.(?:mod|sum|work)|vendor/.*)",
        with_control=_with_control,
        read_report=read_report,
        values=(
            r"^\s*+expected: (?P<expected>.*)\n\s*+actual +: (?P<actual>.*)",
            r"\Agot:\n(?P<actual>(?s:.*?))\n?want(?: \(unordered\))?:\n(?P<expected>(?s:.*))",
            rf"(?i)(?:\bgot|\) =):? (?P<actual>.{{1,500}}?){_AND}{_WANT} (?P<expected>.+)",
            rf"(?i)\b{_WANT} (?P<expected>.{{1,500}}?){_AND}(?:got|actual):? (?P<actual>.+)",
        ),
        as_project=_as_project,
        without_own_tests=lambda written, before: (
            written.code if before.has(_TEST) else _without_own_tests(written)
        ),
        required_libraries=_required_libraries,
    ),
)
