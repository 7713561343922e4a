"""A comparison as text: its figures, and how the kinds of cause have changed."""

from rich.text import Text

from graders.workspace.analysis.comparison import Change, KindChange, ModelComparison
from tui import look
from tui.widgets.score_table import DROP
from tui.widgets.text_pane import Paragraph, prose

_KIND_WIDTH = 36


def summary(comparison: ModelComparison) -> Text:
    scores, changes, depth, *_ = comparison.summary()
    drop = Text(f"{DROP} significant drop" if comparison.is_significant_drop else "", f"bold {look.BAD}")
    counts = look.joined(changes, look.line(depth, look.QUIET))
    if comparison.settings:
        counts = look.lines(counts, look.line(comparison.settings_note, look.WARNING))
    if comparison.difference is None:
        return look.lines(look.joined(drop, look.line(scores, "bold")), counts)
    headline = look.joined(drop, look.line(comparison.difference.text, "bold"))
    return look.lines(headline, look.line(f"By each problem's first sample: {scores}", look.QUIET), counts)


def list_names(comparison: ModelComparison) -> list[str]:
    """Returns the tabs' labels. Where problems have several samples, "broken" and "fixed" would say too
    much, so those two lists are called "worse" and "better".
    """
    by_degrees = {Change.BROKEN: "worse", Change.FIXED: "better"} if comparison.difference else {}
    return [
        f"{number} {by_degrees.get(change, change.replace('_', ' '))} {len(comparison.by_rate[change]):,}"
        for number, change in enumerate(Change, 1)
    ]


def growth(comparison: ModelComparison) -> Text:
    """Lists the kinds of cause that B has more of, beginning with the one that has grown most."""
    if not comparison.grown:
        return Text("No kind of cause has grown.", look.QUIET)
    return Text.assemble("Grown: ", Text(", ").join(map(_grown, comparison.grown)))


def _grown(change: KindChange) -> Text:
    shares = f" ({change.a_share:.0%} → {change.b_share:.0%})"
    return Text.assemble(
        look.line(change.kind, look.BAD), f" {change.a:,} → {change.b:,}", (shares, look.QUIET)
    )


def kind_table(comparison: ModelComparison) -> list[Paragraph]:
    """Lists each kind's counts, and by how many points its share of the samples has changed."""
    width = min(_KIND_WIDTH, max((len(row.kind) for row in comparison.kinds), default=0))
    rows = [Text(f"{'':{width}} {'A':>7} {'B':>7} {'points':>8}", "bold")]
    for row in comparison.kinds:
        points = 100 * (row.b_share - row.a_share)
        change = (f"{points:+8.1f}", look.BAD if points > 0 else look.GOOD) if points else ""
        name = look.shortened(row.kind, width)
        rows.append(Text.assemble(f"{name:{width}} {row.a:7,} {row.b:7,} ", change))
    return prose(look.lines(*rows))
