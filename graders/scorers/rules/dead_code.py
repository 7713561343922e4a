"""Finds the dead code that is not part of the program, and the code that may not be."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from graders.scorers.rules.code import Code
from graders.syntax.nodes import Match, Node
from graders.syntax.source import Edit

_DIRECTIVE = re.compile(r"(?m)^[ \t]*+#[ \t]*+(?P<word>\w++)(?P<rest>(?:\\\n|.)*+)")
_CONSTANTS = {"0": False, "false": False, "1": True, "true": True}
_DEFINED = re.compile(r"(?P<negated>!?)defined(?P<name>\w+)")
_KEPT_READINGS = 4
_LONGEST_SEARCH = 10_000
_UNKNOWN_NAME = "M"
"""The name that replaces a macro's. As a type, a single capital letter may stand for any."""


class Presence(IntEnum):
    """Whether a part of the code is in the program."""

    ABSENT = 0
    DOUBTFUL = 1
    PRESENT = 2


class Gap(NamedTuple):
    """A part of the code that is absent from the program, or may be."""

    removal: Edit
    """The edit that blanks the part out without moving anything else."""
    presence: Presence
    reason: str


class CodeBounds(NamedTuple):
    """The most and the least that some code may amount to."""

    at_most: Code
    """The code without what is surely absent."""
    at_least: Code
    """The code without the doubtful parts too. If there are none, it is `at_most`."""
    doubts: list[Gap]


@lru_cache(_KEPT_READINGS)
def program_of(code: Code) -> CodeBounds:
    """Works out which parts of the code count. All the rules of a reply share the result."""
    gaps = list(_conditional_lines(code)) if code.vocabulary.has_preprocessor else []
    code = code.edited([gap.removal for gap in gaps if gap.presence is Presence.ABSENT])
    gaps = [gap for gap in gaps if gap.presence is Presence.DOUBTFUL]
    gaps += [*_replaced_definitions(code), *_macro_uses(code)]
    gaps += (
        _gap(code, node.start, node.end, Presence.DOUBTFUL, "code that may not be compiled")
        for node in code.captured("conditional")
    )
    doubts = [gap for gap in gaps if gap.presence is Presence.DOUBTFUL]
    at_most = code.edited([gap.removal for gap in gaps if gap.presence is Presence.ABSENT])
    return CodeBounds(at_most, code.edited([gap.removal for gap in gaps]) if doubts else at_most, doubts)


def _gap(code: Code, start: int, end: int, presence: Presence, reason: str, stand_in: str = "") -> Gap:
    blank = re.sub(r"[^\n]", " ", code.text[start:end])
    return Gap(Edit(start, end, stand_in + blank[len(stand_in) :]), presence, reason)


@dataclass
class _Conditional:
    """An `#if` whose `#endif` has not been reached."""

    outer: Presence
    """The presence of the code around it."""
    rest: Presence = Presence.PRESENT
    """The most presence that its later branches can have, given the earlier ones."""

    def enter_branch(self, condition: bool | None) -> Presence:
        """Returns the presence of the next branch. Its condition is None if the code does not show it."""
        holds = {True: Presence.PRESENT, False: Presence.ABSENT, None: Presence.DOUBTFUL}[condition]
        presence = min(self.outer, self.rest, holds)
        self.rest = min(self.rest, Presence(Presence.PRESENT - holds))
        return presence


def _conditional_lines(code: Code) -> Iterator[Gap]:
    """Follows `#if` and its like line by line, since what they leave out need not parse."""
    directives = list(_DIRECTIVE.finditer(code.source.masked))
    open_conditionals: list[_Conditional] = []
    defined, presence = set[str](), Presence.PRESENT
    for directive, following in zip(directives, [*directives[1:], None], strict=False):
        word, operand = directive["word"], directive["rest"].strip()
        if word in ("if", "ifdef", "ifndef"):
            is_guard = word == "ifndef" and following and following[0].split()[-2:] == ["#define", operand]
            open_conditionals.append(_Conditional(presence))
            presence = open_conditionals[-1].enter_branch(
                True if is_guard else _holds(word, operand, defined)
            )
        elif word in ("elif", "else") and open_conditionals:
            presence = open_conditionals[-1].enter_branch(word == "else" or _holds(word, operand, defined))
        elif word == "endif" and open_conditionals:
            presence = open_conditionals.pop().outer
        elif word == "define" and presence is Presence.PRESENT:
            defined.update(operand.split()[:1])
        elif word == "undef":
            defined.discard(operand)
        if presence is not Presence.PRESENT:
            is_branch = word in ("if", "ifdef", "ifndef", "elif", "else", "endif")
            start = directive.end() if is_branch else directive.start()
            end = following.start() if following else len(code.text)
            if code.text[start:end].strip():
                yield _gap(code, start, end, presence, "code that may not be compiled")


def _holds(word: str, operand: str, defined: set[str]) -> bool | None:
    """Evaluates a directive's condition. A name that the code does not define may come from the compiler."""
    prefix = {"ifdef": "defined", "ifndef": "!defined"}.get(word, "")
    condition = prefix + re.sub(r"[\s()]", "", operand)
    if (test := _DEFINED.fullmatch(condition)) and test["name"] in defined:
        return not test["negated"]
    return _CONSTANTS.get(condition)


def _replaced_definitions(code: Code) -> Iterator[Gap]:
    """Yields each definition that a later one in the same block and file replaces, or clashes with."""
    latest: dict[object, Match] = {}
    for match in code.matches("definition"):
        definition, name = match["definition"], match["definition.name"]
        overload = (
            "".join(match["definition.overload"].text.split()) if "definition.overload" in match else ""
        )
        identity = (code.file_at(definition.start), definition.parent, name.text, overload)
        if (earlier := latest.get(identity)) and earlier["definition"] is not definition:
            start, end = earlier["definition"].start, earlier["definition"].end
            is_gone = "definition.replaceable" in earlier and not _may_be_used(code, name, end)
            presence = Presence.ABSENT if is_gone else Presence.DOUBTFUL
            yield _gap(code, start, end, presence, f"which definition of {name.text} is meant")
        latest[identity] = match


def _may_be_used(code: Code, name: Node, start: int) -> bool:
    """Returns whether the code between `start` and a name may use that name too."""
    if name.start - start > _LONGEST_SEARCH:
        return True
    return name.text in re.findall(r"\w+", code.source.with_interpolations[start : name.start])


def _macro_uses(code: Code) -> Iterator[Gap]:
    """Yields each use of the code's own macros with its arguments, which the macro may drop or rename."""
    definitions = set(code.captured("macro"))
    names = {name.text for name in definitions}
    covered = 0
    for node in code.tree.nodes if names else ():
        if node.children or node.start < covered or node in definitions or node.text[:200] not in names:
            continue
        if node.parent and node.parent.type.startswith("preproc"):
            continue
        reason = f"what the macro {node.text} stands for"
        if node.parent and node.parent.child("macro") is node:
            covered = node.parent.end
        elif bracket := re.compile(r" *\(").match(code.source.masked, node.end):
            covered = code.source.closing(bracket.end() - 1) + 1
        else:
            covered = node.end
        yield _gap(code, node.start, covered, Presence.DOUBTFUL, reason, _UNKNOWN_NAME)
