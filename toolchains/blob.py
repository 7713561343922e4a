"""A text that is known by its digest, and read only when it is needed."""

import hashlib
from collections.abc import Callable
from functools import cached_property


class Blob:
    """A text of any size, such as a test's input. Blobs are compared by their digests.

    `Blob("4\\n")` holds its text in memory, while the database hands out a `LazyBlob`.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self.size = len(text)
        """The length of the text, in characters."""

    def read(self) -> str:
        return self._text

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.read().encode(errors="surrogatepass")).hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Blob) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"Blob({self.digest})"

    def __reduce__(self) -> tuple[object, ...]:
        """Pickles the text itself, since another machine cannot fetch it from our database."""
        return Blob, (self.read(),)


class LazyBlob(Blob):
    """A blob that fetches its text each time that it is read, and so takes no memory in between."""

    def __init__(self, digest: str, size: int, fetch: Callable[[str], str]) -> None:
        self.digest, self.size, self._fetch = digest, size, fetch

    def read(self) -> str:
        return self._fetch(self.digest)


EMPTY = Blob("")
