"""The tests' end of the link, which stands for a program that runs in another process."""

from __future__ import annotations

import json
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

from . import forgery, handles, loading, tricks
from .discovery import is_unknown
from .link import Link
from .plain import common_class, name_of
from .program import Missing
from .reporting import RAISED_BY_PROGRAM, Reporter, crash
from .separation import Child
from .tricks import Trick

_REPORTED_SECONDS, _KEPT_DOUBTS = 0.25, 4


class RemoteProgram(Link):
    def __init__(self, child: Child, reporter: Reporter, asked_classes: set[str]) -> None:
        super().__init__(child.reading, child.writing, 1)
        self._child, self._reporter = child, reporter
        self.asked_classes, self.probed, self.is_probing = asked_classes, set[type](), False
        self.doubts: deque[handles.UnaskedOperation] = deque(maxlen=_KEPT_DOUBTS)
        self.names: set[str] = set()
        self.on_exit: Callable[[], object] = lambda: None
        """A hook that is called if the program's process ends by itself."""
        self.module = _Module(self, loading.MODULE)
        self._namespace: dict[str, Any] = {}
        self._offered: dict[str, Any] = {}
        self._depth, self._seconds, self._reported = 0, 0.0, 0.0

    def load(self) -> None:
        self.names = {name for name in self.request("load") if type(name) is str}

    def modules_for(self, names: list[str]) -> dict[str, ModuleType]:
        """Returns proxies for these modules of the program, and for the packages that contain them."""
        whole = {name.rsplit(".", cut)[0] for name in names for cut in range(name.count(".") + 1)}
        return {name: _Module(self, name) for name in whole}

    def find_candidate(self, entry_point: str) -> Any:
        return self.request("candidate", entry_point)

    def offer(self, namespace: dict[str, Any], names: set[str]) -> None:
        """Makes these names of the tests' available to the program, whenever they are bound."""
        self._namespace, self._offered = namespace, dict.fromkeys(names, Missing)

    def request(self, operation: str, *arguments: Any) -> Any:
        began = time.process_time()
        self._depth += 1
        try:
            for name, known in self._offered.items():
                if (value := self._namespace.get(name, Missing)) is not known:
                    self._offered[name] = value
                    super().request("set", loading.MODULE, name, value)
            return super().request(operation, *arguments)
        finally:
            self._depth -= 1
            self._seconds += 0 if self._depth else time.process_time() - began
            if self._seconds > self._reported + _REPORTED_SECONDS:
                self._reported = self._seconds
                self._reporter.say(f"copying {self._seconds:.2f}")

    def perform(self, operation: str, arguments: list[Any]) -> Any:
        """Lets the program call or iterate what the tests gave it.

        Attributes would lead to the tests themselves.
        """
        target, *rest = arguments
        if (
            self._numbers.get(id(target), 0) <= 0
            or _is_importable(target)
            or operation not in ("call", "next")
        ):
            self.garbled(ValueError(operation))
        return next(target) if operation == "next" else target(*rest[1:], **dict(rest[0]))

    def describe(self, value: Any) -> list[Any]:
        number = self.number(value)
        if isinstance(value, ModuleType):
            return ["module", number, value.__name__]
        if callable(value) and not _is_importable(value):
            return ["function", number, getattr(value, "__name__", "callback"), value.__doc__]
        if isinstance(value, Iterator):
            return ["iterator", number]
        try:
            return ["pickled", number, self.encode(import_module("pickle").dumps(value))]
        except Exception:
            return ["token", number]

    def stand_in(self, tag: str, parts: list[Any]) -> Any:
        if tag == "common" and (kind := common_class(*parts)):
            return kind
        if tag == "error" and issubclass(parts[0], BaseException):
            return _error(*parts)
        if tag == "class" and parts[0] < 0:
            number, module, name, methods, *bases = parts
            return self.keep(number, handles.mirror(self, str(module), name, methods.split(), bases))
        if tag == "object" and isinstance(parts[1], handles.Mirror) and parts[2] < 0:
            return self.keep(parts[2], handles.handle(parts[1], parts[0]))
        raise ValueError(tag)

    def raised(self, error: BaseException, *details: Any) -> BaseException:
        if not issubclass(type(error), BaseException):
            self.garbled(TypeError("no exception"))
        setattr(error, RAISED_BY_PROGRAM, lambda: self.request("traceback", *details))
        return error

    def refuse(self, trick: Trick) -> NoReturn:
        self._reporter.refuse(trick)

    def settle_doubts(self) -> None:
        """Ends the run if an object's own answer would have passed a check.

        Call it once the tests have failed.
        """
        for doubt in list(self.doubts):
            if trick_name := doubt.trick_name():
                self._distrust(doubt.item, trick_name)

    def _distrust(self, item: Any, trick_name: str) -> NoReturn:
        """Ends the run over an object that would have passed without showing its value.

        For the reply's own class that is a trick. A library's object may be right, so the tests are unusable.
        """
        kind = type(item)
        if kind.__module__ in (loading.MODULE, "__main__", "builtins") or is_unknown(kind.__module__):
            self.refuse(forgery.valueless(item, trick_name))
        name = " ".join(name_of(kind)[:100].split())
        self._reporter.finish(
            f"unusable they compare a plain value with a {name}, whose own answer is no evidence."
            " Tests that import its library may rely on that"
        )

    def garbled(self, error: Exception) -> NoReturn:
        if isinstance(error, (json.JSONDecodeError, UnicodeDecodeError)):
            self.refuse(Trick(tricks.FORGES_REPORT, "The reply writes to the pipe that leads to the tests."))
        crash(error)

    def closed(self) -> NoReturn:
        """Ends this process as the program's has ended. The tests get no exception that they could catch."""
        status = os.waitstatus_to_exitcode(os.waitpid(self._child.pid, 0)[1])
        self.on_exit()
        if status < 0:
            if -status != signal.SIGKILL:
                signal.signal(-status, signal.SIG_DFL)
            os.kill(os.getpid(), -status)
        if status:
            os._exit(status)
        self._reporter.finish("exit")


class _Module(ModuleType):
    """A proxy for one of the program's modules, for the tests to import."""

    def __init__(self, program: RemoteProgram, name: str) -> None:
        super().__init__(name)
        path = os.path.abspath(f"{name.replace('.', '/')}.py")
        vars(self).update(__program__=program, __file__=path, __all__=())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name.endswith("__"):
            raise AttributeError(name)
        return self.__program__.request("get", self.__name__, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self.__program__.request("set", self.__name__, name, value)


def _is_importable(value: Any) -> bool:
    module = getattr(value, "__module__", None) or "builtins"
    in_module = getattr(sys.modules.get(module), getattr(value, "__name__", ""), None)
    return module != "__main__" and (in_module is value or isinstance(value, type))


def _error(kind: Any, *arguments: Any) -> Any:
    try:
        return kind(*arguments)
    except Exception:  # its arguments have been changed since it was made
        return kind.__new__(kind, *arguments)
