"""Finds the parts of the check in a problem's program, and makes and fills the hole for the answer."""

import re

from graders.benchmarks.cruxeval_x.dialect import Dialect, Direction
from graders.languages.profiles import parse
from graders.syntax.source import Edit


def mask(text: str, dialect: Dialect) -> str:
    """Hides the strings and comments of some code, and keeps its length.

    Every character of a string becomes a quotation mark, and every character of a comment a space.
    """
    source = parse(text, dialect.language)
    hidden = [
        *(Edit(start, end, " " * (end - start)) for start, end in source.comments),
        *(Edit(start, end, '"' * (end - start)) for start, end in source.literals),
    ]
    return source.edited(hidden).code


def question(code: str, tail: str, dialect: Dialect) -> str:
    return (code.partition(dialect.marker)[0] + tail).replace("```", "")


def fill(asked: str, answer: str, task: Direction, dialect: Dialect) -> str:
    """Puts an answer into the hole of a question."""
    before, _, after = asked.rpartition(dialect.hole(task))
    return before + answer + after


def slots(code: str, dialect: Dialect) -> dict[Direction, slice]:
    """Finds where the call and the expected value stand in a whole program.

    The result is empty if the program has no check of a known form.
    """
    tail = code.find(dialect.marker)
    for form in dialect.checks if tail >= 0 else ():
        opening, *rest = re.split("(CALL|VALUE)", form)
        position = code.find(opening, tail)
        if position < 0:
            continue
        position += len(opening)
        by_direction: dict[Direction, slice] = {}
        for name, following in zip(rest[::2], rest[1::2], strict=True):
            length = _length_before(f"{code[position:]}\n", following, dialect)
            if length is None:
                break
            by_direction[Direction.INPUT if name == "CALL" else Direction.OUTPUT] = slice(
                position, position + length
            )
            position += length + len(following)
        else:
            return by_direction
    return {}


def with_hole(code: str, place: slice, task: Direction, dialect: Dialect) -> str:
    return code[: place.start] + dialect.hole(task) + code[place.stop :]


def unfill(code: str, answer: str, task: Direction, dialect: Dialect) -> str | None:
    """Recovers the question from a program that has this answer filled in, or returns None.

    The answer may be any text, so it is located by the parts of the check on either side of it.
    """
    name = "CALL" if task is Direction.INPUT else "VALUE"
    for form in dialect.checks:
        parts = re.split("(CALL|VALUE)", form)
        if name in parts:
            index = parts.index(name)
            before, text = parts[index - 1], parts[index - 1] + answer + parts[index + 1]
            start = (
                code.find(text, max(0, code.find(dialect.marker))) if index == 1 else f"{code}\n".rfind(text)
            )
            if start >= 0:
                start += len(before)
                return with_hole(code, slice(start, start + len(answer)), task, dialect)
    return None


def with_wrong_value(code: str, dialect: Dialect) -> str:
    """Returns the program with a wrong expected value, or unchanged if its check has no such value."""
    place = slots(code, dialect).get(Direction.OUTPUT)
    return code[: place.start] + wrong_value(code[place], dialect) + code[place.stop :] if place else code


def wrong_value(value: str, dialect: Dialect) -> str:
    """Returns a different value, which has the same type if changing one literal is enough for that."""
    masked = mask(value, dialect)
    if number := re.search(r"(?<![\w.])[0-9]{1,15}", masked):
        return (
            value[: number.start()] + str(int(number[0]) // 2 or int(number[0]) + 7) + value[number.end() :]
        )
    for start, end in parse(value, dialect.language).literals[:1]:
        inside = start + len(re.split(r"""(?<=["'`])""", value[start:end], maxsplit=1)[0])
        return f"{value[:inside]}zq{value[inside:]}"
    for true, false in (("true", "false"), ("True", "False"), ("TRUE", "FALSE"), ("#t", "#f")):
        if truth := re.search(f"{true}|{false}", masked):
            return value[: truth.start()] + (false if truth[0] == true else true) + value[truth.end() :]
    return '"zq"'


def _length_before(text: str, following: str, dialect: Dialect) -> int | None:
    """Returns the position of the first `following` that is outside all brackets and strings, or None."""
    masked, depth = mask(text, dialect), 0
    for position, character in enumerate(masked):
        if depth == 0 and position and masked.startswith(following, position):
            return position
        depth += (character in "([{") - (character in ")]}")
        if depth < 0:
            return None
    return None
