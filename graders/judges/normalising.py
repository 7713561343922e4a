"""Turning a diagnostic into a cause: what is left without names, paths and positions."""

import re
from collections.abc import Sequence

_BLANK = "…"
_LIMIT = 90
_QUOTED = re.compile(r"""‘[^’]*’|`[^`]*`|`[^`']*'|(?<!\w)'[^']*'|"[^"]*\"""")
_PUNCTUATION = re.compile(r"[^\w\s]{1,3}")
# A word with a digit, an inner capital, or a dot, slash or underscore inside is the program's own.
_NAME = re.compile(
    r"(?<![\w\[])(?!(?:CS|TS)\d+:|\w+(?:Error|Exception)\b)(?:\w*+[./_]\w[\w./]*+|[a-z]++[A-Z]\w*+|\w*\d\w*+)"
)


def normalise(message: str, names: Sequence[str] = ()) -> str:
    """Reduces an error message to a short wording without names, paths and positions.

    `names` holds patterns for the names that a language's messages leave unquoted.
    """
    cause = message[:500].partition("\n")[0]
    cause = re.sub(
        r" \[-[\w=+-]+\]$|[;.]? \(?[Dd]id you mean.*| \((?:are you missing|have|first use|use -).*", "", cause
    )
    for pattern in names:
        cause = re.sub(pattern, _BLANK, cause)
    cause = _QUOTED.sub(lambda quote: quote[0] if _PUNCTUATION.fullmatch(quote[0][1:-1]) else _BLANK, cause)
    cause = re.sub(r" \{aka …\}", "", _NAME.sub(_BLANK, cause))
    cause = re.sub(r"…(?:,? ?…)+", _BLANK, " ".join(cause.split())).rstrip(".: ")
    return cause if len(cause) <= _LIMIT else cause[: _LIMIT - 1] + _BLANK
