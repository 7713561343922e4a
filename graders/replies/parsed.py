"""Parsing a reply into its answer and its blocks, once for all who need them."""

from dataclasses import dataclass
from functools import lru_cache

from graders.replies.answer import answer_of
from graders.replies.blocks import Block, tidy
from graders.replies.markdown import blocks_in
from graders.replies.unfenced import code_among_prose


@dataclass(frozen=True)
class ParsedReply:
    text: str
    """The answer: the reply without the model's reasoning and its end-of-text token."""
    blocks: tuple[Block, ...]
    """The blocks of code. If nothing in the text is set off as code, the whole text is one block."""

    @property
    def is_bare(self) -> bool:
        return bool(self.blocks) and self.blocks[0].is_bare

    def code_blocks(self, language: str) -> list[Block]:
        """Returns the blocks or, if the reply has no fence, the stretches of code between its sentences."""
        return code_among_prose(self.blocks[0], language) if self.is_bare else list(self.blocks)

    def trailing_code(self, language: str) -> list[Block]:
        """Returns the stretches of code after the last fence, if anything there is indented."""
        _, fence, rest = self.text.rpartition("```\n")
        if not fence or not self.blocks[-1].closed or not ("\n " in rest or "\n\t" in rest):
            return []
        return code_among_prose(Block(tidy(rest), is_bare=True), language)


@lru_cache(maxsize=16)  # A reply is parsed to find its language, and then again to grade it.
def parse_reply(reply: str) -> ParsedReply:
    return parse_answer(answer_of(reply))


def parse_answer(text: str) -> ParsedReply:
    blocks = blocks_in(text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff"))
    if len(blocks) == 1 and blocks[0].tag in ("markdown", "md") and "```" in blocks[0].code:
        blocks = blocks_in(blocks[0].code)  # the whole reply is in a fence
    return ParsedReply(text, tuple(blocks))
