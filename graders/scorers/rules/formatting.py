"""Rules on braces, indentation and spaces."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from graders.languages import names
from graders.model.cause import UNSUPPORTED_LANGUAGE
from graders.scorers.rules.code import Code
from graders.scorers.rules.rule import RuleResult, StyleRule, broken, kept, undecided, unless_hidden
from graders.syntax.nodes import Node

_INDENT = re.compile(r"[ \t]{0,400}")
_Breach = tuple[Node, str]
"""A place where the code breaks a rule, and how."""


def _finding(code: Code, breaches: Iterator[_Breach], cause: str, name: str, title: str) -> RuleResult:
    """Returns the result for the first breach in a part of the code that the parser has understood."""
    misread = {node.parent for node in code.tree.nodes if node.is_error}
    sure = (breach for breach in breaches if breach[0].parent not in misread and not _is_in_error(breach[0]))
    if first := min(sure, key=lambda breach: breach[0].start, default=None):
        return broken(cause, first[1], first[0].start, name)
    return unless_hidden(code, "", kept(f"the code has {title}"))


def _is_in_error(node: Node) -> bool:
    return node.parent is not None and node.parent.is_error


class Braces(StyleRule):
    """Where the braces of functions, types and control statements stand. Those of closures are free."""

    braces: Literal["K&R", "1TBS", "Allman"]

    @property
    def title(self) -> str:
        return f"{self.braces} braces"

    def check(self, code: Code) -> RuleResult:
        if not code.vocabulary.has_braces:
            return undecided(f"{names.title(code.language)} has no braces", cause=UNSUPPORTED_LANGUAGE)
        every = set(code.captured("block"))
        free = set(code.captured("block.free")) | {block for block in every if block.parent in every}
        blocks = [block for block in code.captured("block") if block not in free and len(block.children) > 2]
        if not blocks:
            return undecided("the code has no block")
        breaches = _not_alone(code, blocks) if self.braces == "Allman" else self._not_attached(code, blocks)
        return _finding(code, breaches, "wrong brace style", self.braces, self.title)

    def _not_attached(self, code: Code, blocks: list[Node]) -> Iterator[_Breach]:
        """Yields breaches of K&R or 1TBS. K&R allows a definition's brace, or an `else`, to start a line."""
        definitions = set(code.captured("block.definition"))
        for block in blocks:
            is_free = block in definitions and self.braces == "K&R"
            if code.is_first_on_line(block.start) and not is_free:
                yield block, f"{self.braces} puts this brace at the end of the line before"
        for keyword in code.captured("continuation") if self.braces == "1TBS" else ():
            follows_brace = (
                code.source.masked[max(0, keyword.start - 400) : keyword.start].rstrip().endswith("}")
            )
            if follows_brace and code.is_first_on_line(keyword.start):
                yield keyword, f"1TBS puts `{keyword.text}` on the line of the brace before it"


def _not_alone(code: Code, blocks: list[Node]) -> Iterator[_Breach]:
    for block in blocks:
        if not code.is_first_on_line(block.start):
            yield block, "Allman puts this brace on a line of its own"
    for keyword in code.captured("continuation"):
        line = code.source.masked[max(code.line_start(keyword.start), keyword.start - 400) : keyword.start]
        if line.strip() == "}":
            yield keyword, f"Allman starts a new line with `{keyword.text}`"


class Indent(StyleRule):
    """Each block is indented by a number of spaces, or by tabs. A line that continues a statement is free."""

    indent: Annotated[int, Field(strict=True, ge=1, le=16)] | Literal["tabs"]

    @property
    def title(self) -> str:
        return "an indent of tabs" if self.indent == "tabs" else f"an indent of {self.indent} spaces"

    def check(self, code: Code) -> RuleResult:
        code.require("block", "blocks")
        if not any(next(_statements(code, block, set()), None) for block in code.captured("block")):
            return undecided("the code has no block of several lines")
        return _finding(code, self._breaches(code), "wrong indentation", str(self.indent), self.title)

    def _breaches(self, code: Code) -> Iterator[_Breach]:
        unit = "\t" if isinstance(self.indent, str) else " " * self.indent
        labelled, labels = set(code.captured("block.labelled")), set(code.captured("label"))
        labels |= set(code.captured("statements"))
        for block in code.captured("block"):
            edges = [block.parent.start] if block.parent else []
            edges += [block.start, block.end - 1] if code.vocabulary.has_braces else []
            steps = (0, 1, 2) if block in labelled else (1,)
            allowed = {_indent_at(code, edge) + unit * step for edge in edges for step in steps}
            for statement in _statements(code, block, labels):
                indent = _indent_at(code, statement.start)
                is_label = statement.text[:8].startswith(("case ", "default"))
                if indent not in allowed and not (is_label and indent + unit in allowed):
                    yield statement, f"this line has {_described(indent)}, and the rule is {self.title}"


def _statements(code: Code, block: Node, left_out: set[Node]) -> Iterator[Node]:
    """Yields the statements of a block that start a line, skipping comments and preprocessor lines."""
    for child in block.children:
        for node in child.children if child in left_out and child.type.endswith("list") else (child,):
            is_code = node.is_named and code.source.masked[node.start] not in " #"
            if is_code and node not in left_out and code.is_first_on_line(node.start):
                yield node


def _indent_at(code: Code, position: int) -> str:
    match = _INDENT.match(code.text, code.line_start(position))
    return match[0] if match else ""


def _described(indent: str) -> str:
    counts = ((indent.count("\t"), "tab"), (indent.count(" "), "space"))
    parts = [f"{count} {word}{'' if count == 1 else 's'}" for count, word in counts if count]
    return " and ".join(parts) or "no indent"


class OperatorSpaces(StyleRule):
    """Binary operators and assignments have a space on both sides, or on neither."""

    operator_spaces: bool

    @property
    def title(self) -> str:
        return f"{'spaces' if self.operator_spaces else 'no spaces'} around operators"

    def check(self, code: Code) -> RuleResult:
        code.require("operator", "operators")
        return _finding(code, self._breaches(code), "wrong spacing", "operators", self.title)

    def _breaches(self, code: Code) -> Iterator[_Breach]:
        optional = [] if self.operator_spaces else code.captured("operator.optional")
        for operator in (*code.captured("operator"), *optional):
            sides = code.text[operator.start - 1] + code.text[operator.end : operator.end + 1]
            is_at_edge = "\n" in sides or code.is_first_on_line(operator.start)
            if operator.text[:1].isalpha() or operator.text == "**" or is_at_edge:
                continue
            if self.operator_spaces and not sides.isspace():
                yield operator, f"`{operator.text}` needs a space on both sides"
            elif not self.operator_spaces and " " in sides:
                yield operator, f"`{operator.text}` must have no space around it"


class CommaSpaces(StyleRule):
    """A comma inside a line has a space after it, or has none."""

    comma_spaces: bool

    @property
    def title(self) -> str:
        return f"{'a space' if self.comma_spaces else 'no space'} after commas"

    def check(self, code: Code) -> RuleResult:
        return _finding(code, self._breaches(code), "wrong spacing", "commas", self.title)

    def _breaches(self, code: Code) -> Iterator[_Breach]:
        for comma in (node for node in code.tree.nodes if node.type == ","):
            rest = code.source.with_interpolations[comma.end : comma.end + 200].partition("\n")[0]
            is_last = rest.strip()[:1] in ("", ")", "]", "}", ",")
            if not is_last and rest[0].isspace() != self.comma_spaces:
                yield comma, f"a comma {'needs a' if self.comma_spaces else 'must have no'} space after it"
