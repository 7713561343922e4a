"""Usage: run_pytest.py REPORT TESTS... -- WRITTEN... Runs the tests with pytest, which writes JUnit XML."""

from __future__ import annotations

import ast
import os
import re
import sys
import traceback
from collections.abc import Generator
from typing import Any

import project_guard
import project_paths
import pytest
import pytest_needs  # type: ignore[import-not-found]
from _pytest.assertion import rewrite
from _pytest.config import ConftestImportFailure

# They override the project's own options, since every test must get its result.
_OPTIONS = (
    *("--quiet", "--tb=native", "--maxfail=0", "--continue-on-collection-errors"),
    *("--override-ini=cache_dir=.pytest_cache", "--override-ini=junit_logging=no"),
)
_FOLDER = os.getcwd()
_OWN_FRAME = re.compile(
    r'(?m)^  File "[^"\n]*(?:-packages/(?:_pytest|pluggy)/|/unittest/case\.py|importlib).*\n(?:    .*\n)*'
)


class SkipOrigin:
    """Adds to a skipped test's reason the file that raised the skip, which may be the reply's."""

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any, None]:
        raised = call.excinfo  # pytest is about to replace a SkipTest with a skip of its own
        report = (yield).get_result()
        raised = raised or call.excinfo
        if not (report.skipped and raised and raised.typename in ("Skipped", "SkipTest", "XFailed")):
            return
        error = raised.value
        error = error.__context__ if type(error.__context__).__name__ == "SkipTest" else error
        frames = traceback.extract_tb(error.__traceback__)
        job_files = [frame.filename for frame in frames if frame.filename.startswith(_FOLDER)]
        origin = f"{error} ({os.path.relpath(job_files[-1], _FOLDER)})" if job_files else str(error)
        if hasattr(report, "wasxfail"):
            report.wasxfail = origin
        else:
            report.longrepr = (*report.longrepr[:2], origin)


class ShortTracebacks:
    """Shows a failure as Python does, without the frames of pytest and unittest that bury the project's."""

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_parse(self) -> Generator[None, Any, None]:
        raised = (yield).excinfo
        if raised and isinstance(raised[1], ConftestImportFailure):
            print(_traceback(raised[1]), file=sys.stderr, flush=True)
            os._exit(1)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if report.failed and (call := getattr(report, "call", None)):
            report.longrepr = _traceback(call.excinfo.value)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed and report.when == "call":
            report.longrepr = _shortened(str(report.longrepr))


def _traceback(error: BaseException) -> str:
    """Returns the traceback of an error, or of the one that pytest has wrapped in it."""
    if isinstance(error, (pytest.Collector.CollectError, ConftestImportFailure)):
        error = error.__cause__ or error
    return _shortened("".join(traceback.format_exception(type(error), error, error.__traceback__)))


def _shortened(trace: str) -> str:
    return _OWN_FRAME.sub("", trace).replace(f'"{_FOLDER}/', '"')


class Guarding:
    def __init__(self, guard: project_guard.ProjectGuard) -> None:
        self._guard, self._rewrite_asserts = guard, rewrite.rewrite_asserts
        rewrite.rewrite_asserts = self._rewrite  # type: ignore[assignment]

    def _rewrite(self, tree: ast.Module, source: bytes, path: str, *rest: Any) -> None:
        """Rewrites a file's assertions, and instruments a test file. pytest has no hook for this step."""
        self._rewrite_asserts(tree, source, path, *rest)
        if path in self._guard.tests:
            project_guard.instrument(tree)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self, item: Any) -> Generator[None, Any, None]:
        case = getattr(item, "instance", None)
        yield
        self._guard.after_test(case)


def main() -> None:
    destination, guard = sys.argv[1], pytest_needs.NeedReporter(sys.argv[2:])
    del sys.argv[1:]
    project_paths.put_first()
    arguments = [*_OPTIONS, f"--junitxml={destination}", *guard.test_paths]
    plugins = [SkipOrigin(), ShortTracebacks(), Guarding(guard), pytest_needs.NeedsPlugin(guard)]
    guard.finish(pytest.main(arguments, plugins=plugins))


if __name__ == "__main__":
    main()
