"""A list of any number of samples. It holds their ids, and reads only the rows in view."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.cells import set_cell_size
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from store.queries import Spread
from store.tables import Sample
from tui import look

_PAGE = 200
_MIN_CAUSE_WIDTH = 26
_HEADINGS = {
    "status": "status",
    "model": "model",
    "variant": "variant",
    "group": "group",
    "key": "id",
    "language": "lang",
}


class SampleList(ScrollView, can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"sample-list--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "move(1)", show=False),
        Binding("k,up", "move(-1)", show=False),
        Binding("pagedown,ctrl+d", "page(1)", show=False),
        Binding("pageup,ctrl+u", "page(-1)", show=False),
        Binding("g,home", "jump(0)", show=False),
        Binding("G,end", "jump(-1)", show=False),
    ]

    @dataclass
    class Moved(Message):
        pass

    def __init__(self, fetch: Callable[[Sequence[int]], Mapping[int, Sample]]) -> None:
        super().__init__()
        self.ids: Sequence[int] = ()
        self.cursor = 0
        self.marked: set[int] = set()
        self._fetch = fetch
        self._rows: Mapping[int, Sample] = {}
        self._spreads: Mapping[str, Spread] = {}

    @property
    def current(self) -> Sample | None:
        return self._row(self.cursor) if self.ids else None

    def show(self, ids: Sequence[int], spreads: Mapping[str, Spread]) -> None:
        """The cursor stays on its sample, or where that was."""
        was = self.ids[self.cursor] if self.ids else 0
        self.ids, self._spreads, self._rows = ids, spreads, {}
        self.marked = self.marked.intersection(ids) if self.marked else self.marked
        self.virtual_size = Size(0, len(ids) + 1)
        self.move_to(ids.index(was) if was in ids else self.cursor)

    def move_to(self, index: int) -> None:
        self.cursor = max(0, min(index, len(self.ids) - 1))
        self.scroll_to_region(Region(0, self.cursor, 1, 2), animate=False, immediate=True)  # 2: the heading
        self.refresh()
        self.post_message(self.Moved())

    def toggle_mark(self) -> None:
        if self.ids:
            self.marked ^= {self.ids[self.cursor]}
            self.move_to(self.cursor + 1)

    def action_move(self, step: int) -> None:
        self.move_to(self.cursor + step)

    def action_page(self, direction: int) -> None:
        self.move_to(self.cursor + direction * (self.size.height - 2))

    def action_jump(self, index: int) -> None:
        self.move_to(index % max(1, len(self.ids)))

    def on_click(self, event: events.Click) -> None:
        self.move_to(self.scroll_offset.y + event.y - 1)

    def render_line(self, y: int) -> Strip:
        index, style, widths = self.scroll_offset.y + y - 1, self.rich_style, self._widths()
        if y == 0:
            text = Text(
                " " + "".join(set_cell_size(_HEADINGS[n], w + 1) for n, w in widths.items()) + "cause", "bold"
            )
        elif index < len(self.ids) and (sample := self._row(index)):
            text = self._line(sample, widths)
            if index == self.cursor:
                style += self.get_component_rich_style("sample-list--cursor")
                style += Style(reverse=self.app.no_color)
        else:
            text = Text()
        text = Text.assemble(text)
        text.truncate(self.scrollable_content_region.width, overflow="ellipsis")
        return Strip(text.render(self.app.console)).adjust_cell_length(self.size.width).apply_style(style)

    def _row(self, index: int) -> Sample | None:
        if self.ids[index] not in self._rows:
            self._rows = self._fetch(self.ids[max(0, index - _PAGE) : index + _PAGE])
        return self._rows.get(self.ids[index])

    def _widths(self) -> dict[str, int]:
        """A column that is the same in every row is left out, and the widest give way to the cause."""
        widths = {
            name: max(len(_HEADINGS[name]), spread.length + 2 * (name == "status"))
            for name, spread in self._spreads.items()
            if spread.varies or name in ("status", "key", "language")
        }
        flexible = [name for name in widths if name != "status"]
        room = self.size.width - _MIN_CAUSE_WIDTH - len(widths)
        for name in flexible:
            widths[name] = min(widths[name], 40)
        while (
            flexible
            and sum(widths.values()) > room
            and widths[widest := max(flexible, key=widths.__getitem__)] > 6
        ):
            widths[widest] -= 1
        return widths

    def _line(self, sample: Sample, widths: Mapping[str, int]) -> Text:
        text = Text.assemble(("●", look.ACCENT) if sample.id in self.marked else " ")
        for name, width in widths.items():
            value = getattr(sample, name)
            cell = (
                look.status(value)
                if name == "status"
                else Text(look.shortened(value, width, keep_end=name == "group"))
            )
            cell.truncate(width + 1, pad=True)
            text.append_text(cell)
        return text.append_text(look.line(sample.cause))
