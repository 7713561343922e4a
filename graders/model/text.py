"""The one sanitiser for untrusted text that is about to be shown or printed."""

import math
import re

# Matches control characters other than tab and newline, direction overrides, line separators and lone
# surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_THOUSANDS = re.compile(r"(?<![0-9])([0-9]++)(?:\.([0-9]{1,3}))?k(?![a-z])")


def _visible(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(0x2400 + code) if code < 0x20 else "\ufffd"


def printable(text: str) -> str:
    """Replaces every character that could instruct a terminal. An escape shows as ␛, and a NUL as ␀."""
    return text if text.isprintable() else _UNSAFE.sub(_visible, text.replace("\r\n", "\n"))


def one_line(text: str, limit: int = 300) -> str:
    line = " ".join(printable(text[: limit * 4]).split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def counted(number: int, noun: str, plural: str = "") -> str:
    """Writes a number with its noun, such as "1 sample" or "1,200 samples"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def storable(text: str) -> str:
    """Replaces lone surrogates, which JSON and file names can hold but SQLite refuses."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def by_value(text: str) -> tuple[float, str]:
    """Returns a sort key like `natural`, but a text that is one number sorts by value: 0.15 before 0.2."""
    return float(text) if re.fullmatch(r"-?[0-9]+(?:\.[0-9]+)?", text) else math.inf, natural(text)


def natural(text: str) -> str:
    """Returns a sort key that orders numbers by value, so that R2 comes before R10, and 900 before 1k."""
    whole = _THOUSANDS.sub(lambda number: number[1] + (number[2] or "").ljust(3, "0"), text.lower())
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), whole)
