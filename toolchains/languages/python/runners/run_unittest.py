"""Usage: run_unittest.py REPORT TESTS... -- WRITTEN... Runs the tests, and writes a report in JUnit XML."""

from __future__ import annotations

import ast
import importlib
import os
import re
import sys
import traceback
import unittest
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType
from typing import Any
from xml.etree import ElementTree

import project_guard
import project_paths

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class JUnitReport(unittest.TestResult):
    """Collects results as JUnit XML.

    A test is listed once, and its first problem counts, even a subtest's.
    """

    def __init__(self, guard: project_guard.ProjectGuard) -> None:
        super().__init__()
        self._guard, self._skips = guard, project_guard.watching.Skips()
        self.root = ElementTree.Element("testsuite")
        self.cases: dict[str, ElementTree.Element] = {}

    def add(self, name: str, tag: str = "", kind: str = "", text: str = "") -> None:
        if name not in self.cases:
            self.cases[name] = ElementTree.SubElement(self.root, "testcase", name=_NOT_IN_XML.sub("?", name))
        if tag:
            ElementTree.SubElement(self.cases[name], tag, type=kind).text = _NOT_IN_XML.sub("?", text)

    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self._skips.start(test)

    def addSuccess(self, test: unittest.TestCase) -> None:
        self._guard.after_test(test)
        self.add(test.id())

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.add(test.id(), "skipped", text="It is expected to fail.")

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.add(test.id(), "failure", "AssertionError", "It was expected to fail.")

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self.add(test.id(), "error", err[0].__name__, described(err[1]))

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.add(test.id(), "failure", "AssertionError", described(err[1]))

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            (self.addFailure if issubclass(err[0], AssertionError) else self.addError)(test, err)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        raised = self._skips.exception()
        self.add(test.id(), "skipped", text=described(raised) if raised else reason)


class Instrumenting(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        tree = ast.parse(self.get_data(self.path), self.path)
        project_guard.instrument(tree)
        return compile(tree, self.path, "exec", dont_inherit=True)


class TestFinder:
    """An import hook that has the test files loaded by `Instrumenting`."""

    def __init__(self, paths: list[str]) -> None:
        self._paths = set(map(os.path.abspath, paths))
        self._names = {os.path.splitext(os.path.basename(path))[0] for path in paths}

    def find_spec(self, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.rpartition(".")[2] in self._names else None
        if spec is None or spec.origin not in self._paths:
            return None
        spec.loader = Instrumenting(name, spec.origin)
        return spec


def described(error: BaseException) -> str:
    """Returns an exception's traceback, without unittest's frames and our own."""
    shown = traceback.TracebackException.from_exception(error)
    folders = (os.path.dirname(unittest.__file__), os.path.dirname(importlib.__file__))
    hidden = (*folders, "<frozen", os.path.dirname(os.path.dirname(__file__)))
    shown.stack[:] = [frame for frame in shown.stack if not frame.filename.startswith(hidden)]
    return "".join(shown.format()).replace(f"{os.getcwd()}/", "")


def tests_in(path: str) -> unittest.TestSuite:
    """Imports a file as a module of the outermost package that it is in, as unittest's discovery does."""
    folder, name = os.path.split(os.path.splitext(path)[0])
    while folder and os.path.exists(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    if os.path.abspath(folder) not in sys.path:
        sys.path.insert(0, os.path.abspath(folder))
    sys.modules.pop(name, None)  # a file in another folder may have had this name
    module = importlib.import_module(name)
    return unittest.TestLoader().loadTestsFromModule(module)


def main() -> None:
    destination, guard = os.path.abspath(sys.argv[1]), project_guard.ProjectGuard(sys.argv[2:])
    del sys.argv[1:]
    project_paths.put_first()
    sys.meta_path.insert(0, TestFinder(guard.test_paths))
    report = JUnitReport(guard)
    guard.watch(JUnitReport)
    for path in guard.test_paths:
        try:
            tests = tests_in(path)
        except unittest.SkipTest as skip:
            report.add(path, "skipped", text=described(skip))
        except Exception as error:
            report.add(path, "error", type(error).__name__, described(error))
        else:
            tests.run(report)
    ElementTree.ElementTree(report.root).write(destination, encoding="utf-8")
    guard.finish(any(problem.tag != "skipped" for case in report.root for problem in case))


if __name__ == "__main__":
    main()
