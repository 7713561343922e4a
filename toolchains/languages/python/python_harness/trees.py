"""Reads a program's syntax tree without the module `ast`, which a plain program's Python does not load."""

from __future__ import annotations

import _ast
import _warnings
from typing import Any

_IGNORE_ALL = ("ignore", None, Warning, None, 0)


def nodes_of(source: bytes) -> list[Any] | None:
    """Returns every node, each before its children, or None if the source does not parse."""
    _warnings.filters.insert(0, _IGNORE_ALL)  # Warnings are left to the real compilation.
    try:
        nodes = [compile(source, "", "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    finally:
        del _warnings.filters[0]
    for node in nodes:
        for value in vars(node).values():
            if isinstance(value, _ast.AST):
                nodes.append(value)
            elif isinstance(value, list):
                nodes += [item for item in value if isinstance(item, _ast.AST)]
    return nodes
