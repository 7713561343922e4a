"""Finds the part of a program that its tests run, leaving out the examples on which it tries itself."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set

from graders.judges.cheats.checks import checks_in
from graders.syntax.outline import WITH_MEMBERS, Declaration, Role, Span
from graders.syntax.source import Source

_CALL = re.compile(r"(?<![\w$])(\w++) ?\(")
_ASSIGNED = re.compile(r"(?<![\w.])(\w++) ?:?=(?![=>])")
_CHECKS = re.compile(r"(?i)assert|expect")
_MAIN = "main"


def reached(program: Source, named: Set[str]) -> list[Span]:
    """Returns the spans of a program that the tests may run. `named` holds the names that the tests use.

    If the tests name none of its functions, the whole program counts, apart from its checks of itself.
    """
    parts = list(_parts(program.declarations))
    words = {id(part): _free_words(program, part) for part in parts}
    functions = {function.name for function in program.functions} - {_MAIN}
    entries = functions & named
    is_entry = [bool(entries.intersection(part.names)) for part in parts]
    called = _reachable_from(
        [part for part, has_entry in zip(parts, is_entry, strict=True) if has_entry], parts, words
    )

    def is_demo(part: Declaration) -> bool:
        used = words[id(part)] - set(part.names)
        if entries:
            return id(part) not in called and (bool(used & entries) or part.name == _MAIN)
        return part.name != _MAIN and bool(used & functions) and any(map(_CHECKS.search, used))

    demos = {id(part) for part in parts if is_demo(part)}
    for_demos = set[str]().union(*(words[demo] for demo in demos))
    non_demos = [part for part in parts if id(part) not in demos]
    # A statement or a constructor may fill a table, though nothing names it.
    starts = [
        part
        for part in non_demos
        if id(part) in called
        or (for_demos.isdisjoint(part.names) and (part.role is not Role.VARIABLE or not entries))
    ]
    live = _reachable_from(starts, non_demos, words)
    spans = [Span(part.start, part.end) for part in parts if id(part) in live]
    return _without(spans, sorted(_self_test_spans(program, functions)))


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


def _reachable_from(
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


def _self_test_spans(program: Source, functions: Set[str]) -> Iterator[Span]:
    """Yields the spans of a program's assertions, and of the arguments in calls of its own functions."""
    for check in checks_in(program):
        if _CHECKS.search(check.matcher):
            yield Span(check.statement.start, check.statement.end)
    for call in _CALL.finditer(program.masked):
        if call[1] in functions and (end := program.closing(call.end() - 1)) < len(program.code):
            yield Span(call.end(), end)


def _without(spans: Sequence[Span], holes: Sequence[Span]) -> list[Span]:
    """Removes the `holes` from the spans. Both must be sorted by their starts."""
    kept, waiting, position = [], list(reversed(holes)), 0
    for start, end in spans:
        position = max(position, start)
        while waiting and waiting[-1].start < end:
            hole = waiting.pop()
            kept.append(Span(position, hole.start))
            position = max(position, hole.end)
        kept.append(Span(position, end))
    return [span for span in kept if span.start < span.end]
