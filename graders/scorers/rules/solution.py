"""Finds the code that rules are applied to, in the same way as grading by compiling does."""

from collections.abc import Sequence

from graders.replies.blocks import Block, candidates, longest
from graders.replies.non_code import has_source_line, is_only_comments, is_only_installing, manifest_tag
from graders.replies.parsed import parse_reply
from graders.replies.parts import parts
from graders.replies.source_files import source_files, with_names
from graders.scorers.rules.code import Code
from graders.scorers.scorer import Submission

_MOST_RIVALS = 3


def readings(submission: Submission, language: str) -> list[Code]:
    """Returns the code that a reply most likely means, and then the other ways to read it.

    There is none if the reply has no code. If it has code only in another language, that is its one reading.
    """
    sources = source_files(parse_reply(submission.reply.text).code_blocks(language), language)
    files = [file for file in sources if _is_code(file, language)]
    in_language = [file for file in files if file.is_in(language) or (file.is_bare and file.language is None)]
    if not in_language:
        main = longest(candidates(files)) if files else None
        if main is None or (main.is_aside and main.language):
            return []
        return [Code(submission, main.language or language, [main])]
    solution = parts(with_names(in_language, language), language, submission.prompt)
    required = [part.block for part in solution.required]
    alternatives: list[Sequence[Block]] = [
        [*required, *solution.optional],
        [part.block for part in solution.required if not part.is_in_doubt],
        *(
            [rival if block is part.block else block for block in required]
            for part in solution.required[:_MOST_RIVALS]
            for rival in part.rivals[:_MOST_RIVALS]
        ),
    ]
    distinct = dict.fromkeys(tuple(blocks) for blocks in (required, *alternatives) if blocks)
    return [Code(submission, language, blocks) for blocks in distinct]


def _is_code(block: Block, language: str) -> bool:
    is_manifest = manifest_tag(block.code) and not has_source_line(block.code)
    if block.is_folder_tree or is_manifest or is_only_installing(block.code):
        return False
    return bool(block.code.strip(" \n.…")) and not is_only_comments(block.code, block.language or language)
