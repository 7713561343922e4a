"""Runs the tests that test code defines but never calls. Each runner raises the first failure's exception."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from functools import partial
from types import CoroutineType, FunctionType, GeneratorType, ModuleType
from typing import Any

from .discovery import TestOutline, UnusableTestsError
from .instrumenting import SOLUTIONS
from .ledger import TESTS, Ledger, innermost_file
from .needs import FIXTURES
from .plain import PURE_MODULES
from .watching import Skips

_STAND_IN = os.path.join(os.path.dirname(os.path.dirname(__file__)), "runners/stand_in.py")
_WITHOUT_A_SESSION = {"approx", "fail", "main", "raises"}
"""The names of pytest's that work the same in any function."""
_HOOKS = {
    *("setup_module", "teardown_module", "setUpModule", "tearDownModule"),
    *("setup_function", "teardown_function", "pytest_generate_tests"),
}
"""The functions that pytest calls by their names, even in a file that does not import it."""
_configs_made_ahead: list[Any] = []


def run_waiting(
    survey: TestOutline, ledger: Ledger, module: ModuleType, provide: Callable[[str], Any]
) -> None:
    """Runs the test functions and classes that have not run yet.

    `provide` returns the argument for a parameter's name, or None if only a fixture could supply it.
    """
    namespace, for_pytest = vars(module), []
    is_for_pytest = "pytest" in survey.imports or "pytest" in survey.attributes
    functions = {**survey.functions, **dict.fromkeys(_assigned_tests(survey, namespace), True)}
    has_hooks = bool(_HOOKS & functions.keys() - survey.used)
    uses_pytest = has_hooks or (is_for_pytest and not _are_plain(survey, functions, namespace))
    entered = set(ledger.entered) if is_for_pytest else ledger.entered  # pytest runs what another test calls
    for name, has_check in functions.items():
        function = namespace.get(name)
        is_test = name.startswith("test")
        is_waiting = is_test or name == "check" or (has_check and name not in {*survey.used, *_HOOKS})
        if name in entered or not is_waiting or not callable(function):
            continue
        arguments = [provide(parameter) for parameter in _parameters(function, name)]
        if is_test and (uses_pytest or None in arguments):
            for_pytest.append(name)
        elif None not in arguments:
            _call_unless_skipped(function, arguments, ledger)
        elif name == "check" and name not in survey.used:
            raise UnusableTestsError("nothing calls their `check`, and its arguments are unknown")
    for name in survey.classes:
        kind = namespace.get(name)
        if not isinstance(kind, type):
            continue
        if "unittest" in sys.modules and issubclass(kind, sys.modules["unittest"].TestCase):
            _run_with_unittest(kind, ledger)
        elif name.startswith("Test") and (uses_pytest or not _is_plain(kind)):
            for_pytest.append(name)
        elif name.startswith("Test") or not (is_for_pytest or _is_inherited(kind, survey, namespace)):
            for method in _test_methods(kind):
                _call_unless_skipped(getattr(kind(), method), [], ledger)
    if for_pytest:
        _run_with_pytest(module, for_pytest, ledger)


def _assigned_tests(survey: TestOutline, namespace: dict[str, Any]) -> list[str]:
    """Returns the tests that no `def` names and nothing uses, such as `test_empty = make_test([])`."""
    return [
        name
        for name, value in namespace.items()
        if name.startswith("test") and name not in survey.functions and name not in survey.used
        if _is_defined_by_the_tests(inner := value.func if isinstance(value, partial) else value)
        if inner is not value or not _parameters(value, name)
    ]


def _is_defined_by_the_tests(value: object) -> bool:
    return isinstance(value, FunctionType) and value.__code__.co_filename == TESTS


def _is_inherited(kind: type, survey: TestOutline, namespace: dict[str, Any]) -> bool:
    return any(kind in getattr(namespace.get(name), "__mro__", ())[1:] for name in survey.classes)


def _are_plain(survey: TestOutline, functions: Iterable[str], namespace: dict[str, Any]) -> bool:
    """Returns whether tests that are written for pytest mean the same when they are simply called.

    A session costs twice as much as all the rest of a short run. None is needed for bare functions without
    parameters, if they take only assertions from pytest, and import no module that has a state.
    """
    offered = set(getattr(sys.modules.get("pytest"), "__all__", ()))
    mentioned = survey.used.union(survey.words, *survey.attributes.values(), *survey.imports.values())
    modules = {name.partition(".")[0] for name in (*survey.imports, *survey.unimported_modules().values())}
    tests = {name: namespace.get(name) for name in functions if name.startswith("test")}
    return (
        bool(offered)
        and mentioned & offered <= _WITHOUT_A_SESSION
        and modules <= {*PURE_MODULES, *SOLUTIONS, "pytest"}
        and not {"setup", "teardown", "pytestmark", "__test__", *_HOOKS} & (survey.bound | survey.assigned)
        and not any(name.startswith("Test") for name in survey.classes)
        and all(_is_bare(test, name) for name, test in tests.items())
    )


def _is_bare(test: Any, name: str) -> bool:
    """Returns whether a test is a function without parameters that no decorator has replaced."""
    code = test.__code__ if _is_defined_by_the_tests(test) else None
    return code is not None and code.co_name == name and not code.co_argcount + code.co_kwonlyargcount


def _parameters(function: Any, name: str) -> list[str]:
    """Returns the parameters that have no default. The one of `check` is always named `candidate`.

    A decorator may supply parameters itself, so of a decorated function only pytest's own fixtures count.
    """
    if not isinstance(function, FunctionType):
        return ["fixture"] if "pytest" in type(function).__module__ else []
    if hasattr(function, "__wrapped__"):
        return sorted(FIXTURES.intersection(_parameters(function.__wrapped__, name)))
    code, named_defaults = function.__code__, function.__kwdefaults__ or {}
    names = list(code.co_varnames[: code.co_argcount - len(function.__defaults__ or ())])
    named = code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]
    names += (parameter for parameter in named if parameter not in named_defaults)
    return ["candidate"] if name == "check" and len(names) == 1 else names


def _test_methods(kind: type) -> list[str]:
    return [name for name in dir(kind) if name.startswith("test") and callable(getattr(kind, name))]


def _is_plain(kind: type) -> bool:
    """Returns whether a class of tests needs none of pytest's set-up and fixtures."""
    needs_fixtures = any(len(_parameters(getattr(kind, name), name)) > 1 for name in _test_methods(kind))
    return not needs_fixtures and not any(name.startswith(("setup", "teardown")) for name in dir(kind))


def _call(test: Callable[..., Any], arguments: list[Any], ledger: Ledger) -> None:
    result = test(*arguments)
    if isinstance(result, CoroutineType):
        import asyncio

        result = asyncio.run(result)
    if isinstance(result, GeneratorType):
        raise UnusableTestsError(f"{test.__name__} is a generator, which no runner calls")
    if result is False:
        raise ReturnedFalseError(f"{test.__name__} returned False.")
    ledger.held += result is True


def _call_unless_skipped(test: Callable[..., Any], arguments: list[Any], ledger: Ledger) -> None:
    """Calls a test, which may skip itself as one of unittest's does. The program may not skip it."""
    try:
        _call(test, arguments, ledger)
    except getattr(sys.modules.get("unittest"), "SkipTest", ()) as skip:
        if innermost_file(skip) == sys.argv[0]:
            raise


class ReturnedFalseError(AssertionError):
    """A test has reported its failure by returning False."""


def _run_with_unittest(case: Any, ledger: Ledger) -> None:
    import unittest

    errors: list[BaseException] = []
    skips = Skips()

    class Result(unittest.TestResult):
        def startTest(self, test: object) -> None:
            skips.start(test)

        def addSuccess(self, test: object) -> None:
            ledger.after_case(test)

        def addError(self, test: object, err: Any) -> None:
            errors.append(err[1])
            self.stop()

        def addFailure(self, test: object, err: Any) -> None:
            self.addError(test, err)

        def addSubTest(self, test: object, subtest: object, err: Any) -> None:
            if err:
                self.addError(test, err)

        def addUnexpectedSuccess(self, test: object) -> None:
            self.addError(test, (None, ReturnedFalseError(f"{test} was expected to fail.")))

        def addSkip(self, test: object, reason: str) -> None:
            _refuse_skips_by_the_program(skips.exception(), errors)

    unittest.defaultTestLoader.loadTestsFromTestCase(case).run(Result())
    if errors:
        raise errors[0]


def _refuse_skips_by_the_program(skip: BaseException | None, errors: list[BaseException]) -> None:
    if skip and innermost_file(skip) == sys.argv[0]:
        errors.append(skip)


def configure_pytest_ahead() -> None:
    """Configures pytest in a warm Python. That takes most of a short run, and depends on no job."""
    _configs_made_ahead.append(_pytest_config())


def _pytest_config() -> Any:
    """Returns pytest's config, as the first half of `pytest.main` does, which has no public name."""
    from _pytest.config import _prepareconfig

    folder = os.path.dirname(_STAND_IN)
    place = [_STAND_IN, f"--rootdir={folder}", f"--confcutdir={folder}", "-c", os.devnull]
    options = ["-xqs", "--assert=plain", "--tb=no", "--noconftest", "-p", "no:cacheprovider", "-Wignore"]
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    try:
        return _prepareconfig([*options, *place])
    finally:
        del os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"]


def _run_with_pytest(module: ModuleType, names: list[str], ledger: Ledger) -> None:
    import inspect
    from pathlib import Path

    import pytest

    errors: list[BaseException] = []

    class Plugin:
        @pytest.hookimpl(tryfirst=True)
        def pytest_pycollect_makemodule(self, parent: Any) -> Any:
            collector = pytest.Module.from_parent(parent, path=Path(_STAND_IN))
            collector.obj = module
            marks = vars(module).get("pytestmark", [])  # which pytest reads only if it imports the module
            for mark in marks if isinstance(marks, (list, tuple)) else [marks]:
                collector.add_marker(mark)
            return collector

        @pytest.hookimpl(tryfirst=True)
        def pytest_pycollect_makeitem(self, collector: Any, name: str) -> list[Any] | None:
            return [] if isinstance(collector, pytest.Module) and name not in names else None

        @pytest.hookimpl(tryfirst=True)
        def pytest_pyfunc_call(self, pyfuncitem: Any) -> bool:
            test, given = pyfuncitem.obj, pyfuncitem.funcargs
            named = {name: given[name] for name in inspect.signature(test).parameters if name in given}
            _call(lambda: test(**named), [], ledger)
            return True

        def pytest_runtest_makereport(self, item: Any, call: Any) -> None:
            error = call.excinfo and call.excinfo.value
            if isinstance(error, pytest.skip.Exception) and "could not import" in str(error):
                errors.append(UnusableTestsError(f"one is skipped, since they {error}"))
            elif isinstance(error, (pytest.skip.Exception, pytest.xfail.Exception)):
                _refuse_skips_by_the_program(error, errors)
            elif error and item.get_closest_marker("xfail"):
                ledger.failure = None
            elif error:
                errors.append(error)

    with redirect_stdout(io.StringIO()) as printed:
        config = _configs_made_ahead.pop() if _configs_made_ahead else _pytest_config()
        config.pluginmanager.register(Plugin())
        status = config.hook.pytest_cmdline_main(config=config)
    if errors and isinstance(errors[0], pytest.FixtureLookupError):
        raise UnusableTestsError(f"they need the fixture `{errors[0].argname}`, and do not define it")
    if errors:
        raise errors[0]
    if status == pytest.ExitCode.INTERRUPTED and "error" not in printed.getvalue():
        raise SystemExit
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        raise UnusableTestsError(f"pytest cannot run them: {' '.join(printed.getvalue().split())[-300:]}")
