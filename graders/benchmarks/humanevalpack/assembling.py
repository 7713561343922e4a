"""Adds to a solution what the benchmark's harness adds, such as imports.

A model that continues a prompt cannot add imports itself.
"""

import re
from collections.abc import Callable

from graders.languages.go.syntax import single_imports
from graders.languages.profiles import parse
from graders.replies.continuation import Continued, with_openings_first
from graders.replies.joining import joined
from graders.replies.program import Program

_PYTHON = (
    "import collections, copy, datetime, functools, hashlib, heapq, itertools, math, re, statistics,"
    " string, sys; from typing import *; from collections import *\n"
)
_HEADERS = (
    "algorithm climits cstring deque iostream list map math.h numeric queue set sstream stack stdio.h"
    " stdlib.h string vector"
)
_GO_PACKAGES = (
    "bytes",
    "crypto/md5",
    "fmt",
    "math",
    "math/rand",
    "regexp",
    "sort",
    "strconv",
    "strings",
    "time",
)
_TESTIFY = "assert := assert.New(t)"
_EQUAL = """
type codeevalAssert struct{ t *testing.T }

func (a codeevalAssert) Equal(expected, actual interface{}, notes ...interface{}) {
	if !reflect.DeepEqual(expected, actual) {
		a.t.Errorf("expected %#v, got %#v", expected, actual)
	}
}
"""
"""A stand-in for the part of testify that the tests use, so that Go needs no library."""
_CRATES = {"rand::Rng": r"\brand::", "regex::Regex": r"\bRegex\b", "md5": r"\bmd5::"}


def closed(continued: Continued, language: str) -> Program:
    """Returns the program with its class closed, or without what a base model began after the function."""
    program = continued.program
    if continued.is_whole:
        return (
            program.changed(lambda code: f"{code}}}\n")
            if language == "java" and not program.is_cut_off
            else program
        )

    def ended(code: str) -> str:
        source = parse(code, language)
        if language == "java" and source.open_brackets == 1 and code.rstrip().endswith("}"):
            return f"{code}\n}}\n"
        last = source.declarations[-1] if source.declarations else None
        return (
            code[: last.start]
            if last and source.open_brackets > 0 and last.start >= continued.start
            else code
        )

    return program.changed(ended)


def prepared(code: str, tests: str, language: str) -> tuple[str, str]:
    prepare = _PREPARERS.get(language)
    return prepare(code, tests) if prepare else (code, tests)


def _python(code: str, tests: str) -> tuple[str, str]:
    return code if _PYTHON in code else with_openings_first(_PYTHON + code, "python"), tests


def _cpp(code: str, tests: str) -> tuple[str, str]:
    return "".join(
        f"#include<{name}>\n" for name in _HEADERS.split() if f"<{name}>" not in code
    ) + code, tests


def _rust(code: str, tests: str) -> tuple[str, str]:
    """Removes from a Rust program what its prompt has put there needlessly.

    Every prompt imports three crates, which few solutions use, and has an empty `main`.
    """
    code = joined([code.replace("fn main(){}", "", 1)], "rust") + "\n"
    for path, use in _CRATES.items():
        without = code.replace(f"use {path};\n", "")
        code = code if re.search(use, without + tests) else without
    return code, tests


def _go(code: str, tests: str) -> tuple[str, str]:
    if set(re.findall(r"\bassert\.(\w+)", tests)) <= {"New", "Equal"} and _TESTIFY in tests:
        tests = tests.replace(_TESTIFY, "assert := codeevalAssert{t}") + _EQUAL
        tests = tests.replace('"github.com/stretchr/testify/assert"', '"reflect"')
    return f"package main\n\n{_with_used_imports(code)}", _with_used_imports(tests)


def _with_used_imports(code: str) -> str:
    """Keeps only the imports that the code uses.

    Go refuses an unused import, and the prompt imports what the reference solution uses.
    """
    source = parse(code, "go")
    clauses = source.imports
    lines = [
        line
        for clause in clauses
        for line in single_imports(source.text(clause))
        if line.startswith("import")
    ]
    by_name: dict[str, str] = {}
    for line in (*lines, *(f'import "{path}"' for path in _GO_PACKAGES)):
        match = re.match(r'import ([\w.]+) "|.*?(\w+)(?:/v\d+)?"\s*(?://.*)?$', line)
        by_name.setdefault(match[1] or match[2] if match else "_", line)
    code = source.without(clauses).code
    used = {"_", ".", *re.findall(r"(?<![\w.])(\w++)\.[A-Z]", source.masked)}
    return "\n".join([*(line for name, line in by_name.items() if name in used), code.lstrip("\n")])


_PREPARERS: dict[str, Callable[[str, str], tuple[str, str]]] = {
    "python": _python,
    "cpp": _cpp,
    "rust": _rust,
    "go": _go,
}
