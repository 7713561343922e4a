"""Go programs in a batch: each is a file of one package, and its two functions carry its name."""

import re
from collections.abc import Sequence

from toolchains.outline import declarations, mask

TEST = """package f_test
import "testing"
func f(n int) int { return n * 3 }
func TestF(t *testing.T) { candidate := f; if candidate(4) != EXPECTED { t.Fail() } }"""

# These do nothing when a program starts.
_PACKAGES = {"fmt", "math", "os", "sort", "strconv", "strings", "testing", "unicode", "unicode/utf8"}
_PACKAGE = re.compile(r"\s*+package (f_test|main)\b")
_OWN_NAME = re.compile(r"\b(?:f|TestF)\b")
_OWN_NAME_IN_ITS_PLACE = re.compile(r"(?<=\bfunc )(?:f|TestF)\b|(?<=\bcandidate := )f\b")
_REACHES_FURTHER = re.compile(r'`|"""|//(?:go:|line )|/\*line |%T|%#v|\b(?:main|Args|Testing)\b')


def member(code: str, name: str) -> str | None:
    """Takes a program that has standard imports, a function `f` that only its test names, and that test."""
    masked, package = mask(code), _PACKAGE.match(code)
    if not package or _REACHES_FURTHER.search(code, package.end()):
        return None
    outline = " ".join(declaration.head for declaration in declarations(code))
    if re.findall(r"\b(?:const|func|type|var)\b ?\w*", outline) != ["func f", "func TestF"]:
        return None
    ends = [found.end() for found in _OWN_NAME_IN_ITS_PLACE.finditer(masked)]
    imports = re.findall(r'"([^"]*)"', code[: ends[0]]) if ends else [""]
    if not _PACKAGES.issuperset(imports) or len(ends) != 3 or len(_OWN_NAME.findall(masked)) != 3:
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
