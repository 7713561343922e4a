"""Hashes code in a way that ignores its layout and comments, so that near-copies can be found."""

import ast
import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from textwrap import indent

from graders.languages.profiles import parse
from graders.languages.python import python_source

_TOKEN = re.compile(r"\w++|\+\+|--|\S")


def code_digest(code: str, language: str) -> bytes:
    """Returns a digest that two programs share if they differ only in layout, comments and docstrings."""
    text = (language == "python" and _python_tree(code)) or "\0".join(_tokens(code, language))
    return hashlib.sha256(text.encode(errors="replace")).digest()


def _python_tree(code: str) -> str:
    """Dumps the syntax tree without docstrings.

    Returns "" if the code is neither a module nor a function body.
    """
    tree = python_source.parsed(code) or python_source.parsed(f"def _():\n{indent(code, ' ')}")
    for node in ast.walk(tree) if tree else ():
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = (statement for statement in body if not _is_bare_constant(statement))
    with suppress(RecursionError, ValueError):
        return ast.dump(tree) if tree else ""
    return ""


def _is_bare_constant(statement: ast.AST) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _tokens(code: str, language: str) -> Iterator[str]:
    """Yields the code's tokens. A literal is one token, so the white space in it counts."""
    source, position = parse(code, language), 0
    for literal in source.literals:
        yield from _TOKEN.findall(source.masked, position, literal.start)
        yield source.text(literal)
        position = literal.end
    yield from _TOKEN.findall(source.masked, position)
