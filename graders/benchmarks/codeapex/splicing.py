"""Puts a reply's function into a problem's program."""

import re

from graders.languages.profiles import parse
from graders.replies.joining import identity
from graders.syntax.outline import Declaration, Role
from graders.syntax.source import Source

GAP = re.compile(r"(//[ \t]*function start[^\n]*\n)(.*?)([ \t]*//[ \t]*function end)", re.DOTALL)
# C++14 took `gets` out of the headers. The C library still has it.
_GETS = 'extern "C" char *gets(char *); '


def function_name(declaration: str) -> str:
    """Returns the last word before the parameters, or an empty text if there is none."""
    words: list[str] = re.findall(r"\w+", declaration.partition("(")[0])
    return words[-1] if words else ""


def up_to_gap(context: str) -> str:
    gap = GAP.search(context)
    return context[: gap.end()] if gap else context


def splice(context: str, code: str) -> str:
    """Puts a reply's code into the gap of a problem's program.

    The reply's own `main` is left out, and so is whatever it repeats of the program around the gap.
    """
    given, source = parse(context, "cpp"), parse(code, "cpp")
    present = {name for declaration in given.declarations for name in _defined(declaration, given)}
    repeated = [
        declaration
        for declaration in source.declarations
        if (declaration.role is Role.FUNCTION and declaration.name == "main")
        or ((names := _defined(declaration, source)) and names <= present)
    ]
    kept = re.sub(r"\n\s*\n\s*\n", "\n\n", source.without(repeated).code).strip("\n")
    program = GAP.sub(lambda gap: f"{gap[1]}{kept}\n{gap[3]}", context, count=1)
    if re.search(r"(?<![\w.])gets ?\(", program):
        first = re.match(r"(?:\s*+#.*)*\n?", program)
        assert first
        return program[: first.end()] + _GETS + program[first.end() :]
    return program


def _defined(declaration: Declaration, source: Source) -> set[tuple[str, ...]]:
    """Returns what a declaration defines, if defining that twice would be an error."""
    if declaration.role is Role.FUNCTION and declaration.body:
        return {identity(declaration, source, "cpp")}
    is_type = declaration.role is Role.TYPE and "{" in source.masked_text(declaration)
    is_variable = declaration.role is Role.VARIABLE and "extern" not in declaration.modifiers
    return {(name,) for name in declaration.names} if is_type or is_variable else set()
