"""Reads test code to find what it defines, what it uses, and what it leaves to a runner."""

from __future__ import annotations

import ast
import builtins
import os
import sys
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from types import CodeType, ModuleType
from typing import NamedTuple

from .instrumenting import SOLUTIONS, Function, can_fail, name_of
from .plain import PURE_MODULES

BUILTINS = frozenset(name for name in vars(builtins) if not name.startswith("__"))
_STANDARD = frozenset({"pytest", "unittest", "sys", "os", "time", *PURE_MODULES}).union(
    getattr(sys, "stdlib_module_names", ())
)
_ALIASES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot"}
_CONVERSIONS = {"bool", "dict", "float", "frozenset", "int", "list", "range", "set", "str", "tuple"}


class UnusableTestsError(Exception):
    """The tests cannot judge a program. The message says why."""


class TestOutline(NamedTuple):
    """The names that test code uses, binds and imports, as its syntax tree shows them."""

    used: set[str]
    bound: set[str]
    attributes: dict[str, set[str]]
    """The attributes that it uses of each name. Those of other expressions are under the empty name."""
    imports: dict[str, list[str]]
    """The names that it imports from each module."""
    imported: set[str]
    """The names that its imports bind."""
    words: set[str]
    """The words in its strings, which `getattr` or `eval` may use as names."""
    assigned: set[str]
    """The attributes that it sets."""
    functions: dict[str, bool]
    """For each function, whether it holds a check."""
    classes: dict[str, CodeType | None]
    """For each class that the program may use, the code that defines it."""
    provided: set[str]
    """The names that it defines and never uses, which must be meant for the program."""
    asked_builtins: set[str]
    """The built-in names that it may expect the program to define, as in `assert sum(10, 15) == 6`."""

    def take(self, node: ast.AST) -> None:
        if isinstance(node, ast.Name):
            (self.used if isinstance(node.ctx, ast.Load) else self.bound).add(node.id)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            self.words.add(node.value.partition("(")[0])
        elif isinstance(node, ast.Attribute):
            self.attributes.setdefault(getattr(node.value, "id", ""), set()).add(node.attr)
            self.assigned.update([] if isinstance(node.ctx, ast.Load) else [node.attr])
        elif isinstance(node, (*Function, ast.ClassDef)):
            self.bound.add(node.name)
        elif isinstance(node, ast.arg):
            self.bound.add(node.arg)
        elif isinstance(node, ast.ExceptHandler) and node.name:
            self.bound.add(node.name)
        elif isinstance(node, ast.ImportFrom):
            self.imports.setdefault(node.module or "", []).extend(alias.name for alias in node.names)
            self.imported.update(alias.asname or alias.name for alias in node.names)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                self.imports.setdefault(alias.name, [])
                self.imported.add(alias.asname or alias.name.partition(".")[0])

    def modules_for(self, program: ModuleType) -> list[str]:
        """Returns the names under which the tests import the program."""
        return [
            name
            for name, taken in self.imports.items()
            if name in SOLUTIONS or ("." not in name and is_unknown(name) and _has_all(program, taken))
        ]

    def unimported_modules(self) -> dict[str, str]:
        """Returns the modules that the tests seem to use without an import, keyed by the name used."""
        names = self.attributes.keys() & (_STANDARD | _ALIASES.keys())
        return {name: _ALIASES.get(name, name) for name in sorted(names - self.bound)}

    def forgotten_imports(self, program_names: set[str]) -> dict[str, ModuleType]:
        """Imports the modules that the tests use without an import, and returns them by name.

        If the program binds such a name itself, such as `queue`, the module is used only if it has every
        attribute that the tests need.
        """
        modules = {}
        for name, full_name in self.unimported_modules().items():
            try:
                module = import_module(full_name)
            except ImportError:
                if name in program_names or name in _ALIASES:
                    continue
                raise
            if name not in program_names or all(
                hasattr(module, attribute) for attribute in self.attributes[name]
            ):
                modules[name] = module
        return modules

    def starred(self) -> set[str]:
        """Returns the names that `import *` may bring from libraries."""
        starred = [module for module, taken in self.imports.items() if "*" in taken]
        standard = [module for module in starred if module.partition(".")[0] in _STANDARD | {"numpy"}]
        return {name for module in standard for name in dir(import_module(module))}

    def asked_classes(self) -> set[str]:
        """Returns the classes that the tests expect the program to define, going by their capital letter."""
        names = self.used - self.bound - BUILTINS
        for module, taken in self.imports.items():
            if module.partition(".")[0] not in _STANDARD:
                names |= {*taken, *self.attributes.get(module, ())}
        return {name for name in names if name[0].isupper() and name != "Solution"}


def is_unknown(module: str) -> bool:
    root = module.partition(".")[0]
    return root.isidentifier() and root not in sys.modules and find_spec(root) is None


def is_local(module: str) -> bool:
    """Returns whether a module is one of the further files in the job's folder."""
    root = module.partition(".")[0]
    return (
        root not in SOLUTIONS and is_unknown(root) and (os.path.isdir(root) or os.path.isfile(f"{root}.py"))
    )


def survey_of(tree: ast.Module, nodes: list[ast.AST]) -> TestOutline:
    """Outlines code that is not yet instrumented, given all its nodes. The caller adds the classes."""
    statements = list(_top_level(tree.body))
    functions = {
        statement.name: can_fail(statement) for statement in statements if isinstance(statement, Function)
    }
    survey = TestOutline(set(), set(), {}, {}, set(), set(), set(), functions, {}, set(), set())
    for node in nodes:
        survey.take(node)
    survey.bound.update(survey.imported)
    variables = (name_of(target) for statement in statements for target in getattr(statement, "targets", ()))
    helpers = (name for name, has_check in functions.items() if not (has_check or name.startswith("test")))
    survey.provided.update({*variables, *helpers} - survey.used - {"", "check"})
    survey.asked_builtins.update(_asked_builtins(nodes, survey))
    return survey


def _asked_builtins(nodes: list[ast.AST], survey: TestOutline) -> set[str]:
    """Returns the built-in names that the tests may expect the program to define.

    A built-in that is applied to another's result is only a tool of the tests. If the tests need any other
    name from the program, so is each built-in that appears outside the assertions that use only built-ins.
    """
    free = survey.used - survey.bound
    if not (candidates := free & BUILTINS):
        return set()
    calls = [node for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)]
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    if (
        free - BUILTINS - survey.unimported_modules().keys() - {"__name__"}
        or any(name_of(call) in parameters for call in calls)
        or any(taken != ["*"] for module, taken in survey.imports.items() if module not in _STANDARD)
    ):
        assertions = (_names_in(node.test) for node in nodes if isinstance(node, ast.Assert))
        alone = {
            name for names in assertions if all(mention.id in BUILTINS for mention in names) for name in names
        }
        candidates -= {node.id for node in nodes if isinstance(node, ast.Name) and node not in alone}
    functions = free & BUILTINS - _CONVERSIONS
    origins = {name: {name} for name in functions}
    for node in nodes if candidates else ():
        if isinstance(node, ast.Assign):
            called = {name.id for name in _names_in(node.value)} & functions
            origins.update({name.id: called for target in node.targets for name in _names_in(target)})
    for call in calls:
        if name_of(call) in candidates:
            inner = (name.id for argument in call.args for name in _names_in(argument))
            if any(origins.get(name, set()) - {name_of(call)} for name in inner):
                candidates.discard(name_of(call))
    return candidates


def _names_in(node: ast.AST) -> list[ast.Name]:
    return [inner for inner in ast.walk(node) if isinstance(inner, ast.Name)]


def classes_in(tree: ast.Module) -> dict[str, ast.ClassDef]:
    return {
        statement.name: statement
        for statement in _top_level(tree.body)
        if isinstance(statement, ast.ClassDef)
    }


def _has_all(program: ModuleType, names: list[str]) -> bool:
    return bool(names) and all(hasattr(program, name) for name in names)


def _top_level(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in statements:
        yield statement
        if isinstance(statement, (ast.If, ast.Try)):
            yield from _top_level(statement.body + statement.orelse)
