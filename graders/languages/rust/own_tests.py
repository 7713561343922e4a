"""Taking a reply's own tests out of a file, and putting back those that the project had there."""

import re
from collections.abc import Iterator

from graders.syntax.outline import Span
from graders.syntax.source import Edit, Source
from toolchains.languages.rust.cargo import TEST_ATTRIBUTE

_FOR_TESTS = re.compile(rf"#\[cfg\(test\)\]|{TEST_ATTRIBUTE}[^\]]{{0,200}}+\]")
_NEVER = "#[cfg(any())]"
_ITEM_END = re.compile(r"[;{]")
_DOCUMENTATION = re.compile(r"(?m)(?:^[ \t]*+(?://!|///(?!/)).*+\n)++|/\*[*!](?s:.*?)(?:\*/|\Z)")
_MARK = re.compile(r"(?m)^([ \t]*+/[/*])[/!*]")
_EXAMPLE = re.compile(r"```|~~~|(?:/[/!]|\*)[ \t]*+\n[ \t]*+(?://[/!]|\*) {5}")


def without_own_tests(written: Source, before: Source) -> str:
    """Switches off the reply's own tests, and restores those that the file had before. No line moves."""
    items, examples = _texts(before, _test_items(before)), _texts(before, _examples(before))
    edits: list[Edit] = []
    for item in _test_items(written):
        if not items.pop(_words(written, item), None):
            edits += (Edit(*mark.span(), _NEVER) for mark in _FOR_TESTS.finditer(written.masked, *item))
    for example in _examples(written):
        if not examples.pop(_words(written, example), None):
            plain = _MARK.sub(r"\1 ", written.text(example))
            edits.append(Edit(*example, plain))
    outermost = [Span(declaration.start, declaration.end) for declaration in before.declarations if items]
    restored = [
        before.text(whole)
        for whole in outermost
        if any(_is_all_of(item, whole, before) for item in items.values())
    ]
    # Examples are not restored in a file with `cfg` attributes, since one may be for a feature that is off.
    if not before.has(r"#!?\[cfg\((?!test\))"):
        documentation = (
            before.text(span).replace("//!", "///").replace("/*!", "/**") for span in examples.values()
        )
        restored += (
            f"{text}\n#[cfg(doctest)]\nmod example_{number} {{}}" for number, text in enumerate(documentation)
        )
    code = written.edited(edits).code
    return "\n".join([code, *restored, ""]) if restored else code


def _test_items(source: Source) -> Iterator[Span]:
    """Yields the span of each outermost item that is compiled only for tests, starting at its attribute."""
    end = 0
    for mark in _FOR_TESTS.finditer(source.masked):
        if mark.start() >= end:
            stop = _ITEM_END.search(source.masked, mark.end())
            if stop is None:
                end = len(source.code)
            elif stop[0] == ";":
                end = stop.end()
            else:
                end = source.closing(stop.start()) + 1
            yield Span(mark.start(), end)


def _examples(source: Source) -> Iterator[Span]:
    """Yields the span of each documentation comment that has code in it."""
    starts = {comment.start for comment in source.comments}
    for match in _DOCUMENTATION.finditer(source.code):
        if match.start() + match[0].index("/") in starts and _EXAMPLE.search(match[0]):
            yield Span(*match.span())


def _texts(source: Source, spans: Iterator[Span]) -> dict[str, Span]:
    return {_words(source, span): span for span in spans}


def _words(source: Source, span: Span) -> str:
    return " ".join(source.text(span).split())


def _is_all_of(item: Span, declaration: Span, source: Source) -> bool:
    is_inside = declaration.start <= item.start < declaration.end
    return is_inside and "{" not in source.masked[declaration.start : item.start]
