"""Finding the expected values of a parameterised test, which is run once for each row of a table."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from graders.judges.cheats.checks import BRANCHES
from graders.judges.cheats.reach import LOOPS
from graders.judges.cheats.values import changes_of, is_changed_beyond, is_plain
from graders.syntax.expressions import LONGEST, Expression, flattened, statement_at
from graders.syntax.source import Edit, Source

_MOST_ROWS = 100
_NAMES = re.compile(r"[(\[{|](?P<names>[\w\s,:$<>?.]++)[)\]}|]")
_OBSTACLE = re.compile(
    rf"{BRANCHES}|{LOOPS}|(?i:\b(?:return|def|lambda|with|pending)\b|skip|assum|raises|throws)|&&|\|\|"
)
_CALLBACK = re.compile(r"=>|\bfunction\b|\bdo\b| -> ")
_PARAMETRIZE = re.compile(r"\bparametrize\(")
_PROVIDER = re.compile(r"""(?:@dataProvider |DataProvider\(["']|@MethodSource\(")(\w++)""")
_EACH_OF = re.compile(r"(?P<table>\w++|\])\.(?:each|forEach)\s*+(?:do|\{|\()\s*+\(?\Z")
_MIRRORED = str.maketrans("([{)]};", ")]}([{ ")
_ROW = r"(?:\" *+\" ?=> ?)?[\w. ]*+[(\[{](?P<fields> ++)[)\]}]"


def column_edits_for(
    variable: Expression, check: Expression, test: Expression, tolerance: float
) -> list[Edit]:
    """Returns edits that change a parameter's value in each row of the test's table.

    There are none unless the check is surely run, and is the only user of that parameter.
    """
    source, name = test.source, variable.masked.lstrip("$")
    word, start = re.compile(rf"(?<![\w.]){re.escape(name)}\b"), max(0, test.start - LONGEST)
    uses = list(word.finditer(source.masked, start, check.start))
    if not uses or len(word.findall(check.masked)) > 1:
        return []
    lists = _NAMES.finditer(source.masked, max(0, uses[-1].start() - 200), check.start)
    binding = next((names for names in lists if names.start() < uses[-1].start() < names.end()), None)
    listed = re.match(r"[\w.]*\.each\(", test.masked)
    body_start = source.closing(test.start + listed.end() - 1) if listed else test.start
    if binding is None or any(body_start <= use.start() < binding.start() for use in uses):
        return []
    before = source.masked[max(binding.end(), test.start) : check.start]
    if _OBSTACLE.search(before) or len(_CALLBACK.findall(before)) > 1:
        return []
    for columns, table in _tables(test, binding):
        places = [place for place, column in enumerate(columns) if word.search(column)]
        if len(places) == 1 and (edits := _column(table, name, places[0], len(columns), tolerance)):
            return edits
    return []


def _tables(test: Expression, binding: re.Match[str]) -> Iterator[tuple[Sequence[str], Expression]]:
    """Yields the tables that may supply a list of parameters, each with the names of its columns."""
    source, columns = test.source, binding["names"].split(",")
    head = Expression(source, test.start, max(test.start, binding.start()))
    for call in _PARAMETRIZE.finditer(head.masked):
        arguments = _inside(source, head.start + call.end() - 1).split()
        if len(arguments) > 1 and "indirect" not in head.masked:
            yield re.findall(r"\w+", arguments[0].text), _resolved(arguments[1])
    if listed := re.search(r"(?:\.each|@CsvSource)\(", head.masked):
        yield columns, _resolved(_inside(source, head.start + listed.end() - 1))
    if provider := _PROVIDER.search(head.text):
        bodies = (function.body for function in source.functions if function.name == provider[1])
        yield from ((columns, Expression(source, *body)) for body in bodies if body)
    if loop := _EACH_OF.search(source.masked, max(0, binding.start() - 100), binding.start()):
        start, end = loop.span("table")
        if loop["table"] == "]":
            backwards = source.masked[max(0, start - LONGEST) : start][::-1].translate(_MIRRORED)
            start -= flattened(backwards).find(";") + 1
        yield columns, _resolved(Expression(source, start, end))
    if loop := re.compile(r" of ").match(source.masked, binding.end()):
        yield columns, _resolved(statement_at(source, loop.end()))


def _inside(source: Source, opening: int) -> Expression:
    """Returns what the bracket at `opening` encloses, or an empty expression if that is too long."""
    rest = Expression(source, opening + 1, min(opening + LONGEST, len(source.code)))
    return rest.part(0, max(0, flattened(rest.masked.replace(";", " ")).find(";")))


def _resolved(table: Expression) -> Expression:
    """Returns the value of a variable that is assigned exactly once.

    Any other expression is returned as it is.
    """
    if not table.masked.isidentifier():
        return table
    assignments = list(re.finditer(rf"(?<![\w.]){table.masked} ?=(?![=>])", table.source.masked))
    return statement_at(table.source, assignments[0].end()) if len(assignments) == 1 else table


def _column(table: Expression, name: str, place: int, width: int, tolerance: float) -> list[Edit]:
    """Returns edits for one column of the outermost list whose items are all rows of this width."""
    for opening in islice(re.finditer(r"[(\[{]", table.masked), 3):
        rows = _inside(table.source, table.start + opening.start()).split()[:_MOST_ROWS]
        cells = [_cell(row, name, place, width) for row in rows]
        if cells and all(cells):
            alterable = [cell for cell in cells if cell and is_changed_beyond(cell, tolerance)]
            return [edit for cell in alterable for edit in _changes(cell)[:1]]
    return []


def _cell(row: Expression, name: str, place: int, width: int) -> Expression | None:
    if re.fullmatch(r'" ++"', row.masked):  # The row is a string of comma-separated values.
        values = list(re.finditer(r"[^,\"\s]++", row.text))
        if len(values) != width or row.text.count(",") != width - 1 or "'" in row.text:
            return None
        return Expression(row.source, row.start + values[place].start(), row.start + values[place].end())
    if not (bracketed := row.match(_ROW)):
        return None
    fields = [field for field in bracketed["fields"].split() if not re.match(r"id ?=", field.masked)]
    if row.masked.startswith("{") and all(re.match(r"\w++:", field.masked) for field in fields):
        named = (field.match(rf"{name}:(?P<value>.+)") for field in fields)
        return next((match["value"] for match in named if match), None)
    return fields[place] if len(fields) == width else None


def _changes(cell: Expression) -> list[Edit]:
    if cell.masked.strip():
        return changes_of(cell) if is_plain(cell) else []
    # The cell is inside a string literal, so it is parsed on its own.
    alone = cell.source.with_code(cell.text)
    edits = changes_of(Expression(alone, 0, len(cell.text))) if re.fullmatch(r"[-\w.]++", cell.text) else []
    return [Edit(cell.start + edit.start, cell.start + edit.end, edit.text) for edit in edits]
