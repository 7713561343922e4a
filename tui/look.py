"""How values look. Outside text becomes a Rich Text here, and so is never read as markup."""

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from graders.analysis.scores import Score
from graders.text import one_line, printable
from store.status import Status

GOOD, BAD, WARNING, QUIET, ACCENT = "#5fd787", "#ff8787", "#ffd75f", "#9e9e9e", "#87afff"
_STATUS = {Status.PASSED: ("✓", GOOD), Status.UNGRADED: ("?", WARNING), Status.PENDING: ("…", QUIET)}


def plain(text: object, style: str = "") -> Text:
    return Text(printable(str(text)), style)


def line(text: object, style: str = "") -> Text:
    return Text(one_line(str(text), 1000), style, no_wrap=True, overflow="ellipsis")


def joined(*parts: Text | str) -> Text:
    """The parts that are not empty, with a dot between them."""
    return Text(" · ", no_wrap=True, overflow="ellipsis").join(
        p if isinstance(p, Text) else line(p) for p in parts if p
    )


def shortened(text: str, width: int, *, keep_end: bool = False) -> str:
    """Constraints' names differ at the end, so they can lose their middle."""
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


def score_cell(score: Score) -> Text:
    """A score with what is undecided beside it. Where nothing is decided, there is no number to show."""
    colour = GOOD if score.score >= 0.8 else WARNING if score.score >= 0.5 else BAD
    parts = [
        Text(f"{score.score:4.0%}", colour) if score.passed or score.failed else None,
        Text(f"?{score.ungraded}", WARNING) if score.ungraded else None,
        Text(f"…{score.pending}", QUIET) if score.pending else None,
        Text("*", QUIET) if score.coverage else None,
    ]
    return Text(" ").join(filter(None, parts))


def score_details(score: Score) -> Text:
    return joined(
        Text(f"{score.passed:,}/{score.total:,} passed ({score.score:.1%})", GOOD),
        Text(f"{score.failed:,} failed", BAD),
        Text(f"?{score.ungraded:,} ungraded", WARNING) if score.ungraded else "",
        Text(f"…{score.pending:,} pending", QUIET) if score.pending else "",
        f"lenient {score.lenient:.1%}" if score.lenient != score.score else "",
        f"* covers {score.coverage} problems" if score.coverage else "",
        f"{score.unpaired:,} unpaired" if score.unpaired else "",
    )
