"""Checks whether a problem's `test` can judge a reply. It is only parsed here, and never run."""

import ast
import re

from graders.languages.python import python_source

_CHECK = re.compile(r"^def check\(.*\).*:", re.MULTILINE)
_CHECKING = (ast.Call, ast.Assert, ast.Compare)


def flaw(test: str) -> str:
    """Returns why this test would fail or pass any reply, or an empty text if it would not."""
    if _CHECK.search(test) or len(test) > python_source.LONGEST:
        return ""
    tree = python_source.parsed(test)
    if tree is None:
        return "its 'test' is not Python, and human-eval's format is graded only in Python"
    if any(isinstance(node, _CHECKING) for node in ast.walk(tree)):
        return ""
    return "its 'test' checks nothing, and so would pass anything"
