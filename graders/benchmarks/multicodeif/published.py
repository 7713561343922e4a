"""Reads the publishers' verdicts on the constraints, which only their files of self-repair show.

Each round has an entry for every reply of the round before. If that reply failed, the entry's prompt is a
request for repair that quotes its code. If it passed, the entry is the unchanged code.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from graders.model.reply import Reply

_REQUEST = "You were asked"
_BEFORE_CODE, _AFTER_CODE = "\n## previous code\n", "\nPlease regenerate"
_FENCE = "```"


def verdicts(replies: Sequence[Reply], next_round: Sequence[Reply]) -> Iterator[tuple[int, bool]]:
    """Yields the index of each reply whose verdict the next round shows, and whether it passed."""
    entries = [entry for entry in next_round if entry.provenance is None]  # our own repairs show nothing
    if _is_published_twice(replies, entries):
        return
    by_position = defaultdict(list)
    for entry in entries:
        by_position[entry.position].append(entry)
    for index, reply in enumerate(replies):
        shown = {not _is_request(entry) for entry in by_position[reply.position] if _holds(entry, reply)}
        if len(shown) == 1:
            yield index, shown.pop()


def _is_request(entry: Reply) -> bool:
    return entry.prompt.lstrip().startswith(_REQUEST)


def _is_published_twice(replies: Sequence[Reply], entries: Sequence[Reply]) -> bool:
    """Returns whether two rounds are the same file, in which only the passes would seem to match."""
    earlier, later = (
        {(reply.position, reply.prompt, reply.text) for reply in of_round} for of_round in (replies, entries)
    )
    return earlier == later and any(map(_is_request, entries))


def _holds(entry: Reply, reply: Reply) -> bool:
    """Tells whether an entry holds the code of a reply, as the publishers have cut it out."""
    if _is_request(entry):
        _, opened, rest = entry.prompt.partition(_BEFORE_CODE)
        quoted, closed, _ = rest.rpartition(_AFTER_CODE)
        if not (opened and closed):
            return False
    elif entry.prompt:
        quoted = entry.text
    else:
        return False
    # What they cut out may begin with the rest of a fence's tag, such as the # of c#.
    quoted, code = quoted.strip(), _first_block(reply.text)
    return quoted == reply.text.strip() or (quoted in reply.text and bool(code) and quoted.endswith(code))


def _first_block(text: str) -> str:
    _, _, opened = text.partition(_FENCE)
    return opened.partition("\n")[2].partition(_FENCE)[0].strip()
