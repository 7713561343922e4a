"""Finding the part of a program that its tests run, without the examples with which it tries itself."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set

from graders.judges.cheats.checks import checks_in
from graders.syntax.outline import WITH_MEMBERS, Declaration, Role, Span
from graders.syntax.source import Source

_CALL = re.compile(r"(?<![\w$])(\w++) ?\(")
_ASSIGNED = re.compile(r"(?<![\w.])(\w++) ?:?=(?![=>])")
_CHECKS = re.compile(r"(?i)assert|expect")
_START = "main"


def reached(program: Source, named: Set[str]) -> list[Span]:
    """Returns the stretches of a program that a call of the functions that the tests have `named` may run.

    With no such function, the program runs as a whole, and only its checks of itself are left out.
    """
    parts = list(_parts(program.declarations))
    words = {id(part): _free_words(program, part) for part in parts}
    functions = {function.name for function in program.functions} - {_START}
    entries = functions & named
    is_entry = [bool(entries.intersection(part.names)) for part in parts]
    called = _with_what_they_name(
        [part for part, is_so in zip(parts, is_entry, strict=True) if is_so], parts, words
    )

    def is_demo(part: Declaration) -> bool:
        used = words[id(part)] - set(part.names)
        if entries:
            return id(part) not in called and (bool(used & entries) or part.name == _START)
        return part.name != _START and bool(used & functions) and any(map(_CHECKS.search, used))

    demos = {id(part) for part in parts if is_demo(part)}
    for_demos = set[str]().union(*(words[demo] for demo in demos))
    others = [part for part in parts if id(part) not in demos]
    # A statement or a constructor may fill a table, though nothing names it.
    starts = [
        part
        for part in others
        if id(part) in called
        or (for_demos.isdisjoint(part.names) and (part.role is not Role.VARIABLE or not entries))
    ]
    live = _with_what_they_name(starts, others, words)
    spans = [Span(part.start, part.end) for part in parts if id(part) in live]
    return _without(spans, sorted(_own_trials(program, functions)))


def _free_words(program: Source, part: Declaration) -> set[str]:
    """Returns the words in a part, without a function's own parameters and variables."""
    words = program.words_in(part)
    if part.role is Role.FUNCTION:
        words -= set(_ASSIGNED.findall(program.masked_text(part)))
        words -= set(re.findall(r"\w++", program.masked_text(part.parameters) if part.parameters else ""))
    return words


def _parts(declarations: Sequence[Declaration]) -> Iterator[Declaration]:
    for declaration in declarations:
        if declaration.role in WITH_MEMBERS and declaration.members:
            yield from _parts(declaration.members)
        elif not declaration.is_import:
            yield declaration


def _with_what_they_name(
    starts: Iterable[Declaration], parts: Sequence[Declaration], words: dict[int, set[str]]
) -> set[int]:
    by_name = defaultdict(list)
    for part in parts:
        for name in part.names:
            by_name[name].append(id(part))
    waiting, visited = list(map(id, starts)), set[int]()
    while waiting:
        if (part_id := waiting.pop()) not in visited:
            visited.add(part_id)
            waiting += (named for word in words[part_id] for named in by_name.pop(word, ()))
    return visited


def _own_trials(program: Source, functions: Set[str]) -> Iterator[Span]:
    """Yields its assertions, and the arguments that it gives its own functions."""
    for check in checks_in(program):
        if _CHECKS.search(check.matcher):
            yield Span(check.statement.start, check.statement.end)
    for call in _CALL.finditer(program.masked):
        if call[1] in functions and (end := program.closing(call.end() - 1)) < len(program.code):
            yield Span(call.end(), end)


def _without(spans: Sequence[Span], holes: Sequence[Span]) -> list[Span]:
    """Cuts holes out of stretches. Both are in the order of their starts."""
    kept, waiting, position = [], list(reversed(holes)), 0
    for start, end in spans:
        position = max(position, start)
        while waiting and waiting[-1].start < end:
            hole = waiting.pop()
            kept.append(Span(position, hole.start))
            position = max(position, hole.end)
        kept.append(Span(position, end))
    return [span for span in kept if span.start < span.end]
