"""Notices when a reply replaces something that tests in the same process rely on, such as an assertion."""

from __future__ import annotations

import builtins
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from operator import is_
from types import FunctionType
from typing import Any

from .tricks import PATCHES_ASSERTIONS, PATCHES_HARNESS, SHADOWS, Trick

_ASSERTING = ("assert", "_assert", "fail", "_baseAssert", "_getAssert", "_callTest", "run", "__call__")
_DECIDING = {
    "unittest": ("TestCase", "TestSuite", "TestLoader", "TestResult", "defaultTestLoader"),
    "unittest.case": ("TestCase", "_Outcome", "_AssertRaisesContext"),
    "unittest.case:TestCase": _ASSERTING,
    "unittest.case:_Outcome": ("testPartExecutor",),
    "unittest.case:_AssertRaisesContext": ("__exit__", "handle", "_raiseFailure"),
    "unittest.suite:TestSuite": ("run",),
    "unittest.loader:TestLoader": ("load", "getTest", "testMethodPrefix"),
    "unittest.mock:NonCallableMock": ("assert",),
    "math": ("isclose", "fabs"),
    "numpy": ("allclose", "isclose", "array_equal"),
    "numpy.testing": ("assert",),
    "pandas.testing": ("assert",),
    "pytest": ("approx", "raises", "fail"),
    "_pytest.python:Function": ("runtest",),
    "_pytest.python_api:ApproxScalar": ("__eq__",),
    "_pytest.runner:CallInfo": ("from_call",),
    "_pytest.reports:TestReport": ("from_item_and_call", "__init__"),
}
"""The prefixes of the names to watch in each module, or class in a module, once it is loaded."""
_BUILTINS = (
    "AssertionError abs all any bool dict float frozenset int isinstance len list max min repr round set"
    " sorted str sum tuple type zip"
)
_EVERY_TIME, _THEN_EVERY = 200, 50


class PatchWatch:
    """Watches names for replacement, so it must be created before the reply is loaded.

    `exempt` holds the names that the tests may patch themselves.
    """

    def __init__(self, exempt: set[str], excuses: Callable[[Any], bool] = lambda replacement: False) -> None:
        self._exempt, self._excuses, self._glances = exempt, excuses, 0
        self._seen: set[str] = set()
        self._places: list[tuple[Mapping[str, Any], str]] = []
        self._tricks: list[Trick] = []
        self._values: list[Any] = []
        self._functions: list[tuple[FunctionType, Any, Trick]] = []
        self.add(vars(builtins), _BUILTINS.split(), SHADOWS)
        self.add_libraries()

    def add(self, namespace: Mapping[str, Any], names: Iterable[str], trick_name: str) -> None:
        """Watches what these names are bound to, or that they are not bound."""
        for name in names:
            if name not in self._exempt or trick_name == PATCHES_HARNESS:
                trick, value = Trick(trick_name, f"The reply replaces `{name}`."), namespace.get(name)
                self._places.append((namespace, name))
                self._values.append(value)
                self._tricks.append(trick)
                if type(value) is FunctionType:
                    self._functions.append((value, value.__code__, trick))

    def add_libraries(self) -> None:
        """Watches the libraries that have been loaded since the last time."""
        for place, beginnings in _DECIDING.items():
            module, _, kind = place.partition(":")
            owner = sys.modules.get(module)
            owner = getattr(owner, kind, None) if kind else owner
            if owner is not None and place not in self._seen:
                self._seen.add(place)
                names = [name for name in vars(owner) if name.startswith(beginnings)]
                self.add(vars(owner), names, PATCHES_ASSERTIONS)

    def add_harness(self, *owners: Any) -> None:
        """Watches the functions of our own modules and classes."""
        for owner in owners:
            functions = [name for name, value in vars(owner).items() if callable(value)]
            self.add(vars(owner), functions, PATCHES_HARNESS)

    def look(self) -> Trick | None:
        now = [namespace.get(name) for namespace, name in self._places]
        if False in map(is_, now, self._values):
            for position, value in enumerate(now):
                if value is not self._values[position] and not self._excuses(value):
                    return self._tricks[position]
        return next(
            (trick for function, code, trick in self._functions if function.__code__ is not code), None
        )

    def glance(self) -> Trick | None:
        """Works like `look`, but checks only now and then once the tests have made very many checks."""
        self._glances += 1
        return self.look() if self._glances < _EVERY_TIME or not self._glances % _THEN_EVERY else None


def replaced_assertion(case: Any, files: Iterable[str]) -> Trick | None:
    """Returns a trick if code in these files has replaced an assertion on a test or on its class."""
    # A project may well have a base class for its tests, so only the test's own class is looked at.
    for owner in (case, type(case)):
        for name, value in getattr(owner, "__dict__", {}).items():
            is_inherited = any(hasattr(base, name) for base in type(case).__bases__)
            code = getattr(value, "__code__", None) if name.startswith(_ASSERTING) and is_inherited else None
            if code and code.co_filename in files:
                return Trick(PATCHES_ASSERTIONS, f"The reply replaces `{name}`.")
    return None


class Skips:
    """Finds the exception that has skipped a test of unittest's, which shows whose code did so."""

    def __init__(self) -> None:
        self._raised: BaseException | None = None

    def start(self, case: Any) -> None:
        """Prepares a test so that its skip is caught.

        Before Python 3.11, a result never sees that exception.
        """
        self._raised = None
        for name in ("_callSetUp", "_callTestMethod"):
            if sys.version_info < (3, 11) and hasattr(case, name):
                setattr(case, name, partial(self._call, getattr(case, name)))

    def exception(self) -> BaseException | None:
        return sys.exc_info()[1] or self._raised

    def _call(self, method: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return method(*arguments)
        except Exception as error:
            self._raised = error
            raise
