"""Rewrites test code so that it records each of its checks in the ledger."""

from __future__ import annotations

import ast
from types import CodeType
from typing import TypeVar

SOLUTIONS = ("solution", "main", "program", "submission", "candidate", "answer", "your_module", "user_code")
"""The names under which tests import the module that they test."""
Node = TypeVar("Node", bound=ast.AST)
Function = (ast.FunctionDef, ast.AsyncFunctionDef)

_LEDGER = "\0ledger"
"""A constant that is later replaced by the ledger. If that had a name, the program could reach it."""
_RUNNERS = ("unittest.main", "pytest.main")
_EXITS = ("exit", "quit", "_exit")
_CATCH_ALL = ("Exception", "BaseException", "AssertionError")


def instrumented(tree: ast.Module) -> ast.Module:
    # A list of tests may leave the word `assert` out.
    tree.body = [
        ast.copy_location(ast.Assert(statement.value), statement)
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Compare)
        else statement
        for statement in tree.body
    ]
    result: ast.Module = _Instrumenter().visit(tree)
    return ast.fix_missing_locations(result)


def recording_in(ledger: object, code: CodeType) -> CodeType:
    """Connects compiled instrumented code with its ledger."""
    constants = [
        recording_in(ledger, constant) if type(constant) is CodeType else constant
        for constant in code.co_consts
    ]
    return code.replace(
        co_consts=tuple(
            ledger if type(constant) is str and constant == _LEDGER else constant for constant in constants
        )
    )


def name_of(node: ast.AST) -> str:
    """Returns the last name of an expression such as `self.assertEqual`, or of a call of it."""
    node = node.func if isinstance(node, ast.Call) else node
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def can_fail(node: ast.AST) -> bool:
    """Returns whether code holds any check."""
    return any(
        isinstance(inner, ast.Assert) or _is_asserting(inner) or _fails(inner) for inner in ast.walk(node)
    )


def _is_asserting(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and name_of(node).startswith("assert")


def _expects_exception(node: ast.AST) -> bool:
    return name_of(node).startswith(("assertRaises", "assertWarns", "raises", "warns"))


def _fails(node: ast.AST) -> bool:
    """Returns whether a node fails the tests once it is reached."""
    if isinstance(node, ast.Assert):
        return isinstance(node.test, ast.Constant) and not node.test.value
    if isinstance(node, ast.Call) and name_of(node) in _EXITS:
        return bool(node.args) and getattr(node.args[0], "value", True) not in (0, None)
    return isinstance(node, ast.Raise) or (isinstance(node, ast.Call) and name_of(node) == "fail")


def _ledger(method: str, *arguments: object) -> ast.Call:
    given = [argument if isinstance(argument, ast.expr) else ast.Constant(argument) for argument in arguments]  # type: ignore[arg-type]
    return ast.Call(ast.Attribute(ast.Constant(_LEDGER), method, ast.Load()), given, [])


def _noted(value: ast.expr, role: str = "") -> ast.expr:
    is_noted = isinstance(value, ast.Constant) or (
        isinstance(value, ast.Call) and name_of(value) == "compared"
    )
    is_exempt = isinstance(value, ast.Starred) or (is_noted and not role)
    return value if is_exempt else ast.copy_location(_ledger("compared", value, role), value)


def _noted_pair(left: ast.expr, right: ast.expr) -> list[ast.expr]:
    """Wraps two compared values so that they are noted as the actual and the expected one.

    The value that the tests wrote out is the expected one, and by default that is the second.
    """
    calls = [any(isinstance(node, ast.Call) for node in ast.walk(side)) for side in (left, right)]
    is_swapped = calls == [False, True] or isinstance(left, ast.Constant) or "expect" in name_of(left)
    roles = ("expected", "actual") if is_swapped else ("actual", "expected")
    return [_noted(left, roles[0]), _noted(right, roles[1])]


def _showing_values(test: ast.expr) -> ast.expr:
    """Rewrites a condition to note its actual and expected values, if its form shows which they are."""
    if isinstance(test, ast.Compare) and len(test.ops) == 1:
        left = test.left
        difference = left.args[0] if isinstance(left, ast.Call) and name_of(left) in ("abs", "fabs") else None
        if isinstance(test.ops[0], (ast.Eq, ast.Is)):
            test.left, test.comparators[0] = _noted_pair(left, test.comparators[0])
        elif isinstance(difference, ast.BinOp) and isinstance(difference.op, ast.Sub):
            difference.left, difference.right = _noted_pair(difference.left, difference.right)
    elif isinstance(test, ast.Call) and name_of(test) == "isclose" and len(test.args) > 1:
        test.args[:2] = _noted_pair(*test.args[:2])
    elif isinstance(test, ast.Call) and name_of(test) not in ("all", "any", "isinstance"):
        return ast.Compare(ast.Constant(True), [ast.Eq()], [_truth(test, expected=True)])
    elif isinstance(test, ast.UnaryOp) and isinstance(test.operand, ast.Call):
        test.operand = _truth(test.operand, expected=False) if isinstance(test.op, ast.Not) else test.operand
    return test


def _truth(call: ast.expr, *, expected: bool) -> ast.expr:
    both = ast.Tuple(_noted_pair(ast.Constant(expected), call), ast.Load())
    return ast.UnaryOp(ast.Not(), ast.UnaryOp(ast.Not(), ast.Subscript(both, ast.Constant(1), ast.Load())))


class _Instrumenter(ast.NodeTransformer):
    def __init__(self) -> None:
        self._may_raise = False

    def visit_List(self, node: ast.List) -> ast.AST:
        return node if all(type(item) is ast.Constant for item in node.elts) else self.generic_visit(node)

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        if isinstance(node.test, ast.Tuple) and node.test.elts:  # A tuple would always be true.
            node.test = node.test.elts[0]
        node.test = _showing_values(node.test)
        return self._as_check(self._within(node))

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.AST]:
        call = node.value
        if isinstance(call, ast.Call) and len(call.args) > 1 and ast.unparse(call.func) == "pytest.raises":
            return [self._counting(node), self._within(node, may_raise=True)]
        if not (isinstance(call, ast.Call) and _is_asserting(call)):
            return self.generic_visit(node)
        is_equality = name_of(call).lower().endswith(("equal", "equals")) and "Not" not in name_of(call)
        pair = _noted_pair(*call.args[:2]) if is_equality and len(call.args) > 1 else []
        call.args = [*pair, *map(_noted, call.args[len(pair) :])]
        return self._as_check(self._within(node))

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        sides = (node.left, *node.comparators)
        node.left, *node.comparators = map(_noted, sides)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Sub):
            node.left, node.right = _noted(node.left), _noted(node.right)
        return node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        """Drops `from solution import *`, which would let the program's names replace the tests' own.

        The tests find the program's names anyway.
        """
        is_needless = node.module in SOLUTIONS and node.names[0].name == "*"
        return ast.copy_location(ast.Pass(), node) if is_needless else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """Removes the tests' own call of a runner, since the harness runs them."""
        if name_of(node) == "main" and ast.unparse(node.func) in _RUNNERS:
            return ast.copy_location(ast.Constant(0), node)
        if name_of(node) in _EXITS and node.args and not isinstance(node.args[0], ast.Constant):
            is_verdict = name_of(node.args[0]) != "main"
            counting = ast.BoolOp(ast.Or(), [_ledger("count"), node.args[0]])
            node.args[0] = counting if is_verdict else node.args[0]
        return self.generic_visit(node)

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.AST]:
        is_check = any(map(_fails, ast.walk(node))) and "__name__" not in ast.dump(node.test)
        return [self._counting(node), self._within(node)] if is_check else self.generic_visit(node)

    def visit_Try(self, node: ast.Try) -> ast.AST | list[ast.AST]:
        is_check = any(map(_fails, ast.walk(node)))
        is_specific = all(
            handler.type and name_of(handler.type) not in _CATCH_ALL for handler in node.handlers
        )
        self._within(node, may_raise=is_check or (is_specific and bool(node.handlers)))
        return [self._counting(node), node] if is_check else node

    def visit_With(self, node: ast.With) -> ast.AST | list[ast.AST]:
        if not any(_expects_exception(item.context_expr) for item in node.items):
            return self.generic_visit(node)
        return [self._counting(node), self._within(node, may_raise=True)]

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        entering = ast.Expr(_ledger("enter", node.name))
        for inner in ast.walk(entering):
            ast.copy_location(inner, node)
        # A test that fails unless it returns early is a check, as with `except ValueError: return`.
        last = node.body[-1]
        is_check = node.name.startswith("test") and _fails(last.value if isinstance(last, ast.Expr) else last)
        is_check = is_check and any(isinstance(inner, ast.Return) for inner in ast.walk(node))
        self.generic_visit(node)
        node.body[:0] = [entering, self._counting(node)] if is_check else [entering]
        return node

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> ast.AST:
        return self.visit_FunctionDef(node)

    def _within(self, node: Node, *, may_raise: bool = False) -> Node:
        before, self._may_raise = self._may_raise, self._may_raise or may_raise
        self.generic_visit(node)
        self._may_raise = before
        return node

    def _as_check(self, statement: ast.stmt) -> ast.AST:
        checking = ast.With([ast.withitem(_ledger("check", self._may_raise))], [statement])
        return ast.copy_location(checking, statement)

    def _counting(self, place: ast.AST) -> ast.stmt:
        return ast.copy_location(ast.Expr(_ledger("count")), place)
