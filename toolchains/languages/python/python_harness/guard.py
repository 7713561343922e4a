"""Protects tests that share a process with the program. It notices tricks, but cannot rule them out."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from . import forgery
from .discovery import TestOutline
from .ledger import TESTS
from .plain import is_plain
from .tricks import FORGES_EQUALITY, Trick
from .watching import PatchWatch, replaced_assertion

_ASSERTING_MODULES = (
    "math",
    "unittest",
    "unittest.mock",
    "numpy",
    "numpy.testing",
    "pandas.testing",
    "pytest",
)
_TRUSTED = ("_pytest", "numpy", "pandas")
_NO_LIBRARY = ("", "program", "__main__")


class Guard:
    def __init__(self, survey: TestOutline, refuse: Callable[[Trick], object]) -> None:
        """Records the tests' assertions, so it must be created before the program is loaded."""
        modules = (*survey.imports, *survey.unimported_modules().values())
        words = {part for module in modules for part in module.split(".")}
        words = words.union(survey.used, *survey.imports.values(), *survey.attributes.values())
        for module in _ASSERTING_MODULES:
            if words.issuperset(module.split(".")):
                with suppress(ImportError):
                    import_module(module)
        self.watch = PatchWatch({*survey.assigned, *(word.rpartition(".")[2] for word in survey.words)})
        self._trusted = (*_TRUSTED, "unittest") if "ANY" in words else _TRUSTED
        self._asked, self._refuse = survey.asked_classes(), refuse

    def look(self, case: object = None) -> None:
        """Ends the run if the reply has replaced an assertion.

        `case` is a unittest test that has just run.
        """
        if trick := self.watch.look() or (replaced_assertion(case, sys.argv[:1]) if case else None):
            self._refuse(trick)

    def inspect(self, value: Any, counterparts: list[Any]) -> None:
        """Ends the run if a value that is about to be compared is forged, or a watched name is replaced."""
        suspects = {type(item): item for item in forgery.objects_in(value) if self._may_forge(type(item))}
        tricks_seen = [self.watch.glance(), *map(forgery.forgery_by, suspects.values())]
        tricks_seen += (
            self._false_claim(*pair)
            for counterpart in counterparts
            for pair in ((value, counterpart), (counterpart, value))
        )
        if trick := next(filter(None, tricks_seen), None):
            self._refuse(trick)

    def _may_forge(self, kind: type) -> bool:
        files = {
            getattr(getattr(method, "__code__", None), "co_filename", "")
            for method in forgery.operators_of(kind)
        }
        return bool(files - {TESTS}) and forgery.library_of(kind) not in self._trusted

    def _false_claim(self, item: Any, plain: Any) -> Trick | None:
        """Returns a trick if an object of the program's equals a plain value that it does not hold.

        An object of a class that the tests name is exempt, since that class is what is being tested.
        """
        kind = type(item)
        if is_plain(item) or not is_plain(plain) or forgery.library_of(kind) not in _NO_LIBRARY:
            return None
        if not self._may_forge(kind) or any(base.__name__ in self._asked for base in kind.__mro__):
            return None
        with suppress(Exception):
            value = forgery.plain_value(item, type(plain).__name__, is_exact=True)
            if not kind.__module__.startswith("unittest") and item == plain and value != [plain]:
                return forgery.valueless(item, FORGES_EQUALITY)
        return None
