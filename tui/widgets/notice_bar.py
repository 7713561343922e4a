"""The app's messages, on lines of their own above the keys, so that they cover nothing."""

from collections.abc import Sequence

from textual import getters
from textual.widgets import Static

from tui import look
from tui.shell import Notice, Shell


class NoticeBar(Static):
    app = getters.app(Shell)

    def on_mount(self) -> None:
        self.app.noticed.subscribe(self, self._show)
        self._show(self.app.notices)

    def on_click(self) -> None:
        self.app.clear_notices()

    def _show(self, notices: Sequence[Notice]) -> None:
        self.display = bool(notices)
        newest_first = (
            look.plain(f"✗ {notice.text}", look.BAD) if notice.is_error else look.plain(notice.text)
            for notice in reversed(notices)
        )
        self.update(look.lines(*newest_first))
