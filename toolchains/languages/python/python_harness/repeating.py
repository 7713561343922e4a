"""Runs a stateless program on one test after another, in one copy of the warm Python.

The supervisor is sent our process id, and then sends the three streams of each run. If a run has succeeded
and left no state, we close its streams and answer. Any other run is repeated in a process of its own.
"""

from __future__ import annotations

import _socket
import gc
import operator
import os
import re
import struct
import sys
import typing
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType
from typing import Any

from . import loading, stateless, trees

_STREAMS = ("stdin", "stdout", "stderr")
_DESCRIPTORS = struct.Struct("3i")
_IS_MADE_IN_PYTHON = 1 << 9


def runs(file: str, prelude: Mapping[str, Any], channel: int) -> Iterator[tuple[CodeType, dict[str, Any]]]:
    """Yields the code and a new namespace for each run. Resume it only if the run has succeeded."""
    source = loading.source(file)
    nodes = trees.nodes_of(source)
    needs = stateless.needs_of(nodes, prelude) if nodes else None
    first_streams = [getattr(sys, name) for name in _STREAMS]
    if needs is None or first_streams[1].write_through:
        return
    code = compile(source, file, "exec", dont_inherit=True)
    stream_names = {
        name: number
        for name, value in needs.names.items()
        for number in range(3)
        if value is first_streams[number]
    }
    names = {**needs.names, "__name__": "__main__", "__builtins__": needs.builtins}
    limits, state = _limits(), _Snapshot([*needs.modules, *_with_their_parts(needs.changeable)])
    replaced = {name: getattr(sys, name) for name in (*_STREAMS, "flags")}  # newer Pythons keep a limit there
    supervisor = _socket.socket(fileno=channel)
    del nodes
    gc.freeze()
    supervisor.send(b"%d" % os.getpid())
    while attached := supervisor.recvmsg(1, _socket.CMSG_SPACE(_DESCRIPTORS.size))[1]:
        streams = list(map(_opened, range(3), _DESCRIPTORS.unpack(attached[0][2]), first_streams))
        sys.stdin, sys.stdout, sys.stderr = streams
        namespace = {**names, **{name: streams[number] for name, number in stream_names.items()}}
        yield code, namespace
        for stream in streams:
            stream.close()
        for restore, value in limits:
            restore(value)
        vars(sys).update(replaced)
        namespace.clear()
        _empty_caches()
        gc.collect()
        if state.has_changed():
            return
        os.closerange(0, 3)
        supervisor.send(b".")


def _opened(number: int, descriptor: int, model: Any) -> Any:
    """Makes a descriptor one of the standard streams, and opens it as Python has opened the first."""
    if descriptor != number:  # They are already equal once the earlier streams are closed.
        os.dup2(descriptor, number)
        os.close(descriptor)
    buffering = 1 if model.line_buffering else -1
    return open(number, model.mode, buffering, model.encoding, model.errors, "\n", closefd=False)


def _empty_caches() -> None:
    """Empties the caches of `re` and `typing`, in which the next run would find this run's values."""
    re.purge()
    for clear in vars(typing)["_cleanups"]:
        clear()


def _limits() -> list[tuple[Any, int]]:
    """Returns the interpreter's settings that a stateless program may change, each with its setter."""
    limits = [(sys.setrecursionlimit, sys.getrecursionlimit())]
    if hasattr(sys, "get_int_max_str_digits"):
        limits.append((sys.set_int_max_str_digits, sys.get_int_max_str_digits()))
    return limits


def _with_their_parts(objects: list[Any]) -> Iterator[Any]:
    """Yields the objects and classes whose attributes can be set, and the methods of those classes."""
    for value in objects:
        kind = value if isinstance(value, type) else type(value)
        if kind is not value and hasattr(value, "__dict__"):
            yield value
        for base in kind.__mro__:
            if base.__flags__ & _IS_MADE_IN_PYTHON:
                yield base
                members = (getattr(member, "__func__", member) for member in vars(base).values())
                yield from (member for member in members if isinstance(member, FunctionType))


class _Snapshot:
    """A snapshot of the attributes of the objects that runs share, and of the loaded modules."""

    def __init__(self, owners: list[Any]) -> None:
        namespaces = [sys.modules, *{id(owner): vars(owner) for owner in owners}.values()]
        self._first = [(namespace, tuple(namespace.values())) for namespace in namespaces]

    def has_changed(self) -> bool:
        for namespace, values in self._first:
            if len(namespace) != len(values) or any(map(operator.is_not, namespace.values(), values)):
                return True
        return False
