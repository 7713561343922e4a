"""Builds several Go programs as one executable, in which each is a file of one package.

Each program's two functions get its name as a suffix, so that they do not clash.
"""

import re
from collections.abc import Sequence

from toolchains.outline import declarations, mask

TEST = """package f_test
import "testing"
func f(n int) int { return n * 3 }
func TestF(t *testing.T) { candidate := f; if candidate(4) != EXPECTED { t.Fail() } }"""

# These packages are allowed because they run no code when a program starts.
_PACKAGES = {"fmt", "math", "os", "sort", "strconv", "strings", "testing", "unicode", "unicode/utf8"}
_PACKAGE = re.compile(r"\s*+package (f_test|main)\b")
_FUNCTION_NAME = re.compile(r"\b(?:f|TestF)\b")
_EXPECTED_FUNCTION_NAME = re.compile(r"(?<=\bfunc )(?:f|TestF)\b|(?<=\bcandidate := )f\b")
_UNSAFE_IN_BATCH = re.compile(r'`|"""|//(?:go:|line )|/\*line |%T|%#v|\b(?:main|Args|Testing)\b')


def member(code: str, name: str) -> str | None:
    """Renames a program's functions, or returns None if it cannot join a batch.

    It must have only standard imports, a function `f` and one test, and only the test may name `f`.
    """
    masked, package = mask(code), _PACKAGE.match(code)
    if not package or _UNSAFE_IN_BATCH.search(code, package.end()):
        return None
    outline = " ".join(declaration.head for declaration in declarations(code))
    if re.findall(r"\b(?:const|func|type|var)\b ?\w*", outline) != ["func f", "func TestF"]:
        return None
    ends = [match.end() for match in _EXPECTED_FUNCTION_NAME.finditer(masked)]
    imports = re.findall(r'"([^"]*)"', code[: ends[0]]) if ends else [""]
    if not _PACKAGES.issuperset(imports) or len(ends) != 3 or len(_FUNCTION_NAME.findall(masked)) != 3:
        return None
    for end in reversed(ends):
        code = f"{code[:end]}_{name}{code[end:]}"
    return f"{code[: package.start(1)]}main{code[package.end(1) :]}"


def main(names: Sequence[str]) -> str:
    tests = "".join(f'"{name}": TestF_{name},\n' for name in names)
    return f"""package main
import ("os"; "testing")
func main() {{
    test := map[string]func(*testing.T){{\n{tests}}}[os.Args[1]]
    matches := func(_, _ string) (bool, error) {{ return true, nil }}
    testing.Main(matches, []testing.InternalTest{{{{Name: "TestF", F: test}}}}, nil, nil)
}}
"""
