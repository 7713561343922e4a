"""C++ programs in a batch: each is a namespace of one translation unit."""

import re
import signal
from collections.abc import Sequence

from toolchains.batch_members import file_stem
from toolchains.job import Ending, Step
from toolchains.outline import blank, declarations, mask, starts_in_code

_HEADERS = "#include <assert.h>\n#include <bits/stdc++.h>\n"
TEST = f"{_HEADERS}long f(long n) {{ return n * 3; }}\nint main() {{ assert(f(4) == EXPECTED); }}"

_INCLUDES = re.compile(r"\s*+#include ?<assert\.h>\s*+#include ?<bits/stdc\+\+\.h>")
# Any other name might clash with one of the C library's, which a namespace would hide.
_OUTLINE = re.compile(r"(?:using namespace std;)?[\w:<>,&* ]+\bf ?\(\);int main ?\(\)")
_MISLEADS_THE_MASK = re.compile(r"""R"|\w'|%:|<%|%>""")
_ODD_LINE_END = re.compile(r"\\[^\S\n]*+\n|\r")
_SYMBOL_NAME = re.compile(r'__asm__\("\w+"\)')
_REACHES_FURTHER = re.compile(r"#|\[\[|\b(?:_[_A-Z]\w*|asm|friend|typeid|source_location)\b")


def member(code: str, name: str) -> str | None:
    """Takes a program that has the two headers, a function `f` and a `main`, and nothing else."""
    includes = _INCLUDES.match(code)
    if not includes or _ODD_LINE_END.search(code) or starts_in_code(_MISLEADS_THE_MASK, code):
        return None
    body = blank(includes[0]) + code[includes.end() :].rstrip()
    outline = ";".join(declaration.head for declaration in declarations(body))
    if not (_OUTLINE.fullmatch(outline) and mask(body).endswith("}")):
        return None
    if _REACHES_FURTHER.search(mask(_SYMBOL_NAME.sub("", body))):
        return None
    return f"namespace {name} {{ {body[:-1]} return 0; }} }}\n"


def main(names: Sequence[str]) -> str:
    includes = "".join(f'#include "{file_stem(name)}.cpp"\n' for name in names)
    calls = "".join(f'if (!strcmp(argv[1], "{name}")) return {name}::main();\n' for name in names)
    return f"{_HEADERS}{includes}int main(int, char **argv) {{\n{calls}return 1;\n}}\n"


def is_doubtful(run: Step) -> bool:
    """A stray pointer may hit something else in another executable."""
    return run.ending is Ending.SIGNALLED and run.code != signal.SIGABRT
