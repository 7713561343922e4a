"""Builds several D programs as one executable, in which each is a module.

A module's unit test returns at once unless it is the program that was asked for.
"""

import re
from collections.abc import Sequence

from toolchains.batch_members import file_stem, named_in
from toolchains.outline import blank, declarations, mask, starts_in_code

TEST = "long f(long n) { return n * 3; }\nunittest { assert(f(4) == EXPECTED); }\nvoid main() {}"

# These modules are allowed because they run no code when a program starts.
_MODULES = (
    r"(?:std\.(?:algorithm|array|ascii|conv|format|math|range|stdio|string|typecons|uni|utf)|core\.stdc)"
)
_IMPORT = re.compile(rf"\bimport {_MODULES}(?:\.\w+)?(?: ?: ?[\w, ]+)?;")
_OUTLINE = re.compile(r"(?:[\w!()\[\] ]+ \w+ ?\(\);)+unittest;void main ?\(\)")
_MISLEADS_THE_MASK = re.compile(r'`|\b[qrx]"|\bq\{|/\+')
_UNSAFE_IN_BATCH = re.compile(
    r"[#@]|\b(?:__\w+|asm|class|core|extern|import|interface|mixin|module|pragma|shared|std|struct|this|typeid)\b"
    r"|\b(?:mangleof|ptr|stringof|union)\b|= *void\b"
)
_EMPTY_MAIN = re.compile(r"void main ?\(\)\s*\{\s*\}\s*\Z")
_GUARD = (
    "{{ import core.runtime : Runtime; import core.stdc.string : strcmp;"
    ' if (strcmp(Runtime.cArgs.argv[1], "{}")) return; }}'
)
_COUNT = re.compile(r"\d+(?= modules (?:passed|FAILED) unittests$)", re.MULTILINE)
_MAY_MISS_MAIN = re.compile("End of File|undefined identifier")
"""Matches the errors that may read otherwise in a program that still has its `main`."""
_MOST_ERRORS = 20
"""A build of one program stops at this many errors."""


def member(code: str, name: str) -> str | None:
    """Adds the guard to a program's unit test, or returns None if it cannot join a batch.

    It must have only standard imports, functions, one unit test and an empty `main`.
    """
    masked = _IMPORT.sub(lambda match: blank(match[0]), mask(code))
    if starts_in_code(_MISLEADS_THE_MASK, code) or _UNSAFE_IN_BATCH.search(masked):
        return None
    declared, empty_main = declarations(masked), _EMPTY_MAIN.search(masked)
    if not (empty_main and _OUTLINE.fullmatch(";".join(declaration.head for declaration in declared))):
        return None
    if re.search(r"\bmain\b", masked[: empty_main.start()]):
        return None
    inside = masked.index("{", declared[-2].start) + 1
    return code[:inside] + _GUARD.format(name) + code[inside : empty_main.start()]


def main(names: Sequence[str]) -> str:
    return "void main() {}"


def own_output(output: str) -> str:
    """Corrects the count of modules in a program's output, which includes the rest of its batch."""
    return _COUNT.sub("1", output)


def own_errors(output: str, names: Sequence[str]) -> dict[str, str]:
    """Returns the errors of each member, none of which imports another.

    Members share only the library's templates. An error in one of those is reported once, and so nothing
    counts unless every line of the output is about a member's own file.
    """
    owners = {f"{file_stem(name)}.d": name for name in names}
    texts = dict.fromkeys(names, "")
    for line in output.splitlines(keepends=True):
        if (name := owners.get(line.partition("(")[0])) is None or named_in(line) != {name}:
            return {}
        texts[name] += line
    return {
        name: text
        for name, text in texts.items()
        if 0 < text.count("): Error: ") < _MOST_ERRORS and not _MAY_MISS_MAIN.search(text)
    }
