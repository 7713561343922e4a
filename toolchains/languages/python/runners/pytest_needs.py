"""Reports the plug-ins and settings that a project's tests need of pytest, and do not get here."""

from __future__ import annotations

import argparse
import inspect
import re
from collections.abc import Generator
from pathlib import Path
from typing import Any

import project_guard
import pytest

_PLUG_INS = {
    "pytest_asyncio": r"--asyncio-.*|asyncio\w*|event_loop|unused_(?:tcp|udp)_port\w*",
    "pytest_benchmark": r"--benchmark-.*|benchmark",
    "pytest_django": r"--(?:ds|reuse-db|create-db|no-?migrations)|(?i:django_\w+)|(?:transactional_)?db|rf",
    "pytest_mock": r"(?:\w+_)?mocker",
    "pytest_timeout": r"--timeout.*|timeout",
    "faker": "faker",
    "pyfakefs": "fs",
    "requests_mock": "requests_mock",
}
"""The options, settings, marks and fixtures of each library."""
_WITH_VALUE = "-n --numprocesses --maxprocesses --dist --cov --cov-report --cov-config --cov-fail-under"
_WITHOUT_VALUE = "--cov-branch --cov-append --no-cov --no-cov-on-fail"
"""The options for coverage and for parallel runs, which change no test's result."""


class NeedReporter(project_guard.ProjectGuard):  # type: ignore[misc]
    def report_need(self, library: str, reason: str) -> None:
        """Reports something that the tests need. `library` is empty if no library is known to provide it."""
        self._reporter.say(f"needs {library}: {reason[:300]}")


class NeedsPlugin:
    def __init__(self, guard: NeedReporter) -> None:
        self._guard = guard
        self._may_define_fixtures = any(
            b"pytest" in path.read_bytes() for path in map(Path, guard.written) if path.is_file()
        )

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self, args: list[str]) -> None:
        ignored = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        ignored.add_argument(*_WITH_VALUE.split(), nargs="?")
        ignored.add_argument(*_WITHOUT_VALUE.split(), action="store_true")
        args[:] = ignored.parse_known_args(args)[1]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_parse(self) -> Generator[None, Any, None]:
        self._check_configuration((yield))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection(self) -> Generator[None, Any, None]:
        self._check_configuration((yield))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_make_collect_report(self) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if report.failed and (mark := re.search(r"'(\w+)' not found in `markers`.*", str(report.longrepr))):
            report.longrepr = mark[0]  # or it would read as a failed check
            self._report(mark[0], mark[1])

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any, None]:
        yield
        error = call.excinfo and call.excinfo.value
        if isinstance(error, pytest.FixtureLookupError) and not self._may_define_fixtures:
            self._report(f"fixture '{error.argname}' not found", error.argname or "")

    def pytest_pyfunc_call(self, pyfuncitem: Any) -> None:
        """Reports an async test that no plug-in has run, which some versions of pytest would only skip."""
        if inspect.iscoroutinefunction(pyfuncitem.obj):
            reason = "pytest has no plug-in that runs this async test"
            is_installed = pyfuncitem.config.pluginmanager.hasplugin("asyncio")
            self._report(reason, "" if is_installed else "asyncio")
            raise RuntimeError(reason)

    def _check_configuration(self, outcome: Any) -> None:
        """Reports a configuration that pytest refuses. A reply cannot change that, so it is not to blame."""
        error = outcome.excinfo and outcome.excinfo[1]
        if isinstance(error, pytest.UsageError):
            reason = str(error).rpartition("error: ")[2].strip().partition("\n")[0]
            self._report(reason, *re.findall(r"[\w-]+", reason.partition(": ")[2]))
        elif isinstance(error, ImportError) and re.match(r'Error importing plugin "pytest_', str(error)):
            self._report(str(error), str(error).split('"')[1])

    def _report(self, reason: str, *names: str) -> None:
        libraries = (
            library
            for name in names
            for library, pattern in _PLUG_INS.items()
            if name.replace("-", "_") == library or re.fullmatch(pattern, name)
        )
        self._guard.report_need(next(libraries, ""), reason)
