"""Showing the lines of a file that come closest to those which an edit looked for."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from graders.replies.edits.forms import BadEditError

_WORD = re.compile(r"\w+|[^\w\s]")
_MOST_LINES = 20
_MOST_WORDS = 30
_LONGEST_LINE = 200
_CONTEXT_LINES = 2


def mismatch_error(path: str, wanted: Sequence[str], lines: Sequence[str]) -> BadEditError:
    """Returns the error for an edit whose old lines are not in its file."""
    message = f"An edit of {path} does not apply. It looks for these lines:\n\n{quoted(wanted)}\n\n"
    if not lines:
        return BadEditError(f"{message}The file is empty.")
    start = _most_similar_index(wanted[:_MOST_LINES], lines)
    first = max(0, start - _CONTEXT_LINES)
    shown = lines[first : start + min(len(wanted), _MOST_LINES) + _CONTEXT_LINES]
    numbered = (
        f"{number:>5} | {line[:_LONGEST_LINE].rstrip()}" for number, line in enumerate(shown, first + 1)
    )
    nearest = "\n".join(numbered).encode(errors="replace").decode()
    return BadEditError(f"{message}The nearest lines of the file are:\n\n{nearest}")


def quoted(lines: Sequence[str]) -> str:
    shown = [f"      | {line[:_LONGEST_LINE].rstrip()}" for line in lines[:_MOST_LINES]]
    if len(lines) > _MOST_LINES:
        shown.append(f"      and {len(lines) - _MOST_LINES} more")
    return "\n".join(shown)


def _most_similar_index(wanted: Sequence[str], lines: Sequence[str]) -> int:
    """Returns the index from which the file's lines share most words with the wanted ones.

    Rare words weigh more.
    """
    places: defaultdict[str, list[int]] = defaultdict(list)
    for index, line in enumerate(lines):
        for word in _words(line):
            places[word].append(index)
    votes: Counter[int] = Counter()
    for offset, line in enumerate(wanted):
        for word in _words(line):
            for index in places[word][:1000]:
                votes[max(0, index - offset)] += 1 + 10_000 // len(places[word])
    return min(votes, key=lambda index: (-votes[index], index), default=0)


def _words(line: str) -> set[str]:
    return set(_WORD.findall(line[:_LONGEST_LINE])[:_MOST_WORDS])
