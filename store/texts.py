"""Large texts, each stored once and compressed, and the references by which other rows name them.

In JSON, {"$text": DIGEST, "size": N} stands for a large string, and {"$json": DIGEST} for a large document.
Small ones stand for themselves.
"""

import json
import re
import sqlite3
import sys
import zlib
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from toolchains.blob import Blob, LazyBlob
from toolchains.tree import FileKind, LazyTree, Tree, TreeFile

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

LARGE = 2048
"""The length, in characters, from which a text gets a row of its own.

Below it, that would cost more than it saves.
"""
_ZSTANDARD = b"\x28\xb5\x2f\xfd"
"""The bytes with which every Zstandard frame begins. No zlib stream begins with them."""
_QUICK_AND_CHECKED: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.checksum_flag: 1,
}
DAMAGE = (zlib.error, zstd.ZstdError)
"""The errors that `decompressed` raises for damaged data."""
REFERENCE = re.compile(r'"\$(text|json)": "([0-9a-f]{64})"')

Fetch = Callable[[str], str]
"""Reads the text that has a digest."""


class TextWriter:
    """Turns texts into references, and keeps those that they refer to until `flush`."""

    def __init__(self) -> None:
        self._blobs: dict[str, Blob] = {}
        self._trees: set[Tree] = set()

    def keep(self, blob: Blob) -> str:
        """Stores a text of any size at the next `flush`, and returns its digest."""
        self._blobs.setdefault(blob.digest, blob)
        return blob.digest

    def text(self, value: Blob | str) -> Any:
        if isinstance(value, str):
            return value if len(value) < LARGE else self.text(Blob(value))
        return value.read() if value.size < LARGE else {"$text": self.keep(value), "size": value.size}

    def document(self, value: object) -> str:
        """Returns the JSON of a value or, if that is large, the JSON of a reference to it."""
        encoded = json.dumps(value)
        return encoded if len(encoded) < LARGE else json.dumps({"$json": self.keep(Blob(encoded))})

    def tree(self, tree: Tree) -> dict[str, Any]:
        """Returns a reference to a tree. Each file is stored by itself, so that like trees share them."""
        self._trees.add(tree)
        return {"$json": _listing_of(tree).digest, "digest": tree.digest, "size": tree.size}

    def flush(self, connection: sqlite3.Connection) -> None:
        """Stores the texts that the database lacks. The others are not even read."""

        def lacks(digest: str) -> bool:
            return not connection.execute("SELECT 1 FROM text WHERE digest = ?", [digest]).fetchone()

        for tree in self._trees:
            if lacks(self.keep(_listing_of(tree))):
                self._blobs |= {file.content.digest: file.content for file in tree.values()}
        for digest, blob in self._blobs.items():
            if lacks(digest):
                data = compressed(blob.read())
                connection.execute("INSERT INTO text VALUES (?, ?)", [digest, data])
        self._blobs.clear()
        self._trees.clear()


@lru_cache(maxsize=8)  # many rows may share a repository
def _listing_of(tree: Tree) -> Blob:
    references = ({"$text": file.content.digest, "size": file.content.size} for file in tree.values())
    kinds = (file.kind for file in tree.values())
    return Blob(json.dumps(list(zip(tree, kinds, references, strict=True))))


def compressed(text: str) -> bytes:
    return zstd.compress(text.encode(errors="surrogatepass"), options=_QUICK_AND_CHECKED)


def decompressed(data: bytes) -> str:
    """Unpacks a stored text. It is Zstandard, or zlib if an earlier release stored it."""
    unpacked = zstd.decompress(data) if data.startswith(_ZSTANDARD) else zlib.decompress(data)
    return unpacked.decode(errors="surrogatepass")


def blob_of(stored: Any, fetch: Fetch) -> Blob:
    """Returns the text that `TextWriter.text` was given. A large one is not read yet."""
    return Blob(stored) if isinstance(stored, str) else LazyBlob(stored["$text"], stored["size"], fetch)


def text_of(stored: Any, fetch: Fetch) -> str:
    """Like `blob_of`, but reads the text at once."""
    return stored if isinstance(stored, str) else fetch(stored["$text"])


def document_of(stored: Any, fetch: Fetch) -> Any:
    """Returns the value that `TextWriter.document` was given, from its parsed JSON."""
    return json.loads(fetch(stored["$json"])) if isinstance(stored, dict) and "$json" in stored else stored


def tree_of(stored: Any, fetch: Fetch) -> Tree:
    """Returns the tree that `TextWriter.tree` was given. Its listing is not read yet."""
    return LazyTree(stored["digest"], stored["size"], partial(_files_of, stored["$json"], fetch))


@lru_cache(maxsize=8)  # the samples of a repository come one after another
def _files_of(listing: str, fetch: Fetch) -> dict[str, TreeFile]:
    return {
        path: TreeFile(blob_of(content, fetch), FileKind(kind))
        for path, kind, content in json.loads(fetch(listing))
    }
