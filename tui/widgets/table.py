"""A table for summaries. Long lists use SampleList."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.coordinate import Coordinate
from textual.widgets import DataTable


class Table(DataTable[Text]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "cursor_down", show=False),
        Binding("k", "cursor_up", show=False),
        Binding("h", "cursor_left", show=False),
        Binding("l", "cursor_right", show=False),
        Binding("g", "scroll_top", show=False),
        Binding("G", "scroll_bottom", show=False),
    ]
    _layout: object = None

    def fill(self, headings: Sequence[Text], rows: Sequence[Sequence[Text]]) -> None:
        """Keeps the cursor and the scroll position, and redraws only what has changed."""
        widths = [max(text.cell_len for text in column) for column in zip(headings, *rows, strict=True)]
        if self._layout == (layout := (list(headings), widths, len(rows))):
            for y, row in enumerate(rows):
                for x, text in enumerate(row):
                    old = self.get_cell_at(Coordinate(y, x))
                    if (old, old.style) != (text, text.style):
                        self.update_cell_at(Coordinate(y, x), text)
            return
        self._layout, cursor, scroll = layout, self.cursor_coordinate, self.scroll_offset
        self.clear(columns=True)
        for heading, width in zip(headings, widths, strict=True):
            self.add_column(heading, width=width)
        self.add_rows(rows)
        self.cursor_coordinate = cursor
        self.scroll_to(scroll.x, scroll.y, animate=False)
