"""Carries calls between the tests' process and the reply's, as lines of JSON over two pipes.

A scalar stands for itself, and any other value is a list that begins with a tag. A container that has been
sent is kept the same on both sides for as long as both use it, so what a function changes in place is changed
for its caller too. What cannot be copied stays where it is, and the other side gets a proxy for it.
"""

from __future__ import annotations

import _thread
import json
import math
import os
import sys
from contextlib import suppress
from operator import is_
from typing import Any, NoReturn

from .plain import CONSTANTS, CONTAINERS, SCALARS, Container, plain_type

_LARGE = 1 << 1000  # decimal digits take quadratic time, and Python limits their number
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":"))
_DECODER = json.JSONDecoder(parse_constant=lambda name: math.nan if name == "NaN" else float(name))
_RELEASE_ROUNDS = 3


class _Shared:
    """A container that both sides have, with the items that it held when they last agreed."""

    __slots__ = ("items", "kind", "value")

    def __init__(self, value: Any, kind: Container) -> None:
        self.value, self.kind = value, kind
        self.items: list[Any] | None = None

    def references(self) -> int:
        return sys.getrefcount(self.value)

    def take_changes(self) -> list[Any] | None:
        """Returns the container's items if they have changed since the last call, and otherwise None."""
        old, new = self.items, self.kind.items(self.value)
        if old is not None and len(old) == len(new):
            is_raw = len(new) == 1 and type(old[0]) is type(new[0]) is bytes
            if old == new if is_raw else all(map(is_, old, new)):
                return None
        self.items = new
        return new


_UNUSED = _Shared([], CONTAINERS["builtins.list"]).references()
"""The count of references to a container that only the link still holds."""


class Link:
    """One end of the connection. While it waits for an answer, it answers the other end's requests."""

    def __init__(self, reading: int, writing: int, sign: int) -> None:
        """Creates one end.

        `sign` is 1 or -1, and is the sign of the numbers that this end gives to values.
        """
        self._reading, self._writing, self._sign, self._latest = reading, writing, sign, 0
        self._shared: dict[int, _Shared] = {}
        self._unchecked: list[int] = []
        self._objects: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}
        """The number of each shared container and each object, keyed by its `id`."""
        self._is_decoding = False
        self._lock = _thread.RLock()

    def perform(self, operation: str, arguments: list[Any]) -> Any:
        """Does what the other end requests."""
        raise NotImplementedError

    def describe(self, value: Any) -> list[Any]:
        """Encodes a value that cannot be copied, and that has not crossed before."""
        raise NotImplementedError

    def stand_in(self, tag: str, parts: list[Any]) -> Any:
        """Decodes what the other end's `describe` gave."""
        raise NotImplementedError

    def raising(self, error: BaseException) -> list[Any]:
        """Returns the arguments for the other end's `raised`."""
        return [error]

    def raised(self, error: BaseException, *details: Any) -> BaseException:
        return error

    def closed(self) -> NoReturn:
        """Is called when the other process has ended."""
        raise NotImplementedError

    def garbled(self, error: Exception) -> NoReturn:
        raise error

    def request(self, operation: str, *arguments: Any) -> Any:
        with self._lock:
            self._send(operation, self.encode_all(arguments))
            verb, values = self.serve()
        if verb == "raise":
            raise self.raised(*values)
        return arguments[values[0]] if verb == "argument" else values[0]

    def serve(self) -> tuple[str, list[Any]]:
        """Answers requests until an answer comes."""
        while True:
            verb, values = self._receive()
            if verb in ("return", "argument", "raise"):
                return verb, values
            answer = self._answer(verb, values)
            del values  # so that only what the code has kept stays shared
            self._send(*answer)

    def _answer(self, operation: str, arguments: list[Any]) -> tuple[str, list[Any]]:
        try:
            result = self.perform(operation, arguments)
            for position, argument in enumerate(arguments):
                if argument is result:  # a copy of a string or a tuple would not be that very one
                    return "argument", [position]
            return "return", [self.encode(result)]
        except BaseException as error:
            return "raise", self.encode_all(self.raising(error))

    def number(self, value: Any) -> int:
        """Gives one of our objects the number by which both ends refer to it from now on."""
        self._latest += self._sign
        self.keep(self._latest, value)
        return self._latest

    def keep(self, number: int, value: Any) -> Any:
        self._objects[number], self._numbers[id(value)] = value, number
        return value

    def encode(self, value: Any) -> Any:
        kind = type(value)
        if kind in SCALARS or (kind is int and -_LARGE < value < _LARGE):
            return value
        if number := self._numbers.get(id(value)):
            return ["known", number]
        name = "builtins.list" if kind is list else "builtins.tuple" if kind is tuple else plain_type(value)
        if name in CONSTANTS:
            return [name, *self.encode_all(CONSTANTS[name].parts(value))]
        if name not in CONTAINERS:
            return self.describe(value)
        form = self.encode_all(CONTAINERS[name].form(value))
        self._latest += self._sign
        self._share(self._latest, value, CONTAINERS[name])
        self._unchecked.append(self._latest)
        return [name, self._latest, *form]

    def encode_all(self, values: Any) -> Any:
        kinds = set(map(type, values))
        if kinds <= SCALARS or (kinds == {int} and min(values) > -_LARGE and max(values) < _LARGE):
            return values
        return [self.encode(value) for value in values]

    def _decode_all(self, encoded: list[Any]) -> list[Any]:
        if list not in set(map(type, encoded)):
            return encoded
        return [self._decode(*item) if type(item) is list else item for item in encoded]

    def _decode(self, tag: str, *encoded: Any) -> Any:
        if tag == "known":
            shared = self._shared.get(encoded[0])
            return shared.value if shared else self._objects[encoded[0]]
        parts = self._decode_all(list(encoded))
        if tag in CONSTANTS:
            return CONSTANTS[tag].build(*parts)
        if tag not in CONTAINERS:
            return self.stand_in(tag, parts)
        value = CONTAINERS[tag].make(*parts[1:])
        self._share(parts[0], value, CONTAINERS[tag])
        return value

    def _share(self, number: int, value: Any, kind: Container) -> None:
        self._shared[number], self._numbers[id(value)] = _Shared(value, kind), number

    def _changes(self) -> list[tuple[int, Any]]:
        """Returns the items of each container that is new or has changed."""
        # Decoding may ask for the hash of a key, while other containers are still to be filled.
        if not self._is_decoding:
            self._unchecked = list(self._shared)
        changes = []
        for number in self._unchecked:  # encoding adds those that it finds
            if (items := self._shared[number].take_changes()) is not None:
                changes.append((number, self.encode_all(items)))
        self._unchecked = []
        return changes

    def _release_unused(self) -> list[int]:
        """Forgets the containers that only the link still holds, and returns their numbers.

        It takes several rounds, since forgetting a container may leave those inside it unused.
        """
        released: list[int] = []
        for _ in range(0 if self._is_decoding else _RELEASE_ROUNDS):
            count = len(released)
            for number in list(self._shared):
                if self._shared[number].references() <= _UNUSED:
                    self._forget(number)
                    released.append(number)
            if count == len(released):
                break
        return released

    def _forget(self, number: int) -> None:
        del self._numbers[id(self._shared.pop(number).value)]

    def _send(self, verb: str, values: list[Any]) -> None:
        text = _ENCODER.encode([verb, values, self._changes(), self._release_unused()])
        data = memoryview(f"{text}\n".encode(errors="surrogatepass"))
        with suppress(Exception):  # both processes print to the same pipe
            sys.stdout.flush()
        try:
            while data:
                data = data[os.write(self._writing, data) :]
        except BrokenPipeError:
            self.closed()

    def _receive(self) -> tuple[str, list[Any]]:
        chunks = [b""]
        while not chunks[-1].endswith(b"\n"):
            chunks.append(os.read(self._reading, 1 << 16) or self.closed())
        was_decoding, self._is_decoding = self._is_decoding, True
        try:
            text = b"".join(chunks).decode(errors="surrogatepass")
            verb, values, changes, released = _DECODER.decode(text)
            values = self._decode_all(values)
            for number, items in changes:
                shared = self._shared[number]
                shared.kind.fill(shared.value, self._decode_all(items))
                shared.items = shared.kind.items(shared.value)
            for number in released:
                if number in self._shared:
                    self._forget(number)
        except Exception as error:
            self.garbled(error)
        self._is_decoding = was_decoding
        return verb, values
