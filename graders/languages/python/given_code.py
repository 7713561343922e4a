"""The functions that a problem's prompt gives, and that its tests rely on."""

import ast
from functools import lru_cache

from graders.languages.python import python_source


@lru_cache(maxsize=256)
def with_given_functions(tests: str, prompt: str, entry_point: str) -> str:
    """Gives the tests their own copy of the prompt's functions, so that redefining one gains nothing."""
    if prompt.count("def ") < 2 or not (tree := python_source.parsed(prompt)):
        return tests
    functions = [statement for statement in tree.body if isinstance(statement, ast.FunctionDef)]
    if not functions or functions[-1].name != entry_point:
        return tests
    # A function that returns nothing may be a stub for the reply to write.
    given = [
        function
        for function in functions[:-1]
        if any(isinstance(node, ast.Return) for node in ast.walk(function))
    ]
    if not any(f"{function.name}(" in tests for function in given) or "__future__" in tests + prompt:
        return tests
    imports = [statement for statement in tree.body if isinstance(statement, ast.Import | ast.ImportFrom)]
    return f"{ast.unparse(ast.Module([*imports, *given], []))}\n{tests}"
