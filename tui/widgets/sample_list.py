"""A list of any number of samples. It holds their ids, and reads only the rows in view."""

from collections.abc import Callable, Collection, Mapping, Sequence

from rich.cells import cell_len
from rich.text import Text
from textual import getters

from graders.model.sample import Sample
from store import queries, tallies
from store.database import Session
from store.filters import Filter
from tui import look, names
from tui.shell import Shell
from tui.widgets.grid import Column, Grid

_PAGE = 60
_MAX_WIDTH = 80
_MIN_CAUSE_WIDTH = 24
_FACETS = ("status", "model", "variant", "group", "language")
_HEADINGS = {
    "status": "status",
    "model": "model",
    "variant": "variant",
    "group": "group",
    "key": "id",
    "language": "lang",
}

Facets = Mapping[str, Collection[str]]
"""The values that each column can have."""


def facets_of(session: Session, selection: Filter) -> Facets:
    """Returns the columns of a list with their values. A column that is the same in every row is left out.

    The column of ids is given no values, since there are too many to read.
    """
    rows = tallies.count_by(session, selection.coarse, *_FACETS)
    values = {name: {row[index] for row in rows} for index, name in enumerate(_FACETS)}
    if values["group"] == values["model"]:  # each table has named both
        values["group"] = set()
    return {
        name: values.get(name, ())
        for name in _HEADINGS
        if name in ("status", "key", "language") or len(values[name]) > 1
    }


class SampleList(Grid):
    app = getters.app(Shell)

    def __init__(self, all_marked: Callable[[], bool] = bool) -> None:
        super().__init__()
        self.ids: Sequence[int] = ()
        self.marked: set[int] = set()
        self._all_marked = all_marked
        self._samples: Mapping[int, Sample] = {}
        self._facets: Facets = {}
        self._key_width = 0
        """The width of the longest id that has been read so far."""
        self._widths: Mapping[str, int] = {}
        self._shown: dict[str, Mapping[str, str]] = {}
        """Each column's values, as they fit into it."""

    @property
    def current(self) -> Sample | None:
        return self._sample(self.row) if self.ids else None

    def take(self, ids: Sequence[int], facets: Facets, *, from_top: bool = False) -> None:
        """Shows a new list of samples.

        The cursor stays on its sample or, if that is gone, on the same row.
        """
        was = self.ids[self.row] if self.ids and not from_top else None
        if from_top:
            self.row = self._key_width = 0
        elif was is not None and ids[self.row : self.row + 1] != self.ids[self.row : self.row + 1]:
            self.row = ids.index(was) if was in ids else self.row
        self.ids, self._facets, self._samples = ids, facets, {}
        if ids:
            self._read_around(min(self.row, len(ids) - 1))
        self.marked = self.marked.intersection(ids) if self.marked else self.marked
        self.lay_out()

    def toggle_mark(self) -> None:
        if self.ids:
            self.marked ^= {self.ids[self.row]}
            self.redraw()
            self.move_to(self.row + 1)

    def lay_out(self) -> None:
        """Works out the columns' widths, narrowing the widest ones to leave room for the cause."""
        self._widths = widths = {name: self._wanted_width(name) for name in self._facets}
        flexible = [name for name in widths if name != "status"]
        room = self.room - _MIN_CAUSE_WIDTH - len(widths)
        while (
            sum(widths.values()) > room
            and flexible
            and widths[widest := max(flexible, key=widths.__getitem__)] > 6
        ):
            widths[widest] -= 1
        self._shown = {name: names.fit(values, widths[name]) for name, values in self._facets.items()}
        self._fit_keys()
        columns = [Column(_HEADINGS[name], width) for name, width in widths.items()]
        rest = self.room - sum(widths.values()) - len(widths) - 2
        self.show([Column("", 1), *columns, Column("cause", max(1, rest))], len(self.ids), self._cells_of)

    def _wanted_width(self, name: str) -> int:
        longest = self._key_width if name == "key" else max(map(cell_len, self._facets[name]), default=0)
        return min(_MAX_WIDTH, max(len(_HEADINGS[name]), longest + (2 if name == "status" else 0)))

    def _fit_keys(self) -> None:
        keys = {sample.key for sample in self._samples.values()}
        self._shown["key"] = names.fit(keys, self._widths.get("key", 0))

    def _read_around(self, index: int) -> None:
        with self.app.scored.read() as session:
            self._samples = queries.samples(session, self.ids[max(0, index - _PAGE) : index + _PAGE])
        self._key_width = max([self._key_width, *(cell_len(sample.key) for sample in self._samples.values())])

    def _sample(self, index: int) -> Sample | None:
        if self.ids[index] not in self._samples:
            known_width = self._key_width
            self._read_around(index)
            self._fit_keys()
            if self._key_width > known_width:
                self.call_later(self.lay_out)
        return self._samples.get(self.ids[index])

    def _cell(self, sample: Sample, name: str) -> Text:
        value = getattr(sample, name)
        return look.status(value) if name == "status" else look.line(self._shown[name].get(value, value))

    def _cells_of(self, index: int) -> Sequence[Text]:
        if (sample := self._sample(index)) is None:
            return ()
        cells = (self._cell(sample, name) for name in self._widths)
        is_marked = self._all_marked() or sample.id in self.marked
        mark = "●" if is_marked else look.OVERRIDDEN if sample.overridden else ""
        return [
            Text(mark, look.ACCENT),
            *cells,
            look.joined(sample.cause, look.line(sample.name, look.QUIET)),
        ]
