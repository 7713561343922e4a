"""Finding the files of a reply to a problem that supplies no project."""

from dataclasses import replace

from graders.model.suite import Changes, Project
from graders.replies import edits
from graders.replies.blocks import MAX_BLOCKS
from graders.replies.file_names import naming_of
from graders.replies.markdown import FILE_HEADING
from graders.replies.parsed import ParsedReply
from graders.replies.program import find_program
from toolchains.language import Language


def named_files(reply: ParsedReply, language: Language) -> Changes:
    """Returns a reply's files if it has from two to MAX_BLOCKS, and otherwise nothing.

    The main file need not have a name.
    """
    if len(reply.blocks) == 1 and len(FILE_HEADING.findall(reply.blocks[0].code)) < 2:
        return {}
    files = dict(edits.read_changes(reply.text, Project(), language.name, {edits.EditForm.WHOLE}).changes)
    texts = [text for text in files.values() if text]
    unnamed = tuple(
        block
        for block in reply.blocks[:MAX_BLOCKS]
        if block.is_in(language.name)
        and not naming_of(block)
        and all(block.code not in text for text in texts)
    )
    if (
        files
        and unnamed
        and (program := find_program(replace(reply, text="", blocks=unnamed), language.name))
    ):
        files.setdefault(language.file(program.code)[0].name, f"{program.code}\n")
    return files if 1 < len(files) <= MAX_BLOCKS else {}
