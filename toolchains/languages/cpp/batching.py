"""Builds several C++ programs as one executable, in which each is a namespace of one translation unit."""

import re
import signal
from collections import Counter
from collections.abc import Sequence

from toolchains.batch_members import file_stem, named_in
from toolchains.job import Ending, Step
from toolchains.outline import blank, declarations, mask, starts_in_code

_HEADERS = "#include <assert.h>\n#include <bits/stdc++.h>\n"
TEST = f"{_HEADERS}long f(long n) {{ return n * 3; }}\nint main() {{ assert(f(4) == EXPECTED); }}"

_INCLUDES = re.compile(r"\s*+#include ?<assert\.h>\s*+#include ?<bits/stdc\+\+\.h>")
# The function must be `f`. Another name might clash with the C library's, and a namespace would hide that.
_OUTLINE = re.compile(r"(?:using namespace std;)?[\w:<>,&* ]+\bf ?\(\);int main ?\(\)")
_MISLEADS_THE_MASK = re.compile(r"""R"|\w'|%:|<%|%>""")
_ODD_LINE_END = re.compile(r"\\[^\S\n]*+\n|\r")
_OWN_DECLARATION = re.compile(r'extern [\w *]+\bcodeeval_\w+\([\w *,.]+\) __asm__\("\w+"\)')
_UNSAFE_IN_BATCH = re.compile(r"#|\[\[|\b(?:_[_A-Z]\w*|asm|extern|friend|typeid|source_location)\b")
_OWN_GLOBAL = re.compile(r"::\s*+f\b|\bmain\b[^\0]*\bmain\b")
_MAYBE_GLOBAL = re.compile(r"(?<!\bstd)::")
"""Matches what may be `::max`, which finds `std::max` only if `using namespace std` is global."""

_MARK = """namespace batched_mark{number} {{ using Proof = decltype(::{name}::batched_end);
[[deprecated]] Proof seen; }} int *batched_use{number} = &::batched_mark{number}::seen;"""
"""GCC warns of this only if its parser has left a member's namespace at its end, and not before or after."""
_ABOUT_THE_MAIN_FILE = re.compile(r"(?m)((?:^main\.cpp:.*\n(?: ++\d*+ *+\|.*\n)*+)++)")
_MARK_SEEN = re.compile(r"warning: .batched_mark(\d+)::seen. is deprecated")
_INCLUDED_FROM = re.compile(r"(?m)^In file included from .*\n(?: ++from .*\n)*+")
_ERROR = re.compile(r"(?m)^(\S+?):\d+:\d+: error: ")
_NOT_AS_ALONE = re.compile(r"warning: |\bmain\.cpp|batched_")
"""Matches what a build alone may not print."""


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
    masked = mask(_OWN_DECLARATION.sub("", body))
    if _UNSAFE_IN_BATCH.search(masked) or _OWN_GLOBAL.search(masked):
        return None
    if outline.startswith("using ") and _MAYBE_GLOBAL.search(masked):
        return None
    return f"namespace {name} {{ {body[:-1]} return 0; }}\nint batched_end; }}\n"


def main(names: Sequence[str]) -> str:
    includes = "".join(
        f'#include "{file_stem(name)}.cpp"\n{_MARK.format(number=number, name=name)}\n'
        for number, name in enumerate(names)
    )
    calls = "".join(f'if (!strcmp(argv[1], "{name}")) return {name}::main();\n' for name in names)
    return f"{_HEADERS}{includes}int main(int, char **argv) {{\n{calls}return 1;\n}}\n"


def own_errors(output: str, names: Sequence[str]) -> dict[str, str]:
    """Returns the errors of each member whose first is in its own file, and that has all between its marks.

    No member counts after one that has misled the parser, and so may have declared something for all. Nor
    does any from the first template that cannot be instantiated, since GCC reports that only once.
    """
    pieces = _ABOUT_THE_MAIN_FILE.split(_INCLUDED_FROM.sub("", output))
    texts, about_marks = pieces[::2], pieces[1::2]
    mentions = Counter(name for text in texts for name in named_in(text))
    errors, number = {}, 0
    for text, after in zip(texts, about_marks, strict=False):
        marks = list(map(int, _MARK_SEEN.findall(after)))
        is_in_step = bool(marks) and marks == list(range(number, number + len(marks)))
        if not is_in_step or _ERROR.search(after) or "In instantiation of" in text:
            break
        name, first = names[number], _ERROR.search(text)
        is_own = first and first[1] == f"{file_stem(name)}.cpp" and named_in(text) == {name}
        if is_own and mentions[name] == 1 and not _NOT_AS_ALONE.search(text):
            errors[name] = text
        number += len(marks)
    return errors


def is_doubtful(run: Step) -> bool:
    """Returns whether a run's crash may depend on its batch, where a stray pointer hits other memory."""
    return run.ending is Ending.SIGNALLED and run.code != signal.SIGABRT
