"""How a project is given to Jest, Mocha or `node:test`, and how their reports are read."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from graders.languages.frameworks import FrameworkProfile, ReportedResult, ReportedTest
from graders.languages.javascript import modules
from graders.languages.javascript.testing import FORM
from graders.languages.testing import Pair, UnusableTestsError
from graders.syntax.source import Source
from toolchains.job import Files, TestFile

_DECLARES_TEST = re.compile(
    r"(?<![\w.$])(?<!function )(x?(?:describe|it|test)|suite|specify)(?:\.\w++){0,2}+ ?(?:\(\s*+[\"'`\[]|`)"
)
_JEST = (
    r"(?<![\w.$])(?:jest\.\w|(?:describe|it|test)\.(?:each|concurrent|failing)\b|(?:before|after)All\()"
    r"|\)\s*+\.(?:not\s*+\.)?(?:resolves\b|rejects\b|to(?:Be|Equal|StrictEqual|Throw|Have|Match|Contain)\w*+\()"
)
_MOCHA = (
    r"\)\s*+\.(?:not\.)?to\s*+\.|\.should\s*+\.|\bthis\.(?:timeout|slow|retries|skip)\("
    r"|(?<![\w.$])(?:context|specify|suite) ?\(\"|\", (?:function ?)?\(?done\b"
)
_CHECKS = rf"{FORM.check}|\bexpect\b|\.should\b|\bdone\b"

_NODE_CHECKS = {
    name: f'require("assert").{name}(1, 2)'
    for name in ("equal", "strictEqual", "deepEqual", "deepStrictEqual")
}
_JEST_CHECKS = {
    **{
        name: f"expect(1).{name}(2)"
        for name in ("toBe", "toEqual", "toStrictEqual", "toBeCloseTo", "toBeGreaterThan")
    },
    **{name: f"expect(1).{name}()" for name in ("toBeFalsy", "toBeNull", "toBeUndefined")},
    **{name: f"expect([1]).{name}(2)" for name in ("toContain", "toContainEqual", "toHaveLength")},
    **{name: f"expect(() => 1).{name}()" for name in ("toThrow", "toThrowError")},
    "toBeTruthy": "expect(0).toBeTruthy()",
    "toMatch": 'expect("a").toMatch("b")',
    "toMatchObject": "expect({ a: 1 }).toMatchObject({ a: 2 })",
}
_CHAI_CHECKS = {
    **{
        name: f'require("chai").expect([1]).to.{name}([2])'
        for name in ("equal", "equals", "eq", "eql", "members")
    },
    **{name: f'require("chai").expect(1).to.be.{name}' for name in ("true", "false", "null", "undefined")},
    **{
        name: f'require("chai").assert.{name}(1, 2)'
        for name in ("strictEqual", "deepEqual", "isTrue", "isFalse")
    },
    "assert": 'require("chai").assert.equal(1, 2)',
    "deep": 'require("chai").expect([1]).to.deep.equal([2])',
    "throw": 'require("chai").expect(() => 1).to.throw()',
}
"""Maps a word that shows that the tests use an assertion to a failing call of that assertion."""
_CONTROL = """
;{describe}("{word}", () => {{ {test}{only}("{word}", () => {{
  const holds = (check) => {{ try {{ check(); return true; }} catch {{ return false; }} }};
  if (![{checks}].some(holds)) throw "This test is added to the others, and must fail.";
}}); }});
"""


def _imports(source: Source, package: str) -> bool:
    pattern = rf"""\b(?:from|import|require) ?\(?["'](?:{package})["'/]"""
    return any(not source.is_quoted(match.start()) for match in re.finditer(pattern, source.code))


def _defines(source: Source, name: str) -> bool:
    return any(function.name == name for function in source.functions)


def _declares_tests(source: Source) -> bool:
    called = {match[1] for match in _DECLARES_TEST.finditer(source.masked)}
    is_declared = bool(called) and not any(_defines(source, name) for name in called)
    return is_declared and not re.search(FORM.frameworks, source.code)


def _needs_jest(source: Source) -> bool:
    is_for_another = _imports(source, "node:test|chai|mocha") or re.search(FORM.frameworks, source.code)
    uses_jest = _imports(source, "@jest/globals") or (source.has(_JEST) and not _defines(source, "expect"))
    return uses_jest and not is_for_another


def _needs_mocha(source: Source) -> bool:
    is_for_another = _imports(source, "node:test") or re.search(FORM.frameworks, source.code)
    uses_mocha = _imports(source, "chai|mocha") or (source.has(_MOCHA) and not _defines(source, "expect"))
    return uses_mocha and not is_for_another and not _needs_jest(source)


def _fits_any_runner(source: Source) -> bool:
    """Returns whether the tests use only `describe`, `it` and Node's assertions."""
    return _declares_tests(source) and not (
        _imports(source, "node:test") or _needs_jest(source) or _needs_mocha(source)
    )


def _with_control(api: str, false_checks: Mapping[str, str], files: Files, word: str) -> Files:
    """Adds a control test to each test file. `api` is the object that has `describe` and `it`.

    The control fails only if each of its false checks does.
    """
    tests = [file for file in files if isinstance(file, TestFile)]

    def with_more(file: TestFile) -> TestFile:
        words, text = set(re.findall(r"\w+", file.text)), file.text
        if not _DECLARES_TEST.search(text) and "node:test" not in text:
            text += f'\n;{api}.it("the checks in {file.name}", () => {{}});\n'
        used = (
            check for table in (_NODE_CHECKS, false_checks) for key, check in table.items() if key in words
        )
        checks = ", ".join(f"() => {check}" for check in used)
        has_focus = api == "globalThis" and re.search(r"(?m)^\s*+(?:\w++\.only\b|f(?:it|describe)\()", text)
        only = ".only" if has_focus else ""
        control = _CONTROL.format(
            describe=f"{api}.describe", test=f"{api}.it", only=only, word=word, checks=checks
        )
        return TestFile(file.name, text + control)

    return (*(file for file in files if file not in tests), *map(with_more, tests))


def _read_report(report: str) -> list[ReportedTest] | None:
    """Reads what toolchains/languages/javascript/runners/job.cjs writes."""
    try:
        return [
            ReportedTest(str(test["name"]), ReportedResult[test["result"].upper()], _message(test))
            for test in json.loads(report)
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None


def _message(test: Mapping[str, object]) -> str:
    values = f"\n\nExpected: {test['expected']}\nActual: {test['actual']}" if "expected" in test else ""
    return f"{test.get('message', '')}{values}"


def _as_project(extension: str, supplies: dict[str, str], pair: Pair) -> Files:
    if not pair.tests.has(_CHECKS):
        raise UnusableTestsError("they make no check that could fail the program")
    if any(source.has(r"</[\w.]*+>|/>") for source in pair):
        raise UnusableTestsError("they need a transform for JSX, which is not supported")
    return modules.as_project(extension, {"assert": 'require("assert")', **supplies}, pair)


def frameworks_for(extension: str, suffix: str, sources: str) -> tuple[FrameworkProfile, ...]:
    """Returns the three runners.

    Node's own needs no install, so it comes first and runs tests that fit all.
    """
    node_test = FrameworkProfile(
        toolchain=f"node-test{suffix}",
        is_written_for=lambda source: _imports(source, "node:test") or _fits_any_runner(source),
        sources=sources,
        test_files=r"(?:.*/)?(?:[^/]*[._-](?:test|spec)|test(?:[_-][^/]*)?)\.[cm]?[jt]sx?"
        r"|(?:.*/)?(?:tests?|spec|__tests__)/.*",
        configuration=r"(?:.*/)?(?:package\.json|[jt]sconfig[^/]*\.json|(?:jest|babel)\.[^/]*"
        r"|\.(?:babelrc|mocharc)[^/]*|setupTests\.[^/]*|[^/]*\.snap|(?:__mocks__|__snapshots__|node_modules)/.*)",
        with_control=partial(_with_control, 'require("node:test")', {}),
        read_report=_read_report,
        values=(r"^Expected: (?P<expected>.*)\nActual: (?P<actual>.*)\Z",),
        as_project=partial(_as_project, extension, {}),
    )
    mocha = replace(
        node_test,
        toolchain=f"mocha{suffix}",
        is_written_for=lambda source: _needs_mocha(source) or _fits_any_runner(source),
        with_control=partial(_with_control, "globalThis", _CHAI_CHECKS),
        as_project=partial(
            _as_project, extension, {"expect": 'require("chai").expect', "chai": 'require("chai")'}
        ),
    )
    jest = replace(
        node_test,
        toolchain=f"jest{suffix}",
        is_written_for=lambda source: _needs_jest(source) or _fits_any_runner(source),
        with_control=partial(_with_control, "globalThis", _JEST_CHECKS),
    )
    return node_test, mocha, jest


FRAMEWORKS = frameworks_for("js", "", r"(?!(?:.*/)?node_modules/).*\.(?:[cm]?js|jsx)")
