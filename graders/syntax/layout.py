"""Finding declarations by brackets and indentation, in code that tree-sitter cannot parse."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from graders.syntax.outline import WITH_MEMBERS, Declaration, Role, Span, are_stubs, does_nothing

_LINE = re.compile(r"(?m)([ \t]*+)(\S.*)?$")
_CONTINUES = re.compile(
    r"[{}.:?|&=)\]]|->|(?:where|throws|extends|implements|else|elif|except|catch|finally|end)\b"
)
_UNFINISHED = re.compile(r"(?:@[\w.]++(?:\(.*\))?|#\[.*\]|\[[A-Z].*\]|template ?<.*>|.*[,=\\])")
_ACCESS_LABEL = re.compile(r"(?:public|private|protected):")
_CLOSER = {"(": ")", "[": "]", "{": "}"}
_LONGEST_HEAD = 400
_DEEPEST = 3

Parser = Callable[[Span, str], tuple[Sequence[Declaration], bool]]
"""A function that parses a stretch of the code with a text appended.

It returns the declarations, and whether all of it was valid.
"""


class Layout:
    """Cuts masked code into stretches, so that an error in one leaves the others readable."""

    def __init__(
        self, masked: str, literals: Sequence[Span], heads: Mapping[Role, str], parser: Parser | None
    ) -> None:
        pieces, position = [], 0
        for start, end in literals:  # A string is made one line, so that its lines start no declaration.
            pieces += [masked[position:start], masked[start:end].replace("\n", " ")]
            position = end
        self._text = "".join(pieces) + masked[position:]
        self._heads, self._parser = heads, parser
        self.functions: list[Declaration] = []
        """The functions, at any depth, that were found without the parser."""
        self.declarations = self._within(Span(0, len(masked)), 0)

    def _within(self, span: Span, depth: int) -> tuple[Declaration, ...]:
        stretches = self._stretches(span) if depth <= _DEEPEST else ()
        return tuple(declaration for stretch in stretches for declaration in self._read(stretch, depth))

    def _stretches(self, span: Span) -> Iterator[Span]:
        start: int | None = None
        end = brackets = margin = 0
        previous = ""
        for line in _LINE.finditer(self._text, *span):
            text, indent = (line[2] or "").rstrip(), len(line[1])
            if not text or _ACCESS_LABEL.fullmatch(text):
                continue
            is_new = (
                brackets <= 0 and not _CONTINUES.match(text) and not _UNFINISHED.fullmatch(previous[-500:])
            )
            is_stray = brackets <= 0 and text[0] in ")]}"
            if start is None or is_stray or (is_new and (indent <= margin or previous.endswith((";", "}")))):
                if start is not None:
                    yield Span(start, end)
                start, margin, brackets = line.start(2), indent, 0
            brackets += open_brackets(text)
            end, previous = line.start(2) + len(text), text
        if start is not None:
            yield Span(start, end)

    def _read(self, stretch: Span, depth: int) -> Sequence[Declaration]:
        closers = _closers(self._text[stretch.start : stretch.end])
        parsed, is_valid = self._parser(stretch, closers) if self._parser else ((), False)
        if is_valid and not closers:
            return parsed
        # More code follows the opening on the same line.
        if parsed and parsed[0].role is Role.OPENING and parsed[0].end < stretch.end:
            return [parsed[0], *self._within(Span(parsed[0].end, stretch.end), depth + 1)]
        declaration = self._by_head(stretch)
        if (
            parsed
            and parsed[0].start == stretch.start
            and parsed[0].is_definition
            and (is_valid or declaration.is_loose)
        ):
            declaration = replace(parsed[0], end=stretch.end)
        body = self._body(stretch, declaration.parameters.end if declaration.parameters else stretch.start)
        inner = self._within(body, depth + 1) if body else ()
        if declaration.role in WITH_MEMBERS:
            return [replace(declaration, body=body, members=inner, is_stub=are_stubs(inner))]
        if declaration.role is Role.FUNCTION:
            is_stub = body is not None and does_nothing(self._text[body.start : body.end])
            declaration = replace(declaration, body=body, is_stub=is_stub)
            self.functions.append(declaration)
        return [declaration]

    def _by_head(self, stretch: Span) -> Declaration:
        beginning = self._text[stretch.start : min(stretch.end, stretch.start + 5 * _LONGEST_HEAD)]
        head = " ".join(beginning.split())[:_LONGEST_HEAD]
        for role, pattern in self._heads.items():
            if match := re.match(pattern, head):
                groups = match.groupdict()
                name = next((text for group, text in groups.items() if text and group.startswith("name")), "")
                before, _, _ = beginning.partition(name) if name else ("", "", "")
                after_name = stretch.start + len(before) + len(name)
                return Declaration(
                    *stretch,
                    role,
                    names=(name,) if name else (),
                    owner=groups.get("owner") or "",
                    modifiers=tuple(re.findall(r"\w+", before)),
                    parameters=parameters_after(self._text, after_name, stretch.end),
                )
        return Declaration(*stretch)

    def _body(self, stretch: Span, after: int) -> Span | None:
        """Returns the span between a declaration's braces.

        If there is no brace on its first two lines, the body is everything after its first line.
        """
        line_end = self._text.find("\n", after, stretch.end)
        brace = re.compile(r"[^{\n]*+\s*+\{").match(self._text, after, stretch.end)
        if not brace:
            return Span(line_end, stretch.end) if line_end >= 0 else None
        is_closed = open_brackets(self._text[stretch.start : stretch.end]) <= 0
        closing = self._text.rfind("}", brace.end(), stretch.end)
        return Span(brace.end(), closing if is_closed and closing >= 0 else stretch.end)


def open_brackets(masked: str) -> int:
    return sum(map(masked.count, "([{")) - sum(map(masked.count, ")]}"))


def _closers(masked: str) -> str:
    """Returns the brackets that would close those that the code leaves open."""
    expected: list[str] = []
    for bracket in re.findall(r"[()\[\]{}]", masked):
        if bracket in _CLOSER:
            expected.append(_CLOSER[bracket])
        elif expected:
            expected.pop()
    return "".join(reversed(expected))


def parameters_after(masked: str, start: int, end: int) -> Span | None:
    """Returns the span inside the parentheses that follow a name. In Lisp, the name is inside them too."""
    opening = re.compile(r"[^(){;\n]{0,200}+([()])").match(masked, start, end)
    if opening is None:
        return None
    if opening[1] == ")":
        return Span(start, opening.start(1))
    depth = 1
    for bracket in re.compile(r"[()]").finditer(masked, opening.end(), min(end, opening.end() + 2000)):
        depth += 1 if bracket[0] == "(" else -1
        if depth == 0:
            return Span(opening.end(), bracket.start())
    return None
