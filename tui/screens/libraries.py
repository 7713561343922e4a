"""The libraries that samples lack, by how many need each."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from graders.model.text import counted
from graders.workspace import libraries
from graders.workspace.libraries import Installed, NeededLibrary
from store import tallies
from store.database import Session
from store.filters import Filter, where
from tui import look
from tui.screens import page, triage
from tui.screens.install import InstallDialog
from tui.widgets.grid import Grid, fitted
from tui.widgets.lines import Lines

_HEADINGS = (" ", "library", "language", "samples", "  state")
_NAME_WIDTH = 34


class LibrariesScreen(triage.FilteredPage):
    PLACE = "Libraries"
    FOLLOWS_SCORER = False
    AUTO_FOCUS = "Grid"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(
        page.BACK,
        Binding("enter", "samples", "Samples", tooltip="List the samples that lack this library"),
        Binding("space", "mark", "Mark", tooltip="Mark this library"),
        Binding("asterisk", "mark_all", "All", tooltip="Mark all that the catalogue has"),
        Binding(
            "i", "install", "Install", tooltip="Install what is marked, or this one, and rerun its samples"
        ),
        triage.FILTER,
        triage.RERUN,
        page.HELP,
        *page.hidden(triage.OVERRIDE, triage.TAG),
    )

    def __init__(self, current: Filter) -> None:
        super().__init__(current)
        self._installed = Installed()
        self._needs: list[NeededLibrary] = []
        self._samples = 0
        self._marked: set[tuple[str, str, str]] = set()
        self._grid, self._details = Grid(), Lines(classes="details wrapped")

    def body(self) -> ComposeResult:
        yield from (self.filter_bar, self._grid, self._details)

    def reload(self) -> None:
        current, installed = self.selection, self._installed

        def read(session: Session) -> tuple[list[NeededLibrary], int]:
            return libraries.needs(session, current, installed), tallies.count(
                session, current & libraries.LACKING
            )

        self.loader.load(read, self._take)

    def take_target(self) -> Filter | None:
        chosen = self._chosen()
        self._marked.clear()
        self.redraw()
        names = (name for need in chosen for name in need.recorded)
        return self.selection & libraries.LACKING & where("library", *names) if chosen else None

    def action_samples(self) -> None:
        if self._needs:
            self.app.list_samples(self.selection & self._behind(self._needs[self._grid.row]))

    def action_mark(self) -> None:
        if self._needs:
            self._marked ^= {_key(self._needs[self._grid.row])}
            self._grid.row += 1
            self.redraw()

    def action_mark_all(self) -> None:
        self._marked = set() if self._marked else {_key(need) for need in self._needs if need.known}
        self.redraw()

    def action_install(self) -> None:
        chosen = self._chosen()
        if any(need.known or need.version for need in chosen):
            self.app.push_screen(InstallDialog(self.selection, chosen), self._after_installing)
        elif chosen:
            self.app.complain(_explained(chosen[0]))

    def _after_installing(self, _: object) -> None:
        self._installed = Installed()
        self._marked.clear()
        self.reload()

    def _chosen(self) -> list[NeededLibrary]:
        marked = [need for need in self._needs if _key(need) in self._marked]
        return marked or self._needs[self._grid.row : self._grid.row + 1]

    def _behind(self, need: NeededLibrary) -> Filter:
        is_shared = sum(other.library == need.library for other in self._needs) > 1
        return need.selection & where("lang", need.language) if is_shared else need.selection

    def _take(self, loaded: tuple[list[NeededLibrary], int]) -> None:
        self._needs, self._samples = loaded
        self.redraw()

    def redraw(self) -> None:
        marked = sum(_key(need) in self._marked for need in self._needs)
        missing = counted(len(self._needs), "library", "libraries")
        place = f"{missing} missing in {counted(self._samples, 'sample')}"
        self.title_bar.show_place(look.joined(place, f"{marked} marked" if marked else "").plain)
        width = max(_NAME_WIDTH, self.size.width // 3)
        rows = [
            [
                Text("●" if _key(need) in self._marked else "", look.ACCENT),
                look.line(look.shortened(need.library, width)),
                look.line(need.language),
                Text(f"{need.samples:,}"),
                Text("  ")
                + look.line(need.state, look.GOOD if need.version else "" if need.known else look.QUIET),
            ]
            for need in self._needs
        ]
        self._grid.fill(fitted(_HEADINGS, rows, right=("samples",)), rows)

    def on_grid_moved(self) -> None:
        if self._needs:
            self._details.show(look.plain(_explained(self._needs[self._grid.row])))
        elif self._samples:
            self._details.show("Older rules gave these verdicts, and recorded no libraries. U regrades them.")
        else:
            self._details.show("No sample here lacks a library. / changes the filter, and Esc goes back.")


def _key(need: NeededLibrary) -> tuple[str, str, str]:
    return need.language, need.library, need.owner


def _explained(need: NeededLibrary) -> str:
    if need.version:
        return "It is installed, and r reruns its samples. One that still fails imports a part that it lacks."
    if need.known and need.owner:
        return (
            f"i installs the library set of {need.owner}, for that benchmark alone, and reruns the samples."
        )
    if need.known:
        return f"i installs {need.known.package} and reruns the samples. Space marks several, and * all."
    if need.ecosystem:
        command = f"codeeval-tui libraries add {need.language} PACKAGE"
        return f"The catalogue lacks it, and a model may have made it up. If you trust it: `{command}`."
    return "This language has no library sets. The config file's `libraries` can name a folder that has it."
