"""Reading Python with its own parser. Nothing here runs code."""

import ast
import re
import warnings
from collections.abc import Sequence
from itertools import accumulate

from graders.syntax.outline import Declaration, Role, Span, are_stubs

LONGEST = 300_000


def parsed(text: str) -> ast.Module | None:
    if len(text) > LONGEST:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def declarations(code: str) -> tuple[Declaration, ...] | None:
    """Returns the declarations of valid code, or None for invalid code."""
    tree = parsed(code)
    return _DeclarationReader(code).declarations(tree.body) if tree else None


class _DeclarationReader:
    def __init__(self, code: str) -> None:
        self._lines = re.findall(r"[^\r\n]*+(?:\r\n?|\n|\Z)", code)
        self._starts = [0, *accumulate(map(len, self._lines))]

    def declarations(self, statements: Sequence[ast.stmt]) -> tuple[Declaration, ...]:
        return tuple(map(self._declaration, statements))

    def _position(self, line: int, column: int) -> int:
        """Converts a line and a column to an offset in characters. `ast` counts columns in bytes."""
        text = self._lines[line - 1]
        return self._starts[line - 1] + (column if text.isascii() else len(text.encode()[:column].decode()))

    def _span(self, first: ast.stmt | ast.arg, last: ast.stmt | ast.arg) -> Span:
        decorators: list[ast.expr] = getattr(first, "decorator_list", [])
        start = self._position(decorators[0].lineno if decorators else first.lineno, first.col_offset)
        return Span(start, self._position(last.end_lineno or last.lineno, last.end_col_offset or 0))

    def _declaration(self, node: ast.stmt) -> Declaration:
        span = self._span(node, node)
        match node:
            case ast.ImportFrom(module="__future__"):
                return Declaration(*span, Role.OPENING)
            case ast.Import() | ast.ImportFrom():
                return Declaration(*span, Role.IMPORT)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                listed = [*node.args.posonlyargs, *node.args.args]
                return Declaration(
                    *span,
                    Role.FUNCTION,
                    (node.name,),
                    parameters=self._span(listed[0], listed[-1]) if listed else None,
                    body=self._span(node.body[0], node.body[-1]),
                    is_stub=all(map(_does_nothing, node.body)),
                )
            case ast.ClassDef():
                members = self.declarations(node.body)
                body = Span(members[0].start, span.end)
                return Declaration(
                    *span, Role.TYPE, (node.name,), body=body, members=members, is_stub=are_stubs(members)
                )
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda()):
                return Declaration(*span, Role.FUNCTION, (name,))
            case ast.Assign() | ast.AnnAssign():
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                bound = (
                    part for target in targets for part in ast.walk(target) if isinstance(part, ast.Name)
                )
                if names := tuple(variable.id for variable in bound if isinstance(variable.ctx, ast.Store)):
                    return Declaration(*span, Role.VARIABLE, names)
        return Declaration(*span)


def _does_nothing(statement: ast.stmt) -> bool:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or isinstance(statement, ast.Pass | ast.Import | ast.ImportFrom)
