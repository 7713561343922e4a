"""Builds several Swift programs as one executable, in which each is a file of one module.

Each program's functions are made private to its file.
"""

import re
from collections.abc import Sequence

from toolchains.outline import declarations, mask

TEST = "func f(n: Int) -> Int { n * 3 }\nassert(f(n: 4) == EXPECTED)"

_IMPORT = re.compile(r"^import Foundation$", re.MULTILINE)
_FUNCTION = re.compile(
    r"(?:import Foundation )*(?:@_silgen_name\(\) )?func (?:\w+|== ?)\(\)(?: -> [\w<>()\[\]:,?. ]+)?"
)
_CALLS = re.compile(r"[\w.]+\(\)(?: [\w.]+\(\))*")
_MISLEADS_THE_MASK = re.compile(r'"""|/\*|#"|\\\([^)\n]{0,200}"')
_UNSAFE_IN_BATCH = re.compile(
    r"#|@(?!_silgen_name|escaping)|\b(?:class|enum|extension|import|operator|program|protocol|struct|CommandLine)\b"
)


def member(code: str, name: str) -> str | None:
    """Rewrites a program for a batch, or returns None if it cannot join one.

    It must have only functions and one stretch of top-level calls, which becomes a function too.
    """
    code = code.rstrip().removesuffix(";") + ";"
    masked = mask(code)
    if _MISLEADS_THE_MASK.search(code) or _UNSAFE_IN_BATCH.search(_IMPORT.sub("", masked)):
        return None
    pieces, shape = [], ""  # the shape has an "f" for each function and a "c" for each stretch of calls
    for declaration in declarations(code):
        start, end = declaration.start, declaration.end
        is_function = bool(_FUNCTION.fullmatch(declaration.head))
        if not (is_function or _CALLS.fullmatch(declaration.head)):
            return None
        if is_function:
            keyword = masked.index("func", start)
            closing = " }; " if shape.endswith("c") else ""
            pieces.append(f"{closing}{code[start:keyword]}fileprivate {code[keyword:end]}")
        else:
            opening = "" if shape.endswith("c") else f" ; func {name}() {{ "
            pieces.append(opening + code[start:end])
        shape += "f" if is_function else "c"
    if not re.fullmatch("f+c+f*", shape):
        return None
    return "".join(pieces) + ("\n}\n" if shape.endswith("c") else "\n")


def main(names: Sequence[str]) -> str:
    cases = "".join(f'case "{name}": {name}()\n' for name in names)
    return f"switch CommandLine.arguments[1] {{\n{cases}default: fatalError()\n}}\n"


def kind(code: str) -> str:
    """Returns "Foundation" if the program imports it, so that only such programs share a batch.

    Once one file of a module imports Foundation, its methods on strings are visible in every file.
    """
    return "Foundation" if _IMPORT.search(mask(code)) else ""
