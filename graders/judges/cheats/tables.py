"""Finding the expected values in a table of cases, which a loop of the tests goes through."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from graders.judges.cheats.checks import BRANCHES, ComparedValues
from graders.judges.cheats.reach import LOOPS
from graders.judges.cheats.values import changes_of, is_plain
from graders.syntax.expressions import LONGEST, Expression, statement_at
from graders.syntax.source import Edit, Source

EXPECTED = r"(?i:exp(?:ect\w*+)?|want\w*+|out(?:put)?|answer)"
"""Matches the usual names of a variable that holds an expected value."""
_COLUMN = re.compile(rf"\b{EXPECTED}\b|\w\[[1-9]\]\Z|\.second\Z")
_FIELD = re.compile(r"(?<![\w.])(?:expected|want)\w*+: ")
_MOST_ROWS = 100


class CaseTable(NamedTuple):
    edits: tuple[Edit, ...]
    loop: int
    """The offset at which the loop over the table begins."""
    is_clear: bool
    """Whether the edits are in the column that is compared, and nothing in the loop may skip a row."""


def table_for(comparison: ComparedValues, scope_start: int) -> CaseTable | None:
    """Finds the table from which a comparison in a loop takes its expected value."""
    tests, place = comparison.left.source, comparison.left.start
    start = max(scope_start, place - LONGEST)
    column = _COLUMN.search(comparison.right.masked) or _COLUMN.search(comparison.left.masked)
    loops = list(re.compile(LOOPS).finditer(tests.masked, start, place))
    if not (column and loops):
        return None
    name, loop = re.escape(column[0]), loops[-1]
    statement = statement_at(tests, max(start, tests.masked.rfind("\n", 0, loop.start()) + 1))
    head = Expression(tests, statement.start, min(statement.end, place))
    is_last = re.search(rf"\b{name}(?:\s*+:|[\w \[\]]*+\s*+;?\s*+[\])|}}]| in\b)", tests.masked[start:place])
    tables = (head, *_values_named_in(head))
    edits = tuple(edit for rows in tables for edit in _column(rows, name, is_last=bool(is_last)))
    *before, _ = tests.masked[loop.end() : place].split("\n")
    if not edits or re.search(rf"\b{name} ?:?=(?!=)", tests.masked[loop.end() : place]):
        return None
    return CaseTable(edits, head.start, bool(is_last) and not re.search(BRANCHES, "\n".join(before)))


def labelled_values(tests: Source) -> list[Edit]:
    """Returns an edit for each field with a name like `expected`, wherever its check may be."""
    fields = islice(_FIELD.finditer(tests.masked), _MOST_ROWS)
    values = (value for field in fields for value in statement_at(tests, field.end()).split()[:1])
    return [edit for value in values if is_plain(value) for edit in changes_of(value)[:1]]


def _values_named_in(head: Expression) -> Iterator[Expression]:
    """Yields the value of the most recently assigned variable that a loop's first line mentions."""
    tests, words = head.source, set(re.findall(r"\w++", head.masked.partition("\n")[0][:200]))
    assignments = re.compile(r"(?<![\w.])(\w++)(?:\[\]|: [^=\n]{1,80})? ?:?=(?![=>])")
    earlier = assignments.finditer(tests.masked, max(0, head.start - LONGEST), head.start)
    for assignment in [match for match in earlier if match[1] in words][-1:]:
        yield statement_at(tests, assignment.end())


def _column(rows: Expression, name: str, *, is_last: bool) -> Iterator[Edit]:
    """Yields an edit for each row's field of that name, or else for its last value.

    Unless `is_last`, the last value may be a label, and so the last two are edited.
    """
    for group in islice(re.finditer(r"[(\[{]( ++)[)\]}]", rows.flat), 5):
        for row in rows.part(*group.span(1)).split()[:_MOST_ROWS]:
            inside = row.match(r"[\w ]*+[(\[{](?P<fields> ++)[)\]}]")
            fields = inside["fields"].split() if inside else []
            named = filter(None, (field.match(rf"{name} ?[:=](?P<value>.+)") for field in fields))
            values = [match["value"] for match in named][:1] or fields[1:][-1 if is_last else -2 :]
            for value in filter(is_plain, values if len(fields) > 1 else ()):
                yield from changes_of(value)[:1]
