"""What protects tests that share a process with the program. It notices tricks, and cannot rule them out."""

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
        """Make it before the program is loaded."""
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
        """`case` is a test of unittest's that has just run."""
        if trick := self.watch.look() or (replaced_assertion(case, sys.argv[:1]) if case else None):
            self._refuse(trick)

    def inspect(self, value: Any, others: list[Any]) -> None:
        """Ends the run if a value that is about to be compared with the others is forged, or a name is."""
        suspects = {type(item): item for item in forgery.objects_in(value) if self._may_forge(type(item))}
        found = [self.watch.glance(), *map(forgery.forgery_by, suspects.values())]
        found += (self._false_claim(*pair) for other in others for pair in ((value, other), (other, value)))
        if trick := next(filter(None, found), None):
            self._refuse(trick)

    def _may_forge(self, kind: type) -> bool:
        files = {
            getattr(getattr(each, "__code__", None), "co_filename", "") for each in forgery.operators_of(kind)
        }
        return bool(files - {TESTS}) and forgery.library_of(kind) not in self._trusted

    def _false_claim(self, item: Any, plain: Any) -> Trick | None:
        """An object of the program's must hold the plain value that it equals, unless its class is tested."""
        kind = type(item)
        if is_plain(item) or not is_plain(plain) or forgery.library_of(kind) not in _NO_LIBRARY:
            return None
        if not self._may_forge(kind) or any(base.__name__ in self._asked for base in kind.__mro__):
            return None
        with suppress(Exception):
            held = forgery.plain_value(item, type(plain).__name__, is_exact=True)
            if not kind.__module__.startswith("unittest") and item == plain and held != [plain]:
                return forgery.valueless(item, FORGES_EQUALITY)
        return None
