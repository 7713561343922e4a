"""D programs in a batch: each is a module, whose unit test returns at once unless it is the one to run."""

import re
from collections.abc import Sequence

from toolchains.outline import blank, declarations, mask, starts_in_code

TEST = "long f(long n) { return n * 3; }\nunittest { assert(f(4) == EXPECTED); }\nvoid main() {}"

# These do nothing when a program starts.
_MODULES = (
    r"(?:std\.(?:algorithm|array|ascii|conv|format|math|range|stdio|string|typecons|uni|utf)|core\.stdc)"
)
_IMPORT = re.compile(rf"\bimport {_MODULES}(?:\.\w+)?(?: ?: ?[\w, ]+)?;")
_OUTLINE = re.compile(r"(?:[\w!()\[\] ]+ \w+ ?\(\);)+unittest;void main ?\(\)")
_MISLEADS_THE_MASK = re.compile(r'`|\b[qrx]"|\bq\{|/\+')
_REACHES_FURTHER = re.compile(
    r"[#@]|\b(?:__\w+|asm|class|core|extern|import|interface|mixin|module|pragma|shared|std|struct|this|typeid)\b"
    r"|\b(?:mangleof|ptr|stringof|union)\b|= *void\b"
)
_EMPTY_MAIN = re.compile(r"void main ?\(\)\s*\{\s*\}\s*\Z")
_GUARD = (
    "{{ import core.runtime : Runtime; import core.stdc.string : strcmp;"
    ' if (strcmp(Runtime.cArgs.argv[1], "{}")) return; }}'
)
_COUNT = re.compile(r"\d+(?= modules (?:passed|FAILED) unittests$)", re.MULTILINE)


def member(code: str, name: str) -> str | None:
    """Takes a program that has standard imports, functions, one unit test and an empty `main`."""
    masked = _IMPORT.sub(lambda found: blank(found[0]), mask(code))
    if starts_in_code(_MISLEADS_THE_MASK, code) or _REACHES_FURTHER.search(masked):
        return None
    found, empty_main = declarations(masked), _EMPTY_MAIN.search(masked)
    if not (empty_main and _OUTLINE.fullmatch(";".join(declaration.head for declaration in found))):
        return None
    inside = masked.index("{", found[-2].start) + 1
    return code[:inside] + _GUARD.format(name) + code[inside : empty_main.start()]


def main(names: Sequence[str]) -> str:
    return "void main() {}"


def own_output(output: str) -> str:
    """The runtime has counted the other members' modules too."""
    return _COUNT.sub("1", output)
