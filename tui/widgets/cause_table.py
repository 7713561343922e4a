"""Groups of failures as text: their table, and the lines about one of them."""

from collections import Counter
from collections.abc import Callable, Sequence

from rich.cells import cell_len
from rich.text import Text

from graders.model.cause import CauseCount
from graders.model.text import natural
from graders.workspace.analysis.causes import BLAMES, Grouping, named, spread
from tui import look
from tui.names import fit
from tui.widgets.grid import Column

_MIN_LABEL = {Grouping.KIND: 16, Grouping.CAUSE: 32, Grouping.NAME: 22, Grouping.TEST: 32}
_MAX_LABEL = 120
_SHARE_WIDTH = len(" 100%")
_MIN_HINT = 16
_NOTABLE_SHARE = 0.25


def models(totals: Counter[str]) -> list[str]:
    """Returns the models that get a column. A single model needs none."""
    return sorted(totals, key=natural) if len(totals) > 1 else []


def blames(groups: Sequence[CauseCount]) -> Text:
    counts = Counter[str]()
    for group in groups:
        counts.update(group.blames)
    parts = (Text.assemble(f"{n:,} ", look.blame(name)) for name, n in counts.most_common())
    return Text.assemble(("Probably to blame: " if counts else "", look.QUIET), look.joined(*parts))


def layout(
    groups: Sequence[CauseCount], by: Grouping, totals: Counter[str], width: int
) -> tuple[list[Column], int, Callable[[int], list[Text]]]:
    """Lays out groups for a width, and returns the arguments of `Grid.show`.

    `totals` has each model's number of failures. Where there is room, each count shows its share of that.
    """
    names, digits = models(totals), max(3, len(f"{max((group.count for group in groups), default=0):,}"))
    longest = min(_MAX_LABEL, max((look.line(_label(group)).cell_len for group in groups), default=0))
    whose = max([len("whose"), *(len(group.blame) for group in groups)])
    least, room = _MIN_LABEL[by], width - 4 - whose
    has_shares = room - (len(names) + 1) * (digits + _SHARE_WIDTH + 1) >= least
    narrowest = digits + _SHARE_WIDTH if has_shares else max(5, digits)
    total = Column("all", narrowest if has_shares else digits, right=True)
    room -= total.width + 1
    model_width = (room - max(least, min(longest, room // 2))) // max(1, len(names)) - 1
    shown = fit(names, max(narrowest, model_width))
    columns = [Column(shown[name], max(narrowest, cell_len(shown[name])), right=True) for name in names]
    label_width = min(_MAX_LABEL, max(least, room - sum(column.width + 1 for column in columns)))

    def cells(index: int) -> list[Text]:
        group = groups[index]
        label = look.line(_label(group))
        if label_width - longest > _MIN_HINT:
            label.pad_right(longest + 2 - label.cell_len)
            label.append_text(look.line(_hint(group, by), look.QUIET))
        counts = [(group.count, totals.total()), *((group.models[name], totals[name]) for name in names)]
        return [label, look.blame(group.blame), *(_count(*pair, has_shares) for pair in counts)]

    return [Column(by, label_width), Column("whose", whose), total, *columns], len(groups), cells


def details(group: CauseCount, by: Grouping, model: str | None, totals: Counter[str], example: str) -> Text:
    """Describes a group in three lines, with its share of the failures of one model or of all."""
    count, total = (group.count, totals.total()) if model is None else (group.models[model], totals[model])
    whose = "all" if model is None else f"{model}'s"
    share = f"{count / total:.0%} of {whose} {total:,} failures"
    names = spread(named(group), 4) if by is not Grouping.NAME else ""
    return look.lines(
        look.joined(look.status(group.status), _label(group), look.line(names, look.QUIET)),
        look.joined(share, f"probably {BLAMES[group.blame]}", spread(group.languages)),
        look.line(f"e.g. {example}" if example else "", look.QUIET),
    )


def _label(group: CauseCount) -> str:
    return group.text or "(none)"


def _hint(group: CauseCount, by: Grouping) -> str:
    """Lists the commonest parts of a group, such as the libraries under the kind `missing library`."""
    if by is Grouping.NAME:
        return spread(group.languages)
    if by is Grouping.TEST:
        return spread(group.causes)
    if names := named(group):
        return spread(names)
    return spread(group.causes) if by is Grouping.KIND and list(group.causes) != [group.text] else ""


def _count(count: int, total: int, has_share: bool) -> Text:
    if not count:
        return Text("·" + " " * (_SHARE_WIDTH if has_share else 0), look.QUIET)
    is_notable = count / total >= _NOTABLE_SHARE
    share = (f" {count / total:4.0%}" if has_share else "", look.WARNING if is_notable else look.QUIET)
    return Text.assemble((f"{count:,}", "bold" if is_notable else ""), share)
