"""A sample's tags and note, kept so that a merge can tell what was removed from what is new.

Each tag and each line of the note is a *mark*. Adding a mark gives it a random token, and removing it retires
the tokens that it has. After a merge, a mark stays if it has a token that neither database has retired.
"""

import json
import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

COLUMNS = ("tags", "note", "tokens", "removed")
_TAG, _LINE = "tag ", "line "


@dataclass(frozen=True)
class Marks:
    tags: Sequence[str] = ()
    note: str = ""
    tokens: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The tokens of each mark. A mark that is not listed has its own text as its only token."""
    removed: Sequence[str] = ()
    """The retired tokens."""

    @classmethod
    def of(cls, tags: str | None, note: str | None, tokens: str | None, removed: str | None) -> "Marks":
        """Reads the stored columns, which are all None for a sample that has never been annotated."""
        return cls(
            json.loads(tags or "[]"), note or "", json.loads(tokens or "{}"), json.loads(removed or "[]")
        )

    @property
    def columns(self) -> tuple[str, ...]:
        return json.dumps(self.tags), self.note, json.dumps(self.tokens), json.dumps(self.removed)

    def changed_to(self, tags: Iterable[str], note: str) -> "Marks":
        before, after = self._with_tokens(), Marks(sorted(tags), note)
        tokens = {mark: before.get(mark) or [uuid.uuid4().hex[:16]] for mark in after._with_tokens()}
        retired = {token for mark, its_tokens in before.items() if mark not in tokens for token in its_tokens}
        return Marks(after.tags, note, tokens, sorted({*self.removed, *retired}))

    def merged_with(self, other: "Marks") -> "Marks":
        ours, theirs, removed = self._with_tokens(), other._with_tokens(), {*self.removed, *other.removed}
        tokens = {
            mark: sorted(alive)
            for mark in sorted({*ours, *theirs})
            if (alive := {*ours.get(mark, ()), *theirs.get(mark, ())} - removed)
        }
        tags = [mark.removeprefix(_TAG) for mark in tokens if mark.startswith(_TAG)]
        lines = {mark.removeprefix(_LINE) for mark in tokens if mark.startswith(_LINE)}
        return Marks(tags, _note_of(lines, self.note, other.note), tokens, sorted(removed))

    def _with_tokens(self) -> dict[str, Sequence[str]]:
        marks = [*(_TAG + tag for tag in self.tags), *(_LINE + line for line in _lines(self.note))]
        return {mark: self.tokens.get(mark, [mark]) for mark in marks}


def _lines(note: str) -> list[str]:
    return note.split("\n") if note else []


def _note_of(lines: set[str], ours: str, theirs: str) -> str:
    """Joins the merged lines into a note.

    If one side's note has exactly these lines, its order is kept. Otherwise ours come first.
    """
    for note in (ours, theirs):
        if lines == set(_lines(note)):
            return note
    kept = [line for line in _lines(ours) if line in lines]
    return "\n".join([*kept, *(line for line in _lines(theirs) if line in lines and line not in kept)])
