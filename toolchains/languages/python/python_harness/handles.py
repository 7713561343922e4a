"""The proxies, called handles, that stand for the reply's objects and classes in the tests' process.

A handle forwards what is done with it, except where the answer would decide a check against a plain value.
There the object must first name the value that it stands for, without knowing the other one.
"""

from __future__ import annotations

import operator
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from . import forgery, tricks
from .hosting import ARITHMETIC, COMPARISONS, IMMUTABLE, OPERATIONS
from .plain import is_plain
from .tricks import Trick

_MEASURING = ("sub", "truediv", "xor")
"""The arithmetic by which tests tell how far a value is from the expected one."""
_PREDICATES = {
    **dict.fromkeys(("startswith", "endswith", "isdigit", "isalpha", "isalnum", "islower", "isupper"), "str"),
    **dict.fromkeys(("issubset", "issuperset", "isdisjoint"), "set"),
}


class UnaskedOperation(NamedTuple):
    """A comparison that was decided against an object without asking that object.

    Asking would tell the reply the expected value, which it could then name in the next comparison.
    """

    item: Any
    operation: str
    operands: tuple[Any, Any]

    def trick_name(self) -> str:
        """Asks the object after all, once the tests have failed.

        Returns the name of a trick if its answer would have passed, and otherwise "".
        """
        try:
            answer = _remote(self.item).request(self.operation, *self.operands)
            if self.operation in ("eq", "ne", "contains") and bool(answer) is (self.operation == "ne"):
                return ""
        except Exception:
            return ""
        return tricks.FORGES_ARITHMETIC if self.operation in _MEASURING else tricks.FORGES_EQUALITY


class Remote(Protocol):
    asked_classes: set[str]
    """The classes that the tests name. Their operators are what is being tested."""
    probed: set[type]
    is_probing: bool
    doubts: deque[UnaskedOperation]

    def request(self, operation: str, *arguments: Any) -> Any: ...

    def refuse(self, trick: Trick) -> Any: ...


def _remote(handle: Any) -> Remote:
    remote: Remote = (handle if isinstance(handle, Mirror) else type(handle)).__remote__
    return remote


def _is_special(name: str) -> bool:
    """Returns whether a name is a dunder. Those are never forwarded, since libraries trust their answers.

    An answer might even be taken as a memory address.
    """
    return name.startswith("__") and name.endswith("__")


def _forwarding(operation: str) -> Callable[..., Any]:
    return lambda self, *arguments: _remote(self).request(operation, self, *arguments)


def _call(self: Any, /, *arguments: Any, **named: Any) -> Any:
    return _remote(self).request("call", self, tuple(named.items()) or None, *arguments)


class Mirror(type):
    """The type of the classes that stand for the reply's."""

    __remote__: Remote
    is_mirror = True

    def __getattribute__(cls, name: str) -> Any:
        return (
            super().__getattribute__(name)
            if _is_special(name)
            else _remote(cls).request("getattr", cls, name)
        )

    def __bool__(cls) -> bool:
        return True

    __call__ = _call
    __setattr__ = _forwarding("setattr")
    __iter__ = _forwarding("iter")
    __len__ = _forwarding("len")
    __getitem__ = _forwarding("getitem")


class Handle:
    def __getattribute__(self, name: str) -> Any:
        if _is_special(name) and name != "__name__":
            return object.__getattribute__(self, name)
        if name in _PREDICATES and not _is_asked(self):
            for value in _plain_value(self, _PREDICATES[name], is_exact=False):
                return getattr(value, name)
        return _remote(self).request("getattr", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if _is_special(name):
            super().__setattr__(name, value)
        else:
            _remote(self).request("setattr", self, name, value)

    def __deepcopy__(self, memo: object) -> Any:
        return _remote(self).request("deepcopy", self)

    __copy__ = _forwarding("copy")
    __delattr__ = _forwarding("delattr")


def mirror(remote: Remote, module: str, name: str, methods: list[str], bases: list[type]) -> type:
    """Makes the proxy class for one of the reply's classes, which has these special methods."""
    namespace: dict[str, Any] = {method: _METHODS[method] for method in methods if method in _METHODS}
    namespace.update(__remote__=remote, __module__=module)
    mirrors: list[type] = [base for base in bases if isinstance(base, Mirror)]
    real = [base for base in bases if not isinstance(base, Mirror) and base is not object]
    inherited = [base for base in real if base in IMMUTABLE or issubclass(base, BaseException)]
    # A handle that was a real list would look empty to C code, so it only tells `isinstance` that it is one.
    for base in real:
        if base not in inherited:
            namespace["__class__"] = property(lambda _, base=base: base)  # type: ignore[misc]
    return Mirror(name, (*(mirrors or [Handle]), *inherited), namespace)


def handle(kind: type, content: Any) -> Any:
    """Makes an instance of a mirror. If that derives from an immutable type, `content` is its value."""
    base: Any = next(base for base in kind.__mro__ if base.__module__ == "builtins" and type(base) is type)
    return base.__new__(kind, content) if base in IMMUTABLE else base.__new__(kind)


def _is_handle(value: Any) -> bool:
    return isinstance(type(value), Mirror)


def _is_asked(item: Any) -> bool:
    return any(base.__name__ in _remote(item).asked_classes for base in type(item).__mro__)


def _plain_value(item: Any, like: str, *, is_exact: bool) -> list[Any]:
    answer = _remote(item).request("plain_value", item, like, is_exact)
    return [answer[0]] if type(answer) is list and answer and is_plain(answer[0]) else []


def _probe(item: Any) -> None:
    """Ends the run if an object contradicts itself.

    Only the first compared object of each class is probed.
    """
    remote = _remote(item)
    if type(item) in remote.probed:
        return
    remote.probed.add(type(item))
    remote.is_probing = True
    trick = forgery.forgery_by(item)
    remote.is_probing = False
    if trick:
        remote.refuse(trick)


def _deciding(operation: str, *, is_reflected: bool = False) -> Callable[[Any, Any], Any]:
    """Returns the special method for a comparison, or for arithmetic that measures a difference."""
    is_equality = operation in ("eq", "ne")

    def method(self: Any, other: Any) -> Any:
        def operands(operand: Any) -> tuple[Any, Any]:
            return (other, operand) if is_reflected else (operand, other)

        remote = _remote(self)
        if not (_is_handle(other) or is_plain(other)):
            return NotImplemented  # an object of the tests', such as `pytest.approx`, does the comparing
        if not remote.is_probing:
            _probe(self)
        if remote.is_probing or _is_handle(other) or _is_asked(self):
            return remote.request(operation, *operands(self))
        plain = _plain_value(self, type(other).__name__, is_exact=is_equality)
        if plain and not is_equality:
            return OPERATIONS[operation](*operands(plain[0]))
        result = OPERATIONS[operation](*operands(plain[0])) if plain else operation == "ne"
        if not is_equality or result is (operation == "ne"):
            remote.doubts.append(UnaskedOperation(self, operation, operands(self)))
        return result if is_equality else NotImplemented

    return method


def _contains(self: Any, item: Any) -> Any:
    remote = _remote(self)
    if _is_asked(self):
        return remote.request("contains", self, item)
    if issubclass(type(self), str):
        return str.__contains__(self, item)
    if hasattr(type(self), "__iter__"):
        return operator.contains(iter(self), item)
    remote.doubts.append(UnaskedOperation(self, "contains", (self, item)))
    return False


def _exit(self: Any, kind: object, error: BaseException | None, trace: object) -> bool:
    """Forwards `__exit__`, but does not let the reply swallow a failed check."""
    return bool(_remote(self).request("exit", self, error)) and not isinstance(error, AssertionError)


def _reflected(operation: str) -> Callable[[Any, Any], Any]:
    return lambda self, other: _remote(self).request(operation, other, self)


_METHODS: dict[str, Callable[..., Any]] = {
    **{f"__{name}__": _forwarding(name) for name in OPERATIONS if not name.endswith(("attr", "copy"))},
    **{f"__r{name}__": _reflected(name) for name in ARITHMETIC},
    **{f"__{name}__": _deciding(name) for name in (*COMPARISONS, *_MEASURING)},
    **{f"__r{name}__": _deciding(name, is_reflected=True) for name in _MEASURING},
    "__call__": _call,
    "__contains__": _contains,
    "__exit__": _exit,
}
