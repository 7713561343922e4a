"""Builds several C++ programs as one executable, in which each is a namespace of one translation unit."""

import re
import signal
from collections.abc import Sequence

from toolchains.batch_members import file_stem
from toolchains.job import Ending, Step
from toolchains.outline import blank, declarations, mask, starts_in_code

_HEADERS = "#include <assert.h>\n#include <bits/stdc++.h>\n"
TEST = f"{_HEADERS}long f(long n) {{ return n * 3; }}\nint main() {{ assert(f(4) == EXPECTED); }}"

_INCLUDES = re.compile(r"\s*+#include ?<assert\.h>\s*+#include ?<bits/stdc\+\+\.h>")
# The function must be `f`. Another name might clash with the C library's, and a namespace would hide that.
_OUTLINE = re.compile(r"(?:using namespace std;)?[\w:<>,&* ]+\bf ?\(\);int main ?\(\)")
_MISLEADS_THE_MASK = re.compile(r"""R"|\w'|%:|<%|%>""")
_ODD_LINE_END = re.compile(r"\\[^\S\n]*+\n|\r")
_SYMBOL_NAME = re.compile(r'__asm__\("\w+"\)')
_UNSAFE_IN_BATCH = re.compile(r"#|\[\[|\b(?:_[_A-Z]\w*|asm|friend|typeid|source_location)\b")


def member(code: str, name: str) -> str | None:
    """Wraps a program in a namespace, or returns None if it cannot join a batch.

    It must have the two headers, a function `f` and a `main`, and nothing else.
    """
    includes = _INCLUDES.match(code)
    if not includes or _ODD_LINE_END.search(code) or starts_in_code(_MISLEADS_THE_MASK, code):
        return None
    body = blank(includes[0]) + code[includes.end() :].rstrip()
    outline = ";".join(declaration.head for declaration in declarations(body))
    if not (_OUTLINE.fullmatch(outline) and mask(body).endswith("}")):
        return None
    if _UNSAFE_IN_BATCH.search(mask(_SYMBOL_NAME.sub("", body))):
        return None
    return f"namespace {name} {{ {body[:-1]} return 0; }} }}\n"


def main(names: Sequence[str]) -> str:
    includes = "".join(f'#include "{file_stem(name)}.cpp"\n' for name in names)
    calls = "".join(f'if (!strcmp(argv[1], "{name}")) return {name}::main();\n' for name in names)
    return f"{_HEADERS}{includes}int main(int, char **argv) {{\n{calls}return 1;\n}}\n"


def is_doubtful(run: Step) -> bool:
    """Returns whether a run's crash may depend on its batch, where a stray pointer hits other memory."""
    return run.ending is Ending.SIGNALLED and run.code != signal.SIGABRT
