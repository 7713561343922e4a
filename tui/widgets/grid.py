"""A table of any length: it asks for and draws only the rows in view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.cache import LRUCache
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from tui import look

_HEADINGS = -1


@dataclass(frozen=True)
class Column:
    heading: str
    width: int
    right: bool = False
    indent: str = ""
    """Spaces that go before the heading, to line it up with the cells' text."""


def fitted(
    headings: Sequence[str], rows: Sequence[Sequence[Text]], right: Sequence[str] = ()
) -> list[Column]:
    """Returns columns that are each as wide as their heading or their widest cell.

    Spaces before a heading are kept, which sets its column off from the figures before it.
    """
    columns = []
    for index, heading in enumerate(headings):
        width = max([len(heading), *(row[index].cell_len for row in rows)])
        indent = heading.removesuffix(heading.lstrip())
        columns.append(Column(heading.lstrip(), width, heading in right, indent))
    return columns


class Grid(ScrollView, can_focus=True):
    """A scrolling table with a cursor, which is normally on a whole row.

    With `labels`, the cursor is on one cell, and that many columns stay put while the others scroll.
    """

    COMPONENT_CLASSES: ClassVar[set[str]] = {"grid--cursor", "grid--row"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "move(1, 0)", show=False),
        Binding("k,up", "move(-1, 0)", show=False),
        Binding("l,right", "move(0, 1)", show=False),
        Binding("h,left", "move(0, -1)", show=False),
        Binding("pagedown,ctrl+d", "page(1)", show=False),
        Binding("pageup,ctrl+u", "page(-1)", show=False),
        Binding("g,home", "jump(0)", show=False),
        Binding("G,end", "jump(-1)", show=False),
    ]

    @dataclass
    class Moved(Message):
        """The cursor has moved, or what is under it may have changed."""

    def __init__(self, labels: int = 0, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.row = self.column = 0
        self._labels = labels
        self._columns: Sequence[Column] = ()
        self._count = self._leftmost = 0
        self._cells: Callable[[int], Sequence[Text]] = lambda index: ()
        self._drawn: LRUCache[int, Strip] = LRUCache(500)

    @property
    def room(self) -> int:
        """The width available for columns. Each column takes its own width plus one for the gap."""
        return self.size.width - 2

    def show(self, columns: Sequence[Column], count: int, cells: Callable[[int], Sequence[Text]]) -> None:
        self._columns, self._count, self._cells = columns, count, cells
        self.virtual_size = Size(0, count + 1)
        self.redraw()

    def redraw(self) -> None:
        """Draws all rows again. Call it when the cells have changed."""
        self._drawn.clear()
        self.refresh()
        self.move_to(self.row)

    def lay_out(self) -> None:
        """Adapts the grid to a new size. A subclass overrides it to work out its columns again."""
        self.redraw()

    def on_resize(self) -> None:
        self.lay_out()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._drawn.clear()

    def fill(self, columns: Sequence[Column], rows: Sequence[Sequence[Text]]) -> None:
        self.show(columns, len(rows), rows.__getitem__)

    def move_to(self, row: int, column: int | None = None) -> None:
        was, leftmost, self.row = self.row, self._leftmost, max(0, min(row, self._count - 1))
        last = len(self._columns) - self._labels - 1
        self.column = max(0, min(self.column if column is None else column, last)) if self._labels else 0
        self._leftmost = 0 if self._fits(0, last) else min(self._leftmost, self.column)
        while self._leftmost < self.column and not self._fits(self._leftmost, self.column):
            self._leftmost += 1
        # The region is two lines high, to allow for the heading.
        self.scroll_to_region(Region(0, self.row, 1, 2), animate=False, immediate=True)
        if leftmost != self._leftmost:
            self._drawn.clear()
            self.refresh()
        for index in (was, self.row):
            self._drawn.discard(index)
            self.refresh_line(index + 1)
        self.post_message(self.Moved())

    def action_move(self, down: int, right: int) -> None:
        self.move_to(self.row + down, self.column + right)

    def action_page(self, direction: int) -> None:
        self.move_to(self.row + direction * (self.size.height - 2))

    def action_jump(self, index: int) -> None:
        self.move_to(index % max(1, self._count))

    def on_click(self, event: events.Click) -> None:
        self.move_to(self.scroll_offset.y + event.y - 1)

    def render_line(self, y: int) -> Strip:
        index = self.scroll_offset.y + y - 1 if y else _HEADINGS
        if (strip := self._drawn.get(index)) is None:
            self._drawn[index] = strip = self._draw(index)
        return strip

    def _draw(self, index: int) -> Strip:
        style, width = self.rich_style, self.scrollable_content_region.width
        cursor = self.get_component_rich_style("grid--cursor") + Style(reverse=self.app.no_color)
        at_cursor = index == self.row < self._count
        if index == _HEADINGS:
            cells: Sequence[Text] = [
                Text(c.indent + look.shortened(c.heading, c.width), "bold") for c in self._columns
            ]
        else:
            cells = self._cells(index) if index < self._count else ()
        if at_cursor:
            style += self.get_component_rich_style("grid--row") if self._labels else cursor
        text = Text("‹" if index == _HEADINGS and self._leftmost else " ")
        first_scrolled = self._labels + self._leftmost
        for number, (column, cell) in enumerate(zip(self._columns, cells, strict=False)):
            if self._labels and number > first_scrolled and text.cell_len + column.width > width + 1:
                break  # a part of a figure would only mislead
            if len(text) <= width + 1 and not self._labels <= number < first_scrolled:
                shown = cell.copy()
                shown.truncate(column.width, overflow="ellipsis")
                shown.align("right" if column.right else "left", column.width)
                if at_cursor and self._labels and number == self._labels + self.column:
                    shown.stylize(cursor)
                text.append_text(shown).append(" ")
        if index == _HEADINGS and self._labels and not self._fits(self._leftmost, len(self._columns)):
            text.truncate(width - 1, overflow="crop", pad=True)
            text.append("›")
        elif text.cell_len > width + 1:
            text.rstrip()
            text.truncate(width, overflow="ellipsis")
        return Strip(text.render(self.app.console)).adjust_cell_length(self.size.width).apply_style(style)

    def _fits(self, first: int, last: int) -> bool:
        shown = (
            *self._columns[: self._labels],
            *self._columns[self._labels + first : self._labels + last + 1],
        )
        return sum(column.width + 1 for column in shown) <= self.room + 1
