"""The scripts inside an HTML page, or a Vue or Svelte component."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from graders.languages import names
from graders.languages.profiles import profile_of
from toolchains import languages

PAGES = ("html", "vue", "svelte")
_SCRIPT = re.compile(
    r"<!--.*?(?:-->|\Z)|<script\b([^<>]{0,500})>(.*?)(</script\s*>|\Z)", re.DOTALL | re.IGNORECASE
)
_OTHER_TYPE = re.compile(r"""type=["']?+(?!module|(?:text|application)/(?:javascript|babel|jsx))""")
_SERVER_TEMPLATE = re.compile(r"\{%|<%|<\?|(?<![=\w])\{\{ ?[\w.]++ ?[|}(]")
_MACRO = re.compile(
    r"(?<![\w.$])(define(?:Props|Emits|Expose|Model|Options|Slots)|withDefaults"
    r"|\$(?:state|derived|effect|props))[<(]"
)
"""Matches the macros that the compilers of Vue and Svelte provide without an import."""
_DECLARED_MACRO = "\ndeclare function {}<T>(...given: any[]): any;"
_PAGE = re.compile(
    r"(?i)(?:(?:<!--|//)[^\n]*+\n\s*+)?<(?:(!doctype html|html)|template|script)(?: [^<>]{0,200})?>"
)


class Script(NamedTuple):
    code: str
    language: str
    closed: bool


def page_language(code: str, tag: str) -> str | None:
    """Returns the kind of page that the code is, provided that it has no tag, or the tag of its scripts."""
    page, tagged = _PAGE.match(code), names.canonical(tag)
    if page and (not tag or (tagged in languages.BY_NAME and profile_of(tagged).recognition.runs_in_pages)):
        return "html" if page[1] else "vue"
    return None


def scripts(page: str) -> Iterator[Script]:
    """Yields a page's scripts, except those with template markup that a server has yet to fill in."""
    for attributes, code, closing in _SCRIPT.findall(page):
        if code.strip() and not _OTHER_TYPE.search(attributes) and not _SERVER_TEMPLATE.search(code):
            is_typed = re.search(r"""lang=["']?(?:ts|typescript)""", attributes)
            macros = dict.fromkeys(_MACRO.findall(code)) if is_typed else ()
            whole = textwrap.dedent(code).rstrip() + "".join(map(_DECLARED_MACRO.format, macros))
            yield Script(whole, "typescript" if is_typed else "javascript", bool(closing))
