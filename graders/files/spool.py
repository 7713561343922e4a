"""Keeps the bulk of a large file on disk while it is imported."""

import io
import os
import pickle
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, overload

from graders.files.compression import zstd
from graders.model.reply import Reply
from toolchains.blob import Blob, LazyBlob
from toolchains.tree import Tree

_SMALL = 2048
_MAX_BYTES_IN_MEMORY = 16 << 20
"""The most bytes of replies that stay in memory."""
_Place = tuple[int, int]


class Spool:
    """A temporary file that lasts as long as the blobs and replies in it."""

    def __init__(self) -> None:
        self._blobs: dict[str, _Place] = {}
        self._end = 0
        self._held = 0
        self._lists: weakref.WeakSet[Replies] = weakref.WeakSet()

    def blob(self, text: str) -> Blob:
        blob = Blob(text)
        if blob.size < _SMALL:
            return blob
        if blob.digest not in self._blobs:
            self._blobs[blob.digest] = self.write(text.encode(errors="surrogatepass"))
        return LazyBlob(blob.digest, blob.size, self._text)

    def write(self, data: bytes) -> _Place:
        packed = zstd.compress(data, 1)
        with open(self._descriptor, "ab", closefd=False) as stream:
            stream.write(packed)
        self._end += len(packed)
        return len(packed), self._end - len(packed)

    def read(self, place: _Place) -> bytes:
        return zstd.decompress(os.pread(self._descriptor, *place))

    def hold(self, replies: "Replies", size: int) -> None:
        """Counts the bytes that a list of replies holds in memory. Past the limit, all lists move to disk."""
        self._lists.add(replies)
        self._held += size
        if self._held > _MAX_BYTES_IN_MEMORY:
            self._held = 0
            for reply_list in self._lists:
                reply_list.put_away()

    def _text(self, digest: str) -> str:
        return self.read(self._blobs[digest]).decode(errors="surrogatepass")

    @cached_property
    def _descriptor(self) -> int:
        with tempfile.TemporaryFile() as file:
            descriptor = os.dup(file.fileno())
        weakref.finalize(self, os.close, descriptor)
        return descriptor


class NoSpool(Spool):
    """A spool that leaves every blob in memory. It serves input that is already there as a whole."""

    def blob(self, text: str) -> Blob:
        return Blob(text)


class Replies(Sequence[Reply]):
    """A list of replies that moves to the disk as it grows."""

    def __init__(self, spool: Spool | None = None) -> None:
        self._spool = spool or Spool()
        self._latest: list[Reply] = []
        self._batches: list[tuple[_Place, list[LazyBlob | Tree]]] = []
        self._length = 0

    def append(self, reply: Reply) -> None:
        self._latest.append(reply)
        self._length += 1
        self._spool.hold(self, reply.size)

    def put_away(self) -> None:
        if self._latest:
            data = io.BytesIO()
            pickler = _Pickler(data)
            pickler.dump(self._latest)
            self._batches.append((self._spool.write(data.getvalue()), pickler.blobs))
            self._latest = []

    def __iter__(self) -> Iterator[Reply]:
        for place, blobs in self._batches:
            yield from _Unpickler(self._spool.read(place), blobs).load()
        yield from self._latest

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> Reply: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Reply]: ...
    def __getitem__(self, index: int | slice) -> Reply | Sequence[Reply]:
        if isinstance(index, slice):
            return list(self)[index]
        return next(islice(self, range(self._length)[index], None))


class _Pickler(pickle.Pickler):
    """Leaves out the blobs that are on the disk already, and the large trees that many replies share."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.blobs: list[LazyBlob | Tree] = []

    def persistent_id(self, value: Any) -> int | None:
        if not (isinstance(value, LazyBlob) or (isinstance(value, Tree) and value.is_large)):
            return None
        self.blobs.append(value)
        return len(self.blobs) - 1


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, blobs: list[LazyBlob | Tree]) -> None:
        super().__init__(io.BytesIO(data))
        self._blobs = blobs

    def persistent_load(self, number: int) -> LazyBlob | Tree:
        return self._blobs[number]
