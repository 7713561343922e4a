"""A block as the parser sees it: what it defines, and whether it is whole."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from graders.languages.profiles import parse
from graders.replies.blocks import Block
from graders.replies.cues import Cue, cue_of
from graders.replies.joining import ENTRY_POINTS, identity
from graders.syntax.outline import Declaration, Role
from graders.syntax.source import Edit

_GAP = re.compile(r"(?m)^[ \t]*+(?:\.\.\.|…)(?![\w$(\[{])|[{(] ?(?:\.\.\.|…) ?[})]")
"""Matches dots that stand for omitted code. The spread operator differs in that an operand follows it."""
_GAP_COMMENT = re.compile(r"\W{1,4}(?:\.\.\.|…)")
_READS = re.compile(
    r"(?i)input|stdin|scan|\bcin\b|read|\bgets\b|getline|getchar|interact|contents|open\(0|<>"
)
_WRITES = re.compile(
    r"(?i)print|\bcout\b|write|\bputs|putstr|\becho\b|console\.log|display|\bcat\(|\bsay\b|interact"
)


class Piece:
    """A block of a reply, parsed in one language."""

    def __init__(self, block: Block, language: str, prompt: str = "") -> None:
        self.block, self.language, self._prompt = block, language, prompt
        self.source = parse(block.code, language)

    @cached_property
    def cue(self) -> Cue | None:
        return cue_of(self.block)

    @cached_property
    def functions(self) -> list[tuple[str, Declaration]]:
        """Returns the block's functions and methods, each with the name of its type, or "" if it has none."""
        return list(self._functions())

    @cached_property
    def provides(self) -> frozenset[str]:
        """Returns the names of the block's types, functions and methods."""
        return self.source.definitions | {function.name for _, function in self.functions}

    @cached_property
    def signatures(self) -> list[tuple[str, str, tuple[str, ...]]]:
        """Returns the owning type, the name and the parameter types of each function."""
        identities = (
            (owner, identity(function, self.source, self.language)) for owner, function in self.functions
        )
        return [(owner, name, tuple(types)) for owner, (_, name, _, *types) in identities]

    @cached_property
    def has_entry_point(self) -> bool:
        return any(function.name in ENTRY_POINTS for _, function in self.functions)

    @cached_property
    def reads(self) -> bool:
        return _READS.search(self.source.masked) is not None

    @cached_property
    def writes(self) -> bool:
        return _WRITES.search(self.source.masked) is not None

    @cached_property
    def is_cut_off(self) -> bool:
        return not self.block.closed and not self.source.parses

    @cached_property
    def has_gap(self) -> bool:
        """Returns whether the block has `...` in place of code, and so cannot be compiled."""
        return self.source.has(_GAP.pattern) and not self.source.parses

    @cached_property
    def hints_at_gap(self) -> bool:
        """Returns whether the block has `...` for omitted code, even in a comment or as a valid statement."""
        comments = (self.source.text(comment) for comment in self.source.comments)
        return self.source.has(_GAP.pattern) or any(map(_GAP_COMMENT.match, comments))

    @cached_property
    def is_stub(self) -> bool:
        functions = [function for _, function in self.functions if function.name not in ENTRY_POINTS]
        return bool(functions) and all(function.is_stub for function in functions)

    @cached_property
    def repeats_prompt(self) -> bool:
        return bool(self._prompt) and self.quotes(_lines(self._prompt))

    @cached_property
    def lines(self) -> list[str]:
        """Returns the block's lines without indentation and comments."""
        comments = (Edit(start, end) for start, end in self.source.comments)
        return _lines(self.source.edited(comments).code)

    def quotes(self, lines: Sequence[str]) -> bool:
        """Returns whether the block only repeats some of these lines, with or without gaps between them."""
        if self.hints_at_gap:
            return all(map(_GAP.match, set(self.lines).difference(lines)))
        original = "\n".join(["", *lines, ""])
        return any(
            "\n".join(["", *excerpt, ""]) in original for excerpt in (self.lines, _lines(self.block.code))
        )

    def calls_reader_in(self, callee: "Piece") -> bool:
        """Returns whether this block calls a function of `callee` that reads the input."""
        called = self.source.words - self.source.names
        functions = (function for _, function in callee.functions if function.name in called)
        return any(_READS.search(callee.source.masked_text(function)) for function in functions)

    def _functions(self) -> Iterator[tuple[str, Declaration]]:
        for declaration in self.source.exposed:
            if declaration.role is Role.FUNCTION:
                yield declaration.owner, declaration
            owner = declaration.owner if declaration.role is Role.EXTENSION else declaration.name
            yield from ((owner, member) for member in declaration.members if member.role is Role.FUNCTION)


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]
