"""The bottom line: the keys that work here."""

from rich.style import Style
from rich.text import Text
from textual.binding import Binding

from tui import look
from tui.widgets.lines import Lines

_GAP, _WIDE_GAP = "  ", "    "
_MENU = Binding("colon", "command_palette", "Menu")


def entry(shown_key: str, binding: Binding) -> Text:
    """Returns a key with its label. A click on it presses the key."""
    text = Text.assemble((shown_key, f"bold {look.ACCENT}"), f" {binding.description}")
    text.stylize(Style.from_meta({"@click": f"app.simulate_key({binding.key!r})"}))
    return text


class KeyBar(Lines):
    """Shows as many keys as fit, in the order of their bindings, and always the menu's and the help's."""

    def on_mount(self) -> None:
        self.auto_links = False
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self._draw())

    def on_resize(self) -> None:
        self._draw()

    def _draw(self) -> None:
        active = (
            binding for node, binding, *_ in self.screen.active_bindings.values() if node is not self.app
        )
        # A binding that is hidden but has a label is shown after the others, where there is room.
        labelled = {b.description: b for b in active if b.show or (b.description and b.tooltip)}
        gap = _WIDE_GAP if self.screen.has_class("-wide") else _GAP
        help_key = labelled.pop("Help", None)
        last = Text(gap).join(map(self._entry, [_MENU, help_key])) if help_key else Text()
        room, entries = self.size.width - last.cell_len, []
        for binding in sorted(labelled.values(), key=lambda binding: not binding.show):
            text = self._entry(binding)
            if (room := room - text.cell_len - len(gap)) < 0:
                break
            entries.append(text)
        self.show(Text(gap).join([*entries, last]))

    def _entry(self, binding: Binding) -> Text:
        return entry(self.app.get_key_display(binding), binding)
