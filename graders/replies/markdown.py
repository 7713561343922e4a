"""Finding the fences and wrappers in a reply."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import takewhile
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from graders.languages import names
from graders.languages.profiles import parse
from graders.replies.blocks import Block, looks_like_code, tidy
from graders.replies.non_code import has_source_line, manifest_tag
from graders.syntax.budget import Budget, OverBudgetError
from toolchains import languages

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_WRAPPERS = "artifact|antArtifact|answer|solution|code"
_FILE_WRAPPER = r"""[\w-]{1,30}+(?=\s[^<>\n]{0,200}?\b(?:language|path|filename)=["'])"""
_OPENING = re.compile(
    rf"(?:^[ \t]*+|(?<=[\s.:>])(?!<code))<({_WRAPPERS}|(?<![^\n]<)(?!script){_FILE_WRAPPER})"
    r"((?:\s[^<>\n]{0,500})?)>",
    re.M,
)
_HIDDEN = "\ufdd0"
"""A Unicode noncharacter, put at the start of a line so that the parser does not take it for a fence."""
_FENCE = re.compile(r" *+(?:`{3,}+|~{3,}+)")
_FILE = re.compile(r"(?<![\w./-])[\w.-]{1,80}+(?:/[\w.-]{1,80}+){0,12}")
_COMMENT = r"[ \t]*+(?://|/\*|\*|#|--|%|;)"
FILE_HEADING = re.compile(
    r"^(?://|#|--|/\*|<!--) [-=* ]{0,80}+(?:[Ff]ile(?:name)?(?: \d)?: |[Ii]n "
    r"|[\w -]{1,40}? \((?=\S{1,200}\)$))?"
    r"([\w./-]{0,200}\.[A-Za-z]{1,10}|(?:[\w.-]{1,80}/)?(?:Docker|Make)file)"
    r"(?:\)| \(.{0,100}\)| - .{0,100}| for .{0,100})?[-=*/>: ]{0,80}$",
    re.MULTILINE,
)
_CHILD = re.compile(r"\s*+<(\w++)>([^<>\n]*+)</\1>[ \t]*+\n")
"""Matches an element at the start of a wrapper that describes its code, such as a title."""
_CONTENT = re.compile(r"\s*+<(\w++)>[ \t]*+\n(.*)</\1>\s*+", re.DOTALL)
_MOST_NESTED_TRIES = 20


def blocks_in(text: str) -> list[Block]:
    """Returns the non-empty blocks in fences and in wrappers such as `<answer>`.

    If the text has neither, all of it is one block.
    """
    lines = text.split("\n")
    with suppress(OverBudgetError), Budget(1).applied():
        lines = _with_nested_fences_hidden(lines)
    lines = list(_fences_on_their_own_lines(lines))
    fences = _fences_in(lines)
    lines = [line.replace(_HIDDEN, "") for line in lines]
    if len(fences) == 1 and (code := _before_lone_closing_fence(fences[0], lines)):
        return [Block(code)]

    in_fences = [(_span(fence)[0], _fenced(fence, lines)) for fence in fences]
    fenced = {number for fence in fences for number in range(*_span(fence))}
    wrapped = list(_wrapped(lines, fenced))
    if not in_fences and not wrapped:
        return [Block(tidy(text), is_bare=True)] if text.strip() else []
    filled = [block for _, block in sorted(in_fences + wrapped, key=lambda pair: pair[0]) if block.code]
    if filled or wrapped:
        return filled
    rest = tidy("\n".join(line for number, line in enumerate(lines) if number not in fenced))
    return [Block(rest)] if rest else []


def _fences_in(lines: Sequence[str]) -> list[Token]:
    text = "\n".join(lines) + "\n"
    if "```" not in text and "~~~" not in text:
        return []
    return [token for token in _parser().parse(text) if _is_fence(token, lines)]


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt  # which most commands never need

    return MarkdownIt("commonmark", {"html": False}).disable(["inline", "reference", "lheading"])


def _with_nested_fences_hidden(lines: Sequence[str]) -> list[str]:
    """Marks each fence that the parser finds inside a string or a comment of a block, as in a docstring."""
    marked = list(lines)
    fences = [number for number, line in enumerate(lines) if _FENCE.match(line)]
    index, tries = 0, _MOST_NESTED_TRIES
    while index + 2 < len(fences) and tries:
        opening, following = fences[index], fences[index + 1 : index + 12]
        language = names.of_tag(_tag(lines[opening].strip(" `~")))
        index += 2
        if (
            not language
            or language not in languages.BY_NAME
            or not _may_be_open(lines[opening + 1 : following[0]])
        ):
            continue
        tries -= 1
        for count, closing in enumerate(following[1:], 1):
            if not lines[closing].strip(" `~") and _are_quoted(
                following[:count], lines, opening, closing, language
            ):
                for number in following[:count]:
                    marked[number] = _HIDDEN + lines[number]
                index += count
                break
    return marked


def _may_be_open(lines: Sequence[str]) -> bool:
    """Returns whether the code may end inside a string or a comment.

    This cheap test spares most blocks a parse.
    """
    code = "\n".join(lines)
    has_odd_quotes = any(code.count(quote) % 2 for quote in "\"'`")
    return (
        has_odd_quotes
        or code.count("/*") > code.count("*/")
        or bool(re.search(r"<<\W{0,3}[A-Z]|\[\[|=begin", code))
    )


def _are_quoted(
    numbers: Sequence[int], lines: Sequence[str], opening: int, closing: int, language: str
) -> bool:
    source = parse("\n".join([*lines[opening + 1 : closing], "", ""]), language)
    starts = (sum(len(line) + 1 for line in lines[opening + 1 : number]) for number in numbers)
    return source.parses and all(map(source.is_quoted, starts)) and not source.is_quoted(len(source.code) - 1)


def _fences_on_their_own_lines(lines: Sequence[str]) -> Iterator[str]:
    """Rewrites the fences that models write and CommonMark does not accept.

    Those are fences on the same line as prose or code, and indented ones outside a list.
    """
    inside, margin, previous, is_program = "", 0, "", False
    for line in lines:
        if margin and not line[:margin].strip():
            line = line[margin:]
        stripped = line.strip()
        if line.startswith(_HIDDEN):
            pass
        elif (
            is_program
            and inside == "```"
            and re.fullmatch(r"```[\w+#]++", line)
            and names.canonical(line[3:])
        ):
            yield "```"  # the block before was never closed
        elif inside:
            glued = (
                re.fullmatch(rf"(.*?)(?<!`)```(?:</(?:{_WRAPPERS})>)?", line.rstrip())
                if "```" in line
                else None
            )
            closes = stripped.startswith(inside) and not stripped.strip(inside[0])
            if (
                glued
                and not closes
                and inside == "```"
                and line.count("```") == 1
                and not re.match(_COMMENT, line)
            ):
                yield glued[1]
                line, closes = "```", True
            elif re.match(r"```[A-Z][a-z]++ \w++[ :.]?", line) and inside == "```":
                yield "```"
                line, closes = line[3:], True
            if closes:
                inside, margin = "", 0
        elif (inline := re.fullmatch(r"(`{3,}+)([^`]+)\1", stripped)) and not previous.endswith('"""'):
            tag, _, code = inline[2].partition(" ")
            yield from ([f"```{tag}", code] if names.canonical(tag) and code else ["```", inline[2]])
            line = "```"
        elif fence := _FENCE.match(line):
            inside, indent = fence[0].strip(), len(line) - len(line.lstrip())
            is_program = names.canonical(line[fence.end() :]) in languages.BY_NAME
            if indent >= 4 and not previous.startswith((" ", "\t")):
                line, margin = line[indent:], indent
        elif (opening := re.search(r"(?<![`\"'])```[\w+#]+\s*$", line)) and not re.match(
            r"\s*(?:>|//|/?\*[^*])", line
        ):
            yield line[: opening.start()]
            line, inside, is_program = opening[0], "```", False
        previous = line if stripped else previous
        yield line


def _span(fence: Token) -> tuple[int, int]:
    assert fence.map
    return fence.map[0], fence.map[1]


def _is_fence(token: Token, lines: Sequence[str]) -> bool:
    """Returns whether a token is a real fence.

    Inside a `/** … */` comment, CommonMark takes ` * ```' for a list item with a fence.
    """
    return token.type == "fence" and not re.match(r"\s+\*", lines[_span(token)[0]])


def _is_closed(fence: Token) -> bool:
    start, end = _span(fence)
    return fence.content.count("\n") == end - start - 2


def _before_lone_closing_fence(fence: Token, lines: Sequence[str]) -> str | None:
    if fence.info.strip() or _is_closed(fence):
        return None
    before = tidy("\n".join(lines[: _span(fence)[0]]))
    is_code = looks_like_code(before) and not before.endswith(":") and not _OPENING.search(before)
    return before if is_code and not looks_like_code(fence.content) else None


def _fenced(fence: Token, lines: Sequence[str]) -> Block:
    start, end = _span(fence)
    closed = _is_closed(fence)
    # CommonMark removes the fence's indent from each line that has any, which would change the layout.
    quoted = lines[start].lstrip().startswith(">")
    code = fence.content if quoted else "\n".join(lines[start + 1 : end - 1 if closed else end])
    first, _, rest = code.partition("\n")
    if _FENCE.match(first) and first.strip(" `~") == fence.info.strip():
        code = rest  # the opening fence, written twice
    return _block(code, fence.info, closed, _introduction(lines[max(0, start - 4) : start]))


def _introduction(lines: Sequence[str]) -> str:
    prose = takewhile(lambda line: not _FENCE.match(line) and "</" not in line, reversed(lines))
    return "\n".join(reversed([line[-300:] for line in prose if line.strip()][:2]))


def _wrapped(lines: Sequence[str], fenced: set[int]) -> Iterator[tuple[int, Block]]:
    text = "\n".join(lines)
    position = number = 0
    while opening := _OPENING.search(text, position):
        number += text.count("\n", position, opening.start())
        line_start = text[max(0, opening.start() - 200) : opening.start()].rpartition("\n")[2]
        position = opening.end()
        if number in fenced or re.match(_COMMENT, line_start) or re.search(r'["`(=]', line_start):
            number += opening[0].count("\n")
            continue
        end = text.find(f"</{opening[1]}>", position)
        body = text[position:] if end < 0 else text[position:end]
        last = number + body.count("\n")
        if fenced.isdisjoint(range(number, last + 1)):
            code, info = _unwrapped(body, opening[2])
            yield number, _block(code, info, end >= 0, _introduction(lines[max(0, number - 4) : number]))
        position, number = position + len(body), last


def _unwrapped(body: str, attributes: str) -> tuple[str, str]:
    """Returns a wrapper's code, and an info string made from its attributes and first elements."""
    facts = dict(re.findall(r"""(\w{1,20})=["']([^"']*)["']""", attributes))
    position = 0
    while (child := _CHILD.match(body, position)) and facts.get("language") != "html":
        facts[child[1]], position = child[2].strip(), child.end()
    content = _CONTENT.fullmatch(body, position)
    code = content[2] if content and content[1] in ("content", "code", "source") else body[position:]
    kind = re.search(r"react|html", facts.get("type", ""))
    tag = facts.get("language") or facts.get("lang") or (kind[0] if kind else "")
    file_name = facts.get("name") or facts.get("filename") or facts.get("path", "")
    return code, f"{tag.replace('react', 'jsx')} {file_name}"


def _block(code: str, info: str, closed: bool, introduction: str) -> Block:
    first = next(filter(str.strip, code.split("\n")), "").rstrip()
    code = tidy(code)
    margin = first.removesuffix(code.partition("\n")[0].rstrip())
    word, tag = _first_word(info), _tag(info)
    file_name = None if names.canonical(tag) and word == info.strip() else _file_in(info)
    if file_name:
        suffix = PurePosixPath(file_name).suffix[1:].lower()
        if suffix in names.ASIDE_TAGS or word.endswith(file_name):
            tag = suffix
    elif PurePosixPath(info.rpartition(":")[2].strip()).name.lower() in ("dockerfile", "makefile"):
        tag = "dockerfile"
    else:
        heading = FILE_HEADING.match(code)
        file_name = heading[1] if heading else _file_in(introduction.rpartition("\n")[2][-200:])
    has_source_file = any(names.fits(heading[1], tag) for heading in FILE_HEADING.finditer(code))
    if (manifest := manifest_tag(code)) and not has_source_line(code) and not has_source_file:
        tag = manifest
    file_name = file_name if file_name and names.fits(file_name, tag) else None
    return Block(code, tag, file_name, closed, introduction, margin=margin, info=info)


def _first_word(info: str) -> str:
    return re.split(r"[\s:,{}]+", info.strip(" {}.")[:200])[0]


def _tag(info: str) -> str:
    return _first_word(info).lower().removeprefix("language-")


def _file_in(text: str) -> str | None:
    words = (word.rstrip(".") for word in _FILE.findall(text[:500]) if "." in word)
    return next(
        (word for word in words if re.search(r"\w\.[A-Za-z]{1,10}$", word) and not names.canonical(word)),
        None,
    )
