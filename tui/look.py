"""How values look. Outside text becomes a Rich Text here, and so is never read as markup."""

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from graders.model.score import Score
from graders.model.status import Blame, Status
from graders.model.text import one_line, printable
from graders.workspace.analysis import wording

GOOD, BAD, WARNING, QUIET, ACCENT = "#5fd787", "#ff8787", "#ffd75f", "#9e9e9e", "#87afff"
OVERRIDDEN = "!"
_STATUS = {Status.PASSED: ("✓", GOOD), Status.UNGRADED: ("?", WARNING), Status.PENDING: ("…", QUIET)}
_MIX = {
    Status.PASSED: ("█", GOOD),
    Status.WRONG_ANSWER: ("▓", BAD),
    Status.COMPILE_ERROR: ("▒", "#ff875f"),
    Status.RUNTIME_ERROR: ("▞", "#d787ff"),
    Status.TIMEOUT: ("t", ACCENT),
    Status.MEMORY_LIMIT: ("m", ACCENT),
    Status.OUTPUT_LIMIT: ("o", ACCENT),
    Status.NO_CODE: ("∅", "#d7af87"),
    Status.INVALID_ANSWER: ("≠", "#5fd7d7"),
    Status.UNGRADED: ("?", WARNING),
    Status.PENDING: ("░", QUIET),
}


def plain(text: object, style: str = "") -> Text:
    return Text(printable(str(text)), style)


def line(text: object, style: str = "") -> Text:
    return Text(one_line(str(text), 1000), style, no_wrap=True, overflow="ellipsis")


def joined(*parts: Text | str) -> Text:
    """Joins the parts that are not empty into one line, with a dot between them."""
    return Text(" · ", no_wrap=True, overflow="ellipsis").join(
        p if isinstance(p, Text) else line(p) for p in parts if p
    )


def lines(*parts: Text) -> Text:
    return Text("\n").join(parts)


def tabs(labels: Sequence[str], shown: int) -> Text:
    """Returns a line of tabs, with the shown one in brackets. Each label begins with its key."""
    texts = [Text.assemble((label[0], ACCENT), label[1:]) for label in labels]
    texts[shown] = Text(f"[{labels[shown]}]", f"bold {ACCENT}")
    return Text("  ").join(texts)


def offers(words: Sequence[str]) -> Text:
    return line(f"Tab: {'  '.join(words[:40])}" if words else "", QUIET)


def shortened(text: str, width: int, *, keep_end: bool = False) -> str:
    """Cuts a text to a width with an ellipsis, at its end or, with `keep_end`, in its middle.

    The latter suits names that differ at the end, as those of constraints do.
    """
    text = one_line(text)
    if cell_len(text) <= width:
        return text
    tail = set_cell_size(text[::-1], width * 3 // 5)[::-1] if keep_end else ""
    return set_cell_size(text, max(0, width - cell_len(tail) - 1)) + "…" + tail


def status(name: str) -> Text:
    glyph, colour = _STATUS.get(Status(name), ("✗", BAD))
    return Text(f"{glyph} {name}", colour)


def bar(fraction: float, width: int) -> Text:
    filled = int(fraction * width)
    return Text.assemble(("█" * filled, ACCENT), ("░" * (width - filled), QUIET))


def blame(name: str) -> Text:
    return Text(name, "" if name == Blame.MODEL else WARNING)


def depth(score: Score) -> Text:
    """Says how a score was graded, and how many verdicts are the user's."""
    overridden = f"{score.overridden:,} overridden" if score.overridden else ""
    return joined(wording.depth(score), Text(overridden, ACCENT))


def status_mix(score: Score, width: int) -> Text:
    """Draws a bar in which each status has its share. Each has its own glyph, for screens without colour."""
    text, counted = Text(), 0
    for name, (glyph, colour) in _MIX.items():
        counted += score.statuses[name]
        text.append(glyph * (round(counted / score.total * width) - len(text)), colour)
    return text


def status_counts(score: Score) -> Text:
    """Counts each status beside its glyph, which makes a legend for `status_mix`."""
    return Text("  ").join(
        Text(f"{glyph} {score.statuses[name]:,} {name}", colour)
        for name, (glyph, colour) in _MIX.items()
        if score.statuses[name]
    )
