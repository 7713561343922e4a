"""How test code in JavaScript checks, fails and reports."""

import json
import re
from collections.abc import Iterator
from functools import partial

from graders.languages.javascript import modules
from graders.languages.testing import (
    FAILING_EXIT,
    Convention,
    Form,
    Pair,
    with_lines,
)
from graders.syntax.source import Edit, Source

CONVENTION = Convention(
    failure=r"ERR_ASSERTION",
    statement=r';require("fs").writeSync(2, `\nreport-${process.env.VARIABLE} TEXT\n`);',
)

_ASSERTION = re.compile(r"(?<![\w.$])(?<!function )(?:console\.assert|assert(?:\.\w++){0,2}+)(?=\()")
_INLINE_ASSERT = re.compile(r"""\brequire\(["'](?:node:)?assert(/strict)?["']\)(?=(?:\.\w++){0,2}+\()""")
_BRANCH = re.compile(r"\b(?:if|switch|catch|on|once|setTimeout) ?\(|\b(?:else|catch|try)\b|\?|&&|\|\|")
_MOST_DUE = 500


def adapt(pair: Pair) -> Pair:
    solution, tests = pair
    tests = tests.with_code(
        _INLINE_ASSERT.sub(lambda match: "assert.strict" if match[1] else "assert", tests.code)
    )
    tests = tests.edited(_logging_handlers(tests))
    imported = re.findall(r"\w+", " ".join(re.findall(r".*(?:require|import).*", tests.code)))
    is_bound = "assert" in {*tests.names, *solution.names, *imported}
    is_forgotten = tests.has(r"(?<![\w.])assert[.(]") and not is_bound
    imports = 'const assert = require("node:assert");' if is_forgotten else ""
    is_own = any(function.name == "assert" for function in tests.functions)
    counted = [call for call in _ASSERTION.finditer(tests.masked) if not (is_own and call[0] == "assert")]
    due = ", ".join(dict.fromkeys(_text_of(tests, call) for call in _unconditional(tests, counted)))
    opening = f"{imports} codeeval.expect([{due}]);".lstrip()
    return Pair(solution, with_lines(tests.edited(_counting(tests, call) for call in counted), opening))


def _logging_handlers(tests: Source) -> Iterator[Edit]:
    """Yields edits that remove each `.catch` that only logs, so that a rejection fails the program."""
    for match in re.finditer(r"\.catch\((?=[^\n]{0,40}?\s*+console\.)", tests.masked):
        end = tests.closing(match.end() - 1) + 1
        if not re.search(r"assert|throw|exit", tests.masked[match.end() : end]):
            yield Edit(match.start(), end, "")


def _unconditional(tests: Source, calls: list[re.Match[str]]) -> Iterator[re.Match[str]]:
    """Yields the assertions that must run: those outside every branch, handler and named function."""
    optional = [(function.start, function.end) for function in tests.functions if not _is_test(function.name)]
    for match in _BRANCH.finditer(tests.masked):
        end = tests.closing(match.end() - 1) + 1 if match[0].endswith("(") else match.end()
        brace = re.compile(r"\s*+\{").match(tests.masked, end)
        semicolon = tests.masked.find(";", end)
        line_end = len(tests.masked) if semicolon < 0 else semicolon
        optional.append((match.start(), tests.closing(brace.end() - 1) if brace else line_end))
    for call in calls[:_MOST_DUE]:
        is_trap = re.compile(r"\S*?(?:fail\(|\((?:false|0)\b)").match(tests.masked, call.start())
        if not is_trap and not any(start <= call.start() < end for start, end in optional):
            yield call


def _is_test(name: str) -> bool:
    return name.lower().startswith(("test", "main", "run"))


def _text_of(tests: Source, call: re.Match[str]) -> str:
    return json.dumps(" ".join(tests.code[call.start() : tests.closing(call.end()) + 1][:2000].split()))


def _counting(tests: Source, call: re.Match[str]) -> Edit:
    text = _text_of(tests, call)
    counted = (
        f"codeeval.assert({text})" if call[0] == "console.assert" else f"codeeval.counted({text}, {call[0]})"
    )
    return Edit(*call.span(), counted)


FORM = Form(
    check=r"\bcodeeval\.(?:counted|assert)\(|\bassert\b|\bthrow\b|\bexitCode\b|" + FAILING_EXIT,
    frameworks=r"""(?<=["'])(?:vitest|ava|tape|uvu|bun:test|@playwright/test)(?=["'])|\bjasmine\.|\bDeno\.test\b""",
    exit=r"\bprocess\.exit\b",
    own_exit="codeeval.exit",
    helpers="",
    passes_functions=True,
    script=";codeeval.start(COUNTS);\nBODY\n;codeeval.end();",
    forbids_redeclaring=True,
    adapt=adapt,
    imports_solution=modules.imports_solution,
    # A function that is assigned straight to `exports` has no name by which tests in its file could call it.
    module=r"(?m)^export\b"
    r"|^(?:module\.)?exports(?:\.[\w$]++)? ?= ?(?:async )?(?:function\b|class\b|\(|[\w$]++ ?=>)",
    as_project=partial(modules.as_project, "js", {}),
)
