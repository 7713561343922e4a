"""A folder's files as a value that is known by its digest."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from toolchains.blob import Blob


class FileKind(StrEnum):
    PLAIN = "plain"
    EXECUTABLE = "executable"


class TreeFile(NamedTuple):
    content: Blob
    """The file's content. Bytes that are not UTF-8 are kept by Python's `surrogateescape`."""
    kind: FileKind = FileKind.PLAIN

    @classmethod
    def of_bytes(cls, content: bytes, kind: FileKind = FileKind.PLAIN) -> "TreeFile":
        return cls(Blob(content.decode(errors="surrogateescape")), kind)

    def read_bytes(self) -> bytes:
        return self.content.read().encode(errors="surrogateescape")

    def read_text(self) -> str:
        """Returns its text, with a replacement character for each byte that is not UTF-8."""
        return self.read_bytes().decode(errors="replace")


class Tree(Mapping[str, TreeFile]):
    """A mapping from relative paths to files, sorted by path. Trees are compared by their digests.

    `Tree.of({"calc.py": "..."})` holds its files in memory, while the database hands out a `LazyTree`.
    """

    def __init__(self, files: Mapping[str, TreeFile]) -> None:
        self._files = dict(sorted(files.items()))

    @staticmethod
    def of(texts: Mapping[str, str]) -> "Tree":
        return Tree({path: TreeFile(Blob(text)) for path, text in texts.items()})

    @property
    def files(self) -> Mapping[str, TreeFile]:
        return self._files

    @cached_property
    def digest(self) -> str:
        listing = [(path, file.kind, file.content.digest) for path, file in self.files.items()]
        return hashlib.sha256(json.dumps(listing).encode()).hexdigest()

    @cached_property
    def size(self) -> int:
        """The total length of its files, in characters."""
        return sum(file.content.size for file in self.files.values())

    @property
    def is_large(self) -> bool:
        """Whether it is worth keeping in one place, instead of being copied for each use."""
        return self.size > 2 << 20 or len(self) > 300

    def __getitem__(self, path: str) -> TreeFile:
        return self.files[path]

    def __iter__(self) -> Iterator[str]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)

    def __bool__(self) -> bool:
        return self.digest != NO_FILES.digest

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"Tree({self.digest})"

    def __reduce__(self) -> tuple[object, ...]:
        return Tree, (dict(self.files),)


class LazyTree(Tree):
    """A tree that fetches its listing only when a path is asked for."""

    def __init__(self, digest: str, size: int, fetch: Callable[[], Mapping[str, TreeFile]]) -> None:
        self.digest, self.size, self._fetch = digest, size, fetch

    @cached_property
    def files(self) -> Mapping[str, TreeFile]:
        return self._fetch()


NO_FILES = Tree({})
