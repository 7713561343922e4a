"""Telling code from the sentences and markup around it, in a reply that has no fence."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, groupby

from graders.languages import names, pages
from graders.languages.profiles import parse
from graders.replies.blocks import MAX_BLOCKS, Block, looks_like_code, tidy
from graders.replies.non_code import manifest_tag
from graders.syntax.outline import blank
from toolchains import languages

_WORD = r"(?:[^\W\d_][^\W_]*+(?:['’-][^\W\d_]++)*+|`[^`]{1,80}`)"
_SENTENCE = re.compile(
    rf"(?!\w++(?:, ?\w++)++ ?=)(?={_WORD}[,:!.]? (?:{_WORD}|\d))[^\"]*?(?<![\w.]){_WORD}[,!]? {_WORD} {_WORD}"
)
"""Matches a line that starts with two words, has three in a row, and does not assign to several names."""
_PHRASE = re.compile(rf"(?:{_WORD},? )?{_WORD}[.!?:]|[A-Z][a-z]++")
_LABELLED = re.compile(rf"(?![^\W\d_]?[A-Z]{{2}}){_WORD}(?: {_WORD}){{0,3}}: [^=]++(?<!,)")
"""Matches a line such as `Time complexity: O(n)`."""
_UNSPACED = re.compile(r"[^=(\"']{0,30}?[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]{2}[^=]*+")
"""Matches prose in the writing systems that put no space between words."""
_LIST_MARK = re.compile(r"\s*+(?:[-*•]|\d{1,2}[.)]) ++\**+|\*\*")
_MARKUP = re.compile(r"</?[a-z][\w:-]*+(?: [^<>]*+)?>(?:[^<>]*+</\w++>)?|\[/?[A-Z]{4,}\]|\*\*[^*]++\*\*:?")
_PATH = re.compile(r"(?::|(?=\w++/))[\w./-]++")
"""Matches the file name that remains when a harness strips a fence that named its file."""
_LONGEST_LINE = 400


def code_among_prose(whole: Block, language: str) -> list[Block]:
    """Returns the stretches of code in a text, each with the prose before it.

    A text without prose is left whole.
    """
    if whole.language in pages.PAGES or language not in languages.BY_NAME or manifest_tag(whole.code):
        return [whole]
    lines = whole.code.split("\n")
    prose = prose_lines(lines, language)
    if not prose:
        return [whole]
    is_mostly_prose = 2 * sum(len(lines[number]) for number in prose) > len(whole.code)
    blocks: list[Block] = []
    introduction: list[str] = []
    for is_prose, numbers in groupby(range(len(lines)), prose.__contains__):
        stretch = [lines[number] for number in numbers]
        if is_prose:
            introduction += (line[-300:] for line in stretch)
        elif code := tidy("\n".join(stretch)):
            block = replace(whole, code=code, introduction="\n".join(introduction[-2:]))
            if len(blocks) < MAX_BLOCKS and _is_code(block, language, is_mostly_prose):
                blocks.append(block)
            introduction = []
    return blocks


def prose_lines(lines: Sequence[str], language: str, first: int = 0) -> set[int]:
    """Returns the indexes of the lines that read as prose and are outside every declaration and literal."""
    suspects: set[int] = set()
    for number, line in enumerate(lines[first:], first):
        goes_on = number - 1 in suspects and not lines[number - 1].rstrip().endswith(
            (".", ":", "!", "?", ">")
        )
        if reads_as_prose(line.rstrip(), goes_on=goes_on):
            suspects.add(number)
    if not suspects:
        return suspects
    source = parse(
        "\n".join(blank(line) if index in suspects else line for index, line in enumerate(lines)), language
    )
    starts = [0, *accumulate(len(line) + 1 for line in lines)]

    def is_inside_code(position: int) -> bool:
        before = bisect_right(source.declarations, position, key=lambda declaration: declaration.start)
        is_declared = before > 0 and position < source.declarations[before - 1].end
        return is_declared or source.is_quoted(position)

    return {number for number in suspects if not is_inside_code(starts[number])}


def reads_as_prose(line: str, *, goes_on: bool = False) -> bool:
    """Returns whether a line is a sentence or markup.

    One that `goes_on` from a sentence may start in lower case.
    """
    if _MARKUP.fullmatch(line) or (_PATH.fullmatch(line) and names.tag_of_file(line) and "." in line):
        return True
    mark = _LIST_MARK.match(line)
    text = (line[mark.end() :].replace("**", "") if mark else line)[:_LONGEST_LINE]
    if not (text[:1].isalpha() or text.startswith("`")) or line.endswith((";", "{", "}", "(", "\\", "=")):
        return False
    if text[0].islower() and not (mark or goes_on):
        return False
    if text[0].isupper() and _LABELLED.fullmatch(text):
        return True
    return bool(_SENTENCE.match(text) or _PHRASE.fullmatch(text) or _UNSPACED.fullmatch(text))


def _is_code(block: Block, language: str, is_mostly_prose: bool) -> bool:
    """Returns whether a stretch of text between sentences is code.

    One that defines nothing may be a formula in the model's reasoning, unless the prose announces it.
    """
    source = parse(block.code, language)
    if source.definitions or source.imports:
        return True
    is_announced = block.introduction.endswith((":", "：", ">", "]"))
    return (is_announced or not is_mostly_prose) and (source.parses or looks_like_code(block.code))
