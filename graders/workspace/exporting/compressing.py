"""Compresses an export whose name asks for it, as `sft.jsonl.gz` does."""

import bz2
import lzma
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Protocol

from graders.files.compression import zstd

_GZIP_FORMAT = 16 + zlib.MAX_WBITS


class Compressor(Protocol):
    def compress(self, data: bytes, /) -> bytes: ...

    def flush(self) -> bytes: ...


COMPRESSORS: dict[str, Callable[[], Compressor]] = {
    ".gz": partial(zlib.compressobj, wbits=_GZIP_FORMAT),
    ".bz2": bz2.BZ2Compressor,
    ".xz": lzma.LZMACompressor,
    ".zst": zstd.ZstdCompressor,
    ".zstd": zstd.ZstdCompressor,
}


def compressed(content: Iterable[bytes], compressor: Compressor) -> Iterator[bytes]:
    yield from map(compressor.compress, content)
    yield compressor.flush()
