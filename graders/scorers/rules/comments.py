"""The rule that code has comments of a style."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from graders.languages.vocabulary import plain
from graders.scorers.rules.code import Code
from graders.scorers.rules.rule import Name, ReadingRule, RuleResult, broken, kept, unless_hidden
from graders.syntax.outline import Declaration, Role, Span

_DELIMITED = ("/*", "{-")
_ANNOTATIONS = re.compile(r"(?:\s|@[\w.]++(?:\([^()]*+\))?|#?\[[^\n]*\]|export|default|template ?<.*>)*+")
_NO_DOCSTRING = re.compile(r"""(?i)r?[fb]r?["']|[ru]?(?:("{3}|'{3})\s*+\1|(["'])\s*+\2(?!\2))""")
"""Matches strings that are no docstring: a formatted string, bytes, or an empty string."""
_WORD = re.compile(r"[^\W_]")
_FARTHEST = 500
"""The most characters that may stand between a definition and its comment."""


class _Comment(NamedTuple):
    """A comment, or several on lines of their own that follow each other."""

    start: int
    end: int
    is_alone: bool
    """Whether no code stands before it on its line."""


class Comments(ReadingRule):
    """The code has a comment of a style, and may have others too."""

    comments: Literal["any", "line", "block", "inline", "trailing", "doc"]
    on: tuple[Name, ...] | None = None
    """The functions and types that need one at their head, if they exist. For `doc`, by default all."""

    @property
    def title(self) -> str:
        return "comments" if self.comments == "any" else f"{self.comments} comments"

    @property
    def is_about_text(self) -> bool:
        return self.comments != "doc" and self.on is None

    def check(self, code: Code) -> RuleResult:
        if self.comments == "doc":
            return self._documentation(code)
        comments = sorted(Span(comment.start, comment.end) for comment in self._of_the_style(code))
        if not comments:
            return broken("comment missing", f"the code has no {self.title}", name=self.comments)
        for definition in self._named(code):
            if not _is_headed(code, definition, comments):
                text = f"{definition.name} has none of the {self.title} at its head"
                return broken("comment missing", text, definition.start, self.comments)
        return kept(f"the code has {self.title}", comments[0].start)

    def _named(self, code: Code) -> list[Declaration]:
        named = set(map(plain, self.on or ()))
        definitions = (definition for definition in _definitions(code) if plain(definition.name) in named)
        return sorted(
            (definition for definition in definitions if not _is_constructor(definition, code)),
            key=lambda definition: definition.start,
        )

    def _of_the_style(self, code: Code) -> Iterator[_Comment | Span]:
        bodies = sorted(function.body for function in code.source.functions if function.body)
        for comment in _comments(code) if self.comments == "any" else _comments_with_words(code):
            is_delimited = code.text.startswith(_DELIMITED, comment.start)
            if {
                "any": True,
                "line": not is_delimited,
                "block": is_delimited or not code.on_one_line(comment.start, comment.end - 1),
                "inline": not comment.is_alone or _is_inside(bodies, comment.start),
                "trailing": not comment.is_alone,
            }[self.comments]:
                yield comment
        if self.comments == "block" and code.vocabulary.has_docstrings:
            for literal in code.source.literals:
                if code.is_first_on_line(literal.start) and not code.on_one_line(*literal):
                    yield literal

    def _documentation(self, code: Code) -> RuleResult:
        definitions = sorted(_definitions(code), key=lambda definition: definition.start)
        comments = _comments_with_words(code)
        documented = {
            candidate.start for candidate in definitions if _is_documented(code, candidate, comments)
        }
        if self.on is None:
            needed = [
                candidate
                for candidate in definitions
                if not re.fullmatch(code.vocabulary.fixed_names, candidate.name)
            ]
        else:
            needed = self._named(code)
        for definition in needed if documented or needed else definitions[:1]:
            if definition.start not in documented:
                begins = " that starts with its name" if code.vocabulary.doc_starts_with_name else ""
                text = f"{definition.name} has no doc comment{begins}"
                return broken("comment missing", text, definition.start, "doc")
        if not documented:
            return unless_hidden(
                code, "", broken("comment missing", "the code has no doc comments", name="doc")
            )
        return kept("the code has doc comments", min(documented))


def _comments(code: Code) -> list[_Comment]:
    comments: list[_Comment] = []
    for start, end in code.source.comments:
        if code.text.startswith("#!", start):
            continue
        end = start + len(code.text[start:end].rstrip())
        is_alone = code.is_first_on_line(start)
        last = comments[-1] if comments else None
        is_same_sort = last and code.text[last.start : last.start + 1] == code.text[start]
        is_line = not code.text.startswith(_DELIMITED, start)
        if (
            last
            and last.is_alone
            and is_alone
            and is_line
            and is_same_sort
            and _follows(code, last.end, start)
        ):
            comments[-1] = last._replace(end=end)
        else:
            comments.append(_Comment(start, end, is_alone))
    return comments


def _comments_with_words(code: Code) -> list[_Comment]:
    """Returns the comments that have words. `/**/` or a line of dashes shows no style."""
    return [comment for comment in _comments(code) if _WORD.search(code.text, comment.start, comment.end)]


def _follows(code: Code, end: int, start: int) -> bool:
    between = code.text[end:start]
    return between.count("\n") == 1 and between.isspace()


def _is_inside(bodies: Sequence[Span], position: int) -> bool:
    before = bisect_right(bodies, Span(position, 0))
    return any(position < body.end for body in bodies[max(0, before - 50) : before])


def _definitions(code: Code) -> Iterator[Declaration]:
    yield from code.source.functions
    waiting = list(code.source.declarations)
    while waiting:
        declaration = waiting.pop()
        waiting += declaration.members
        if declaration.role is Role.TYPE:
            yield declaration


def _is_constructor(definition: Declaration, code: Code) -> bool:
    return definition.role is Role.FUNCTION and definition.name in code.own_types


def _is_headed(code: Code, definition: Declaration, comments: Sequence[Span]) -> bool:
    """Returns whether one of the comments stands just before a definition, or first in its body."""
    masked, after = code.source.masked, bisect_right(comments, Span(definition.start, 0))
    if (
        after
        and definition.start - comments[after - 1].end < _FARTHEST
        and _ANNOTATIONS.fullmatch(masked, comments[after - 1].end, definition.start)
    ):
        return True
    body, inside = definition.body, comments[after : after + 1]
    return any(
        body and comment.end <= body.end and not masked[body.start : comment.start].strip()
        for comment in inside
    )


def _is_documented(code: Code, definition: Declaration, comments: Sequence[_Comment]) -> bool:
    vocabulary = code.vocabulary
    if vocabulary.has_docstrings:
        body = definition.body or (definition.members and Span(definition.members[0].start, definition.end))
        masked = code.source.masked_text(body) if body else ""
        rest = masked.lstrip(": \t\n")
        start = (body or definition).start + len(masked) - len(rest)
        return rest.startswith('"') and not _NO_DOCSTRING.match(code.text, start)
    if re.compile(vocabulary.doc_comment).match(code.text, definition.start):  # an attribute
        return True
    before = bisect_right(comments, definition.start, key=lambda comment: comment.end)
    for comment in reversed(comments[max(0, before - 3) : before]):
        is_near = definition.start - comment.end < _FARTHEST
        if not is_near or not _ANNOTATIONS.fullmatch(code.source.masked, comment.end, definition.start):
            break
        text = code.text[comment.start : comment.end]
        if re.search(rf"(?m)^\s*+(?:{vocabulary.doc_comment})", text):
            opening = rf"(?i)\W*+(?:(?:an?|the) )?{re.escape(definition.name)}\b"
            return not vocabulary.doc_starts_with_name or re.match(opening, text) is not None
    return False
