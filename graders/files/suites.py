"""Reads tests in the shapes that datasets give them."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from graders.files import literals, nested
from graders.files.entries import Converted, Entry
from graders.files.spool import Spool
from graders.model.suite import NEXT_PIECE, CallTest, StdinTest, Suite
from toolchains.blob import Blob
from toolchains.languages.python.python_harness import values

_INPUTS = ("input", "inputs", "stdin", "args", "arguments")
_OUTPUTS = ("output", "outputs", "expected_output", "expected", "stdout")
_OF_MBPP = ("test_imports", "test_setup_code", "test_list")
_INSERT = "#<INSERT>"
_PLACEHOLDERS = ("null", "nan", "n/a", "<na>")
"""The texts that tools write into an empty cell. Run as test code, each would fail every reply."""
_SHAPES = "its tests must be a list of {input, output}, an object with `inputs` and `outputs`, or code"
_LIKE_DATA = re.compile(r"""\s*+(?:\[\s*+\{\s*+["']|\{\s*+["']\w++["']\s*+:)""")
_FENCED = re.compile(r"```\w*+\n((?:(?!```).)*+)```", re.DOTALL)
_IMPORT = re.compile(r"(?:import|from|use|using|require|#include) .*")
_DEFINED = re.compile(r"(?m)^(?:async )?(?:def|class|func|fn|function|int|void) (\w+)")


class SuiteBuilder:
    """Collects the tests of one entry, from any number of its fields."""

    def __init__(self, entry: Entry, spool: Spool, entry_point: str = "") -> None:
        self._entry, self._spool = entry, spool
        self.entry_point = entry_point
        self.has_unwrapped = False
        self._prelude = ""
        self._code: list[str] = []
        self._stdin_tests: list[StdinTest] = []
        self._call_tests: list[CallTest] = []

    @property
    def count(self) -> int:
        """Returns the number of stdin and call tests so far."""
        return len(self._stdin_tests) + len(self._call_tests)

    @property
    def is_empty(self) -> bool:
        return not (self.count or self._code)

    def add(self, value: Any) -> None:
        """Adds tests, given as code, lines of code, a list of tests, or lists of inputs and outputs."""
        value = literals.parsed(literals.unquoted(value)) if isinstance(value, str) else value
        if isinstance(value, dict) and "test_list" in value:  # a row of MBPP's
            self._code.append("\n".join(self.code_of(value.get(name)) for name in _OF_MBPP).strip("\n"))
        elif isinstance(value, dict) and isinstance(value.get("code"), str):
            self._add_around(value["code"])
        elif isinstance(value, dict):
            self._add_columns(value)
        elif isinstance(value, list) and not all(isinstance(line, str) for line in value):
            self.add_each(value)
        elif isinstance(value, str) and _LIKE_DATA.match(value):
            raise self._entry.error(_SHAPES)
        elif isinstance(value, list) and _have_same_names(value):
            imports = [line for line in value if _IMPORT.fullmatch(line)]
            self._code += (self.code_of([*imports, piece]) for piece in value if piece not in imports)
        elif code := self.code_of(value):
            self._code.append(code)

    def _add_around(self, code: str) -> None:
        """Adds SandboxFusion's test code, which may mark the place where the reply goes."""
        self._prelude, _, tests = code.rpartition(_INSERT)
        self._code += filter(None, [self.code_of(tests)])

    def code_of(self, value: Any) -> str:
        value = literals.parsed(value) if isinstance(value, str) else value
        is_lines = isinstance(value, list) and all(isinstance(line, str) for line in value)
        code = self._entry.as_text("\n".join(value) if is_lines else value, "tests").strip("\r\n").rstrip()
        if code.strip().lower() in _PLACEHOLDERS:
            return ""
        return fenced[1] if (fenced := _FENCED.fullmatch(code)) else code

    def add_each(self, tests: Iterable[Any]) -> None:
        """Adds tests of the form {input, output}, which are call tests if their `testtype` says so."""
        tests = list(tests)
        are_wrapped = all(isinstance(test, dict) and _is_one_item(test.get("output")) for test in tests)
        for test in tests:
            given, wanted = self._sides(test)
            if isinstance(given, dict) and isinstance(wanted, dict) and "stdout" in wanted:
                given, wanted = given.get("stdin") or "", wanted["stdout"]
            self.entry_point = function_in(self._entry, test) or self.entry_point
            if test.get("fn_name") and "testtype" not in test:
                self._add_call(self._arguments(given), wanted[0] if are_wrapped else wanted)
            elif isinstance(test.get("testtype"), str) and test["testtype"].startswith("function"):
                self._add_call(
                    [self._json(line) for line in str(given).strip().split("\n")], self._json(wanted)
                )
            elif self.entry_point and not _are_texts(given, wanted):
                self._add_call(self._arguments(given), wanted)
            else:
                self._add_stdin(given, wanted)

    def suite(self, setup: str = "") -> Suite | None:
        """Returns the tests, or None if there are none. `setup` is code that goes before test code."""
        if sum(map(bool, (self._code, self._stdin_tests, self._call_tests))) > 1:
            raise self._entry.error("its tests are of several kinds. Choose one column with --tests-column")
        if self._call_tests and not self.entry_point:
            raise self._entry.error("its tests call a function, and no `entry_point` or `fn_name` names it")
        if self._stdin_tests:
            return Suite(stdin_tests=tuple(self._stdin_tests))
        if self._call_tests:
            return Suite(call_tests=tuple(self._call_tests), entry_point=self.entry_point)
        code = NEXT_PIECE.join(f"{setup}\n{piece}".lstrip("\n") for piece in self._code)
        suite = Suite(self._spool.blob(code), entry_point=self.entry_point, prelude=self._prelude.strip("\n"))
        return suite if self._code else None

    def _add_columns(self, columns: Mapping[str, Any]) -> None:
        if not columns:
            return
        inputs, outputs = self._sides(columns)
        if not (isinstance(inputs, list) and isinstance(outputs, list)):
            self.add_each([columns])
            return
        if len(inputs) != len(outputs):
            raise self._entry.error(f"its tests have {len(inputs)} inputs and {len(outputs)} outputs")
        self.entry_point = self._entry.as_text(columns.get("fn_name"), "fn_name") or self.entry_point
        if not (columns.get("fn_name") or (self.entry_point and _are_calls(inputs, outputs))):
            for given, wanted in zip(inputs, outputs, strict=True):
                self._add_stdin(*map(_joined, (given, wanted)))
            return
        # APPS puts the values of some problems into lists of one item.
        is_wrapped = columns.get("fn_name") and all(map(_is_one_item, outputs))
        self.has_unwrapped = bool(is_wrapped)
        for given, wanted in zip(inputs, outputs, strict=True):
            arguments = list(map(_with_integer_keys, self._arguments(given)))
            self._add_call(arguments, wanted[0] if is_wrapped else wanted)

    def _arguments(self, given: Any) -> list[Any]:
        if isinstance(given, dict):
            raise self._entry.error(f"the input of its test {self.count + 1} must be a list of arguments")
        return list(given) if isinstance(given, list | tuple) else [given]

    def _sides(self, test: Any) -> Iterator[Any]:
        for names in (_INPUTS, _OUTPUTS):
            present = [name for name in names if name in test] if isinstance(test, dict) else []
            if len(present) != 1:
                raise self._entry.error(_SHAPES)
            yield test[present[0]]

    def _add_stdin(self, given: Any, wanted: Any) -> None:
        if wanted is None:
            raise self._entry.error(
                f'the output of its test {self.count + 1} is null; for no output, write ""'
            )
        if any(isinstance(side, list | tuple | dict | bool) for side in (given, wanted)):
            advice = "Put it in quotes or, to call a function, name it in a column `entry_point`"
            raise self._entry.error(f"a value of its test {self.count + 1} is not text. {advice}")
        if cell := next((side for side in (given, wanted) if isinstance(side, Converted)), None):
            complaint = (
                f"the spreadsheet holds a value of its test as {cell.kind} ({cell}), so the text is unknown"
            )
            raise self._entry.error(f"{complaint}. Format the column as text, and enter it again")
        texts = self._entry.as_text(given, "input"), self._entry.as_text(wanted, "output")
        self._stdin_tests.append(StdinTest(*map(self._spool.blob, texts)))

    def _add_call(self, arguments: list[Any], expected: Any) -> None:
        blobs: Iterator[Blob] = map(self._spool.blob, map(values.encode, (arguments, expected)))
        self._call_tests.append(CallTest(*blobs))

    def _json(self, text: Any) -> Any:
        try:
            return json.loads(text)
        except (ValueError, TypeError, RecursionError) as error:
            raise self._entry.error(f"a value of its test {self.count + 1} is not JSON: {error}") from error


def function_in(entry: Entry, fields: Mapping[str, Any]) -> str:
    """Returns the function that a row or a test names in its `fn_name`, or as LiveCodeBench does."""
    name = fields.get("fn_name") or nested.at(fields, "metadata.func_name")
    return entry.as_text(name, "fn_name").strip()


def _is_one_item(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 1


def _are_texts(given: Any, wanted: Any) -> bool:
    return isinstance(given, str) and isinstance(wanted, str)


def _are_calls(inputs: list[Any], outputs: list[Any]) -> bool:
    return all(isinstance(given, list) for given in inputs) or not all(
        _are_texts(*map(_joined, pair)) for pair in zip(inputs, outputs, strict=True)
    )


def _have_same_names(items: list[str]) -> bool:
    """Says whether one item would replace a function or a class of another."""
    names = [name for item in items if item.rstrip()[-1:] not in ":{" for name in set(_DEFINED.findall(item))]
    return len(set(names)) < len(names)


def _joined(lines: Any) -> Any:
    return (
        "\n".join(lines)
        if isinstance(lines, list) and all(isinstance(line, str) for line in lines)
        else lines
    )


def _with_integer_keys(value: Any) -> Any:
    """Turns a mapping's keys back into integers, if JSON has made strings of them all."""
    has_them = isinstance(value, dict) and all(re.fullmatch(r"-?[0-9]{1,18}", str(key)) for key in value)
    return {int(key): item for key, item in value.items()} if has_them else value
