"""Laying out a reply and test code that name no files as modules, in JavaScript or TypeScript.

The reply keeps its text, and gets one more line that hands over its declarations. Each module that the tests
import is a small file that stands for the reply, by way of `exports.cjs`.
"""

import json
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from graders.languages.testing import Pair, UnusableTestsError
from graders.syntax.outline import Role
from graders.syntax.source import Source
from toolchains.job import Files, SourceFile, TestFile, UnchangedFile, is_safe_name

_EXPORTS = UnchangedFile("_exports.cjs", Path(__file__).with_name("exports.cjs").read_text(encoding="utf-8"))
_HANDOVER = "\n;Object.assign(globalThis, { declaredByReply: { "
_LOCAL_IMPORT = re.compile(
    r"""\b(?:from|import|require|requireActual) ?\(?\s*+"""
    r"""["'`](?P<path>solution|\.\.?(?:/[^"'`\n]{0,200}+)?)["'`]"""
)
_BINDING = re.compile(
    r"(?:\b(?:const|let|var|import) (?P<required>[\w$]++)(?:: \w++)? ?= ?(?:await )?"
    r"|\bimport (?:\* as )?(?P<imported>[\w$]++)(?:, ?\{[^{}]*+\})? )\Z"
)
_DECLARES_VALUE = re.compile(
    r"(?:@[^\n]*+\s*+)*+(?:export (?:default )?)?"
    r"(?:async |abstract )?(?:function|class|const(?! enum)|let|var|enum)\b"
)
_NOT_THE_REPLYS = frozenset(
    """describe context suite it specify test xdescribe xit xtest before after beforeAll afterAll beforeEach
    afterEach expect assert should jest codeeval require module exports process console globalThis global
    undefined Array BigInt Boolean Date Error JSON Map Math Number Object Promise RangeError Reflect RegExp
    Set String Symbol TypeError""".split()  # noqa: SIM905
)
"""The globals that tests rely on. If a reply declares one of these names, that stays in its module."""
_MOST_MODULES = 50


def imports_solution(tests: Source) -> bool:
    return any(_local_imports(tests))


def as_project(extension: str, supplies: dict[str, str], pair: Pair) -> Files:
    """Lays out the reply and the tests as modules.

    `supplies` has the expression for each global, such as `assert`, that the tests need not import.
    """
    solution, tests = pair
    imports = {match["path"]: match for match in _local_imports(tests)}
    folder = "tests/" * min(8, max((path.count("..") for path in imports), default=0))
    shared = sorted(word for word in tests.words & solution.words if word.isidentifier())
    stand_ins = {
        _file_for(path, folder): _stand_in(_file_for(path, folder), _bound_name(match, tests), tests, shared)
        for path, match in list(imports.items())[:_MOST_MODULES]
    }
    free = [name for name in shared if name not in _NOT_THE_REPLYS]
    lines = [
        'const { makeGlobal, supply } = require("./_exports.cjs");',
        f"makeGlobal({json.dumps(free)});",
        *(f'supply("{name}", {value});' for name, value in supplies.items() if _is_free(name, tests)),
    ]
    globals_path = json.dumps(_path_to_top(folder, "_globals.cjs"))
    opening = f"import {globals_path};" if tests.imports else f"require({globals_path});"
    return (
        SourceFile(f"_reply.{extension}", _handing_over(solution)),
        _EXPORTS,
        UnchangedFile("_globals.cjs", "\n".join(lines) + "\n"),
        *(UnchangedFile(name, text) for name, text in stand_ins.items()),
        TestFile(f"{folder}reply.test.{extension}", f"{opening} {tests.code}\n"),
    )


def _local_imports(tests: Source) -> Iterator[re.Match[str]]:
    return (match for match in _LOCAL_IMPORT.finditer(tests.code) if not tests.is_quoted(match.start()))


def _is_free(name: str, tests: Source) -> bool:
    is_imported = any(name in tests.words_in(statement) for statement in tests.imports)
    return tests.has(rf"(?<![\w.$]){name}\b") and name not in tests.names and not is_imported


def _handing_over(solution: Source) -> str:
    """Appends the line that hands over the solution's declarations.

    A program that is edited and graded again has such a line already, which is replaced.
    """
    solution = solution.with_code(solution.code.partition(_HANDOVER)[0])
    names = dict.fromkeys(
        name
        for declaration in solution.declarations
        if declaration.role is not Role.PROTOTYPE and _DECLARES_VALUE.match(solution.masked_text(declaration))
        for name in declaration.names
        if name.replace("$", "_").isidentifier()
    )
    return f"{solution.code.rstrip()}{_HANDOVER}{', '.join(names)} }} }});\n"


def _file_for(path: str, folder: str) -> str:
    """Returns the file that Node loads when tests in this folder import this path."""
    if path == "solution":
        return "node_modules/solution.js"
    name = posixpath.normpath(folder + re.sub(r"(?:\A|(?<=/))(\.{0,2})\Z", r"\1/index", path, count=1))
    name = re.sub(r"\.tsx?\Z", ".js", name)
    name = name if re.search(r"\.(?:[cm]?js|jsx)\Z", name) else f"{name}.js"
    if path.endswith(".json") or not is_safe_name(name) or posixpath.basename(name).startswith("_"):
        raise UnusableTestsError(f"they import `{path}`, which is neither among them nor the reply")
    return name


def _bound_name(match: re.Match[str], tests: Source) -> str:
    """Returns the name that an import gives to the module as a whole, or to its default export."""
    binding = _BINDING.search(tests.masked, max(0, match.start() - 500), match.start())
    return (binding["required"] or binding["imported"]) if binding else ""


def _stand_in(file: str, name: str, tests: Source, members: list[str]) -> str:
    is_called = bool(name) and tests.has(rf"(?<![\w.$]){re.escape(name)}\s*+[(<]")
    wanted = json.dumps({"name": name, "isCalled": is_called, "members": members})
    exports = json.dumps(_path_to_top(posixpath.dirname(file), _EXPORTS.name))
    return f"module.exports = require({exports}).imported({wanted});\n"


def _path_to_top(folder: str, name: str) -> str:
    """Returns the path by which a file in this folder imports one in the top folder."""
    depth = len(Path(folder).parts)
    return "../" * depth + name if depth else f"./{name}"
