"""A file's text as lines, which can be found and replaced whatever their line endings are."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from graders.syntax.budget import charge

_BYTE_ORDER_MARK = "\ufeff"
_SECONDS_A_LINE, _SECONDS_A_CHARACTER = 2e-7, 5e-9
"""Estimates of what a search costs, so that many edits of a long file use up the reply's time budget."""
_MOST_PLACES = 50
"""A search that ignores indentation looks at no more matches than this."""


def _without_carriage_return(line: str) -> str:
    return line.removesuffix("\r")


class Document:
    def __init__(self, text: str) -> None:
        self._mark = _BYTE_ORDER_MARK if text.startswith(_BYTE_ORDER_MARK) else ""
        text = text.removeprefix(self._mark)
        self._carriage_return = "\r" if 2 * text.count("\r\n") > text.count("\n") else ""
        self.final_newline = not text or text.endswith("\n")
        self.lines = (text if self.final_newline else f"{text}{self._carriage_return}\n").split("\n")[:-1]
        """The lines, without their newlines. A line keeps its carriage return, if it has one."""

    @property
    def text(self) -> str:
        text = "".join(f"{line}\n" for line in self.lines)
        return self._mark + (text if self.final_newline else _without_carriage_return(text[:-1]))

    def new_line(self, line: str, indent: str = "") -> str:
        """Prepares a line of the reply for this file, with the indent and the file's line ending."""
        line = line.removeprefix(self._mark)
        line = indent + line if line.strip() else line
        return line if line.endswith("\r") else line + self._carriage_return

    def find(
        self, wanted: Sequence[str], start: int = 0, key: Callable[[str], str] = _without_carriage_return
    ) -> int | None:
        """Returns the first index, from `start` on, at which these lines occur."""
        return next(self._places(wanted, start, key), None)

    def find_nearest(
        self, wanted: Sequence[str], index: int, key: Callable[[str], str] = _without_carriage_return
    ) -> int | None:
        """Returns the index closest to `index` at which these lines occur."""
        if (needle := self._joined(wanted, key)) == self._joined(
            self.lines[index : index + len(wanted)], key
        ):
            return index
        after = self.find(wanted, index, key)
        before = self._joined(self.lines[: index + len(wanted)], key)
        # Searching backwards with `rfind` can take quadratic time.
        from_end = before[::-1].find(needle[::-1])
        places = [] if after is None else [after]
        if from_end >= 0:
            places.append(before.count("\n", 0, len(before) - from_end - len(needle)))
        return min(places, key=lambda place: abs(place - index), default=None)

    def find_indented(self, wanted: Sequence[str]) -> Iterator[tuple[int, str]]:
        """Yields each index at which the lines occur with the same extra indent, and that indent."""
        for index in islice(
            self._places(wanted, 0, lambda line: _without_carriage_return(line).lstrip()), _MOST_PLACES
        ):
            pairs = zip(self.lines[index : index + len(wanted)], wanted, strict=True)
            stripped = [(file_line.rstrip(), line.rstrip()) for file_line, line in pairs if line.strip()]
            indents = {file_line.removesuffix(line) for file_line, line in stripped}
            if len(indents) == 1 and not (indent := indents.pop()).strip():
                yield index, indent

    def _places(self, wanted: Sequence[str], start: int, key: Callable[[str], str]) -> Iterator[int]:
        text, needle = self._joined(self.lines[start:], key), self._joined(wanted, key)
        counted, position = 0, text.find(needle)
        while position >= 0:
            start += text.count("\n", counted, position)
            yield start
            counted, position = position, text.find(needle, position + 1)

    def _joined(self, lines: Sequence[str], key: Callable[[str], str]) -> str:
        text = "\n".join(["", *map(key, lines), ""]).replace(_BYTE_ORDER_MARK, "")
        charge(len(lines) * _SECONDS_A_LINE + len(text) * _SECONDS_A_CHARACTER)
        return text


def common_indent(lines: Sequence[str]) -> int:
    return min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)


def outdented(lines: Sequence[str], width: int) -> list[str]:
    return [line[width:] if line.strip() else line for line in lines]
