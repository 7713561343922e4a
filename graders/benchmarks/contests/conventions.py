"""Gives a contest program what it may rely on from the publishers' harnesses or the contests' judges."""

import ast
import re

from graders.languages.python import python_source

_MACRO = "ONLINE_JUDGE"
_FIRST_INCLUDES = re.compile(r"(?:\s*+#\s?include\s?<[^>\n]*+>[ \t\r]*+\n)*+")
_PROPERTY = f'System.getProperty("{_MACRO}"'
_FUNCTION = "_program"


def on_online_judge(code: str, language: str) -> str:
    """Defines ONLINE_JUDGE as Codeforces does. Without it, many programs read the author's local files."""
    if _MACRO not in code:
        return code
    if language in ("java", "kotlin"):
        return code.replace(f"{_PROPERTY})", f'{_PROPERTY}, "true")')
    if language == "csharp":
        return f"#define {_MACRO}\n{code}"
    if language in ("c", "cpp") and (includes := _FIRST_INCLUDES.match(code)):
        # A precompiled header can only stand in for includes that come first.
        return f"{includes[0]}#define {_MACRO} 1\n{code[includes.end() :]}"
    return code


def counts_on_numpy(code: str) -> bool:
    """Says whether Python code uses the name `np` without binding it."""
    if not (re.search(r"\bnp\b", code) and (tree := python_source.parsed(code))):
        return False
    nodes = list(ast.walk(tree))
    uses = {type(node.ctx) for node in nodes if isinstance(node, ast.Name) and node.id == "np"}
    is_imported = any(isinstance(node, ast.alias) and node.asname == "np" for node in nodes)
    is_parameter = any(isinstance(node, ast.arg) and node.arg == "np" for node in nodes)
    return uses == {ast.Load} and not (is_imported or is_parameter)


def as_function_body(code: str) -> str | None:
    """Puts a Python script into a function, where it may `return` and its variables may be `nonlocal`.

    Returns None if that could make no difference.
    """
    tree = python_source.parsed(code)
    nodes = list(ast.walk(tree)) if tree else []
    if tree is None or not any(isinstance(node, ast.Return | ast.Nonlocal) for node in nodes):
        return None
    outside = list(filter(_must_be_at_top, tree.body))
    inside = [statement for statement in tree.body if not _must_be_at_top(statement)]
    # The script's own assignments must reach the variables that its functions declare global.
    if shared := sorted({name for node in nodes if isinstance(node, ast.Global) for name in node.names}):
        inside.insert(0, ast.Global(shared))
    function, call = ast.parse(f"def {_FUNCTION}(): pass\n{_FUNCTION}()").body
    assert isinstance(function, ast.FunctionDef)
    function.body = inside
    try:
        return ast.unparse(ast.Module([*outside, function, call], []))
    except (RecursionError, ValueError):
        return None


def _must_be_at_top(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and (
        statement.module == "__future__" or statement.names[0].name == "*"
    )
