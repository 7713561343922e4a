"""Finding the standard names that a reply shadows in a test file, by way of `import *`."""

import ast
import builtins
import sys

from graders.languages.frameworks import Shadow
from graders.languages.testing import Pair


def shadows_in(pair: Pair) -> list[Shadow]:
    """Returns the built-in and standard names that the reply defines, and that the tests rely on."""
    if not pair.tests.has(r"\bimport \*"):
        return []
    try:
        reply, tests = ast.parse(pair.solution.code), ast.parse(pair.tests.code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    defined = _definitions(reply)
    imports = {name: f"from builtins import {name}" for name in _applied_to_results(tests, set(defined))}
    imports |= _standard_imports(tests)
    return [
        Shadow(name, imports[name], _ignores_its_arguments(defined[name]))
        for name in sorted(imports.keys() & defined.keys() - _definitions(tests).keys())
    ]


def _definitions(module: ast.Module) -> dict[str, ast.AST]:
    definitions: dict[str, ast.AST] = {}
    for statement in module.body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            definitions[statement.name] = statement
        elif isinstance(statement, ast.Assign):
            definitions |= {name: statement.value for target in statement.targets for name in _names(target)}
    return definitions


def _applied_to_results(tests: ast.Module, defined: set[str]) -> set[str]:
    """Returns the built-in functions that the tests apply to a result of the reply.

    Any other built-in name may be the very function that the tests ask for.
    """
    nodes, results = list(ast.walk(tests)), defined - vars(builtins).keys()
    for node in nodes:
        if isinstance(node, ast.Assign) and _names(node.value) & results:
            results.update(*map(_names, node.targets))
    return {
        node.func.id
        for node in nodes
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in vars(builtins)
        if any(_names(argument) & results for argument in node.args)
    }


def _standard_imports(tests: ast.Module) -> dict[str, str]:
    """Maps each name that the tests import from the standard library to the statement that imports it."""
    return {
        alias.asname or alias.name.partition(".")[0]: ast.unparse(statement)
        for statement in tests.body
        if isinstance(statement, ast.Import | ast.ImportFrom) and not getattr(statement, "level", 0)
        for alias in statement.names
        if getattr(statement, "module", alias.name).partition(".")[0] in sys.stdlib_module_names
    }


def _ignores_its_arguments(definition: ast.AST) -> bool:
    if not isinstance(definition, ast.FunctionDef | ast.Lambda):
        return False
    parameters = {node.arg for node in ast.walk(definition.args) if isinstance(node, ast.arg)}
    return parameters.isdisjoint(_names(definition))


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
