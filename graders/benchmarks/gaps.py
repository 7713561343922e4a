"""Makes a program from a reply that fills the gap between a prompt and a suffix."""

import textwrap

from graders.languages.profiles import parse
from graders.replies.parsed import parse_reply
from graders.replies.program import Program


def filled(prefix: str, reply: str, suffix: str, language: str) -> Program:
    """Joins the prefix, the reply and the suffix into a program.

    A plain reply goes in exactly as it is, since a gap may be blank, or end inside a word.
    A fence hides the white space at the ends of its code, and a chat model may write the whole program anew.
    So the last block of a reply with fences is tried in each of those ways.
    """
    parsed = parse_reply(reply)
    as_it_is = prefix + parsed.text + suffix
    blocks = [block for block in parsed.blocks if not block.is_bare]
    if not blocks:
        return Program(as_it_is)
    block = ([candidate for candidate in blocks if candidate.is_in(language)] or blocks)[-1]
    code = textwrap.indent(block.code, block.margin).strip("\n")
    ways = [f"{prefix}{code}\n{suffix}", prefix + code + suffix, as_it_is]
    given = parse(prefix + suffix, language).definitions
    if given and given <= parse(block.code, language).definitions:
        ways.insert(0, block.code)
    return Program(ways[0], variants=tuple(ways[1:]))
