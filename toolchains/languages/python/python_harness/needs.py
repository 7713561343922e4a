"""Decides whether test code needs to share a process with the program. The reply has no say in that."""

from __future__ import annotations

import ast

from .discovery import BUILTINS, TestOutline, is_unknown
from .instrumenting import SOLUTIONS, Function, name_of
from .plain import PURE_MODULES

_SEPARABLE_MODULES = {*PURE_MODULES, *SOLUTIONS, "pytest", "unittest", "sys"}
_OF_SYS = {"exit", "float_info", "maxsize", "maxunicode", "path", "version_info"}
_SHARING_BUILTINS = {"open", "input", "eval", "exec", "globals", "locals", "vars", "dir", "setattr", "help"}
FIXTURES = {
    *("capsys", "capsysbinary", "capfd", "capfdbinary", "caplog", "recwarn", "monkeypatch", "mocker"),
    *("tmp_path", "tmp_path_factory", "tmpdir", "tmpdir_factory"),
}
_SHARING_NAMES = {
    *("mock", "patch", "Mock", "MagicMock", "MonkeyPatch", "StringIO", "redirect_stdout", "importorskip"),
    *("warns", "deprecated_call", "assertWarns", "assertWarnsRegex", "assertLogs", "assertNoLogs"),
    *("seed", "setstate", "set_state", "getcontext", "setcontext", "localcontext", "shares_memory"),
}
"""These names reach the state of a process: its modules, streams, warnings, random numbers and memory."""
_HARMLESS_SPECIAL_NAMES = {"__name__", "__main__", "__class__", "__file__"}


def shares_state(survey: TestOutline, nodes: list[ast.AST]) -> bool:
    """Returns whether the tests do more with the program than pass it values and look at its results."""
    free = survey.used - survey.bound
    attributes = set().union(*survey.attributes.values())
    taken = {part for module, names in survey.imports.items() for part in (*module.split("."), *names)}
    special = {name for name in attributes | survey.words | free if name[:2] == name[-2:] == "__"}
    libraries = {
        name
        for node in nodes
        if isinstance(node, (ast.Import, ast.ImportFrom))
        for name in _library_names(node)
    } | survey.unimported_modules().keys()
    return bool(
        free & _SHARING_BUILTINS
        or (survey.used | survey.bound | survey.words) & FIXTURES
        or (free | attributes | taken) & _SHARING_NAMES
        or {*survey.attributes.get("sys", ()), *survey.imports.get("sys", ())} - _OF_SYS
        or {name for name in special if name.strip("_")} - _HARMLESS_SPECIAL_NAMES
        or any(_shares_state(node, libraries) for node in nodes)
        or _hands_over_function(nodes, libraries | BUILTINS)
    )


def imports_stateful_module(survey: TestOutline) -> bool:
    """Returns whether the tests import a module that may have a state which they share with the program.

    A module that cannot be found does not count: it is the program's, or else the tests fail either way.
    """
    roots = {name.partition(".")[0] for name in (*survey.imports, *survey.unimported_modules().values())}
    return not all(map(is_unknown, roots - _SEPARABLE_MODULES))


def _library_names(node: ast.Import | ast.ImportFrom) -> list[str]:
    module = getattr(node, "module", None)
    aliases = (alias for alias in node.names if (module or alias.name).split(".")[0] not in SOLUTIONS)
    return [alias.asname or alias.name.partition(".")[0] for alias in aliases]


def _shares_state(node: ast.AST, libraries: set[str]) -> bool:
    if isinstance(node, ast.ClassDef):
        bases = {name_of(base) for base in node.bases} - {"object"}
        return not (bases == {"TestCase"} or (node.name.startswith("Test") and not bases))
    if isinstance(node, ast.Attribute):
        return not isinstance(node.ctx, ast.Load) and _root_of(node) in libraries
    if isinstance(node, Function):
        roots = set(map(_root_of, node.decorator_list))
        return isinstance(node, ast.AsyncFunctionDef) or bool(roots - libraries - BUILTINS)
    return isinstance(node, ast.Global)


def _hands_over_function(nodes: list[ast.AST], tools: set[str]) -> bool:
    """Returns whether the program may be passed a function of the tests', which it could inspect."""
    defined = {node.name for node in nodes if isinstance(node, Function)}
    defined -= {
        node.arg for node in nodes if isinstance(node, ast.arg)
    }  # a fixture's name stands for its value
    functions = {node for node in nodes if isinstance(node, ast.Lambda) or getattr(node, "id", "") in defined}
    for node in nodes if functions else ():
        if isinstance(node, ast.Call):
            functions.discard(node.func)
            if _root_of(node) in tools and name_of(node) != "parametrize":
                functions -= {*node.args, *(keyword.value for keyword in node.keywords)}
            elif name_of(node).startswith("assertRaises"):
                functions -= set(node.args[:2])
    return bool(functions)


def _root_of(node: ast.AST) -> str:
    """Returns the first name of an expression such as `pytest.mark.skip("why")`."""
    while isinstance(node, (ast.Attribute, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return name_of(node)
