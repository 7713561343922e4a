"""Compares texts by their shingles, which are the hashes of every three words in a row."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Shingles = NDArray[np.uint32]

SKETCH_SIZE = 48
_MOST_CHARACTERS = 100_000
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese, where a character stands for a word
_WORD = re.compile(rf"[^\W_{_UNSPACED}]+|[{_UNSPACED}]")
_SEPARATORS_AS_SPACES = bytes(code if chr(code).isalnum() else ord(" ") for code in range(256))
_MIXER = np.uint32(0x9E3779B1)
_COMMON = 10
_MOST_COUNTED = 60_000
_LONGEST_POSTING = 64


def in_order(text: str) -> Shingles:
    """Returns the shingle that starts at each word. Case, punctuation and layout are ignored."""
    words = _words(text[:_MOST_CHARACTERS].lower())
    hashes = np.fromiter(map(crc32, words), np.uint32, len(words))
    return ((hashes[:-2] * _MIXER + hashes[1:-1]) * _MIXER + hashes[2:]) * _MIXER


def _words(text: str) -> list[bytes]:
    if text.isascii():  # several times as fast as the pattern
        return text.encode().translate(_SEPARATORS_AS_SPACES).split()
    return [word.encode() for word in _WORD.findall(text)]


def of(text: str) -> Shingles:
    """Returns the distinct shingles, sorted. The lowest are thus a fair sample of them."""
    ordered = np.sort(in_order(text))
    return np.concatenate((ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]))


def line_of_word(text: str, number: int) -> int:
    """Returns the offset of the line with the text's nth word, or of the word if that is far into it."""
    word = next(islice(_WORD.finditer(text), number, None), None)
    start = word.start() if word else 0
    line = text.rfind("\n", 0, start) + 1
    return line if start - line < 100 else start


class Boilerplate:
    """Counts how many of a dataset's prompts have each shingle, in a table that is indexed by hash."""

    def __init__(self, prompts: int, characters: int) -> None:
        self._common = min(_COMMON, max(2, prompts // 2))
        self.limit = min(_MOST_COUNTED, max(self._common, prompts // 10))
        """Wording that more problems than this have in common is the dataset's template."""
        self._counts = np.zeros(max(1, min(16 * characters, 1 << 20), characters // 10), np.uint16)

    def add(self, shingles: Shingles) -> None:
        slots = shingles % len(self._counts)
        self._counts[slots] = np.minimum(self._counts[slots], _MOST_COUNTED) + 1

    def is_common(self, shingles: Shingles) -> NDArray[np.bool_]:
        """Returns which shingles are stock phrases in this dataset.

        In another they may still mark one problem.
        """
        return np.greater(self._counts[shingles % len(self._counts)], self._common)

    def is_template(self, shingles: Shingles) -> NDArray[np.bool_]:
        return np.greater(self._counts[shingles % len(self._counts)], self.limit)


class Index:
    """Finds the texts that share shingles with a sketch, in a time that does not grow with their number."""

    def __init__(self, sketches: Sequence[Shingles]) -> None:
        shingles = np.concatenate([np.empty(0, np.uint32), *sketches])
        owners = np.repeat(np.arange(len(sketches), dtype=np.uint32), list(map(len, sketches)))
        order = np.argsort(shingles, kind="stable")
        self._shingles, self._owners = shingles[order], owners[order]

    def sharing(self, sketch: Shingles, least: int) -> list[int]:
        """Returns the indexes of the texts with at least `least` of the sketch's shingles, closest first."""
        starts, ends = self._shingles.searchsorted(sketch), self._shingles.searchsorted(sketch, "right")
        lengths = np.minimum(ends - starts, _LONGEST_POSTING)
        places = np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
        hits = Counter(self._owners[places].tolist())
        close = (owner for owner, count in hits.items() if count >= least)
        return sorted(close, key=lambda owner: (-hits[owner], owner))
