"""Text in a place of fixed size."""

from rich.text import Text
from textual.widgets import Static


class Lines(Static):
    def show(self, text: Text | str) -> None:
        """Lays nothing out again, and sends nothing if the text is the same."""
        if text != self.content:
            self.update(text, layout=False)
