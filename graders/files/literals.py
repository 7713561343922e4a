"""Parses a list or an object that a cell holds as text, in JSON or as Python and pandas write it."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

_LONGEST = 5_000_000
"""The longest text that is parsed as Python, whose syntax tree takes a hundred times the text's size."""
_ITEM_END = re.compile(r"""("(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'|[})])(?=(\s++(?:["'{]|array\())?)""")


def parsed(text: str) -> Any:
    """Returns the list or dictionary that the text spells, or else the text itself. Nothing is run."""
    if not text.lstrip().startswith(("[", "{", "(", "array(")):
        return text
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    # NumPy puts no commas between an array's items, and Python would read two strings as one.
    with_commas = _ITEM_END.sub(lambda end: end[1] + ("," if end[2] else ""), text[:_LONGEST].strip())
    with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        value = ast.literal_eval(_WithoutArrays().visit(ast.parse(with_commas, mode="eval")))
        if isinstance(value, list | tuple | dict) and len(text) <= _LONGEST:
            return list(value) if isinstance(value, tuple) else value
    return text


def unquoted(text: str) -> str:
    """Returns the text that a JSON string spells, or else the text itself."""
    if text.startswith('"'):
        with suppress(ValueError):
            return str(json.loads(text))
    return text


class _WithoutArrays(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        is_array = isinstance(node.func, ast.Name) and node.func.id == "array" and len(node.args) == 1
        return self.generic_visit(node.args[0]) if is_array else node
