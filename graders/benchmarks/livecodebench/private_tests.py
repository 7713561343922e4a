"""Unpacks private tests, which are a JSON text that is pickled, zlib-compressed and base64-encoded.

Nothing is unpickled: the text is cut out of the pickle's bytes.
"""

import base64
import codecs
import re
import zlib
from collections.abc import Iterator
from itertools import chain
from typing import Any

from graders.files import limits
from graders.files.streaming import json_entries

MOST_BYTES = 4 << 30
_PIECE = 1 << 20
# A pickle starts with the opcodes PROTO and perhaps FRAME. Then comes one of the three opcodes for a string,
# with its length.
_OPENING = re.compile(rb"\x80[\x02-\x05](?:\x95.{8})?(?:\x8c(.)|X(.{4})|\x8d(.{8}))", re.DOTALL)
_ENDING = re.compile(rb"(?:\x94|q\x00)?\.")


def unpacked(text: str) -> Iterator[Any]:
    """Yields the tests. Raises ValueError unless the text is a JSON list, plain or packed."""
    return json_entries(iter([text]) if text.lstrip().startswith("[") else _string_in(_inflated(text)))


def _inflated(text: str) -> Iterator[bytes]:
    inflater, data = zlib.decompressobj(), memoryview(base64.b64decode(text))
    try:
        for start in range(0, len(data), _PIECE):
            yield inflater.decompress(data[start : start + _PIECE], _PIECE)
            while inflater.unconsumed_tail:
                yield inflater.decompress(inflater.unconsumed_tail, _PIECE)
        yield inflater.flush()
    except zlib.error as error:
        raise ValueError("they are not compressed by zlib") from error
    if not inflater.eof:
        raise ValueError("they are cut off")


def _string_in(pickle: Iterator[bytes]) -> Iterator[str]:
    first = next(pickle)
    if (opening := _OPENING.match(first)) is None:
        raise ValueError("their pickle holds something other than one text")
    left = int.from_bytes(next(filter(None, opening.groups())), "little")
    if left > MOST_BYTES:
        raise ValueError(f"they hold more than {limits.shown(MOST_BYTES)}")
    decoder, ending = codecs.getincrementaldecoder("utf-8")("surrogatepass"), b""
    for piece in chain([first[opening.end() :]], pickle):
        yield decoder.decode(piece[:left])
        ending, left = ending + piece[left:], max(0, left - len(piece))
        if len(ending) > _PIECE:
            break
    if not _ENDING.fullmatch(ending):
        raise ValueError("their pickle holds something other than one text")
