"""Grading a reply by compiling every part of its solution."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from graders.judges.compilation.compiler_age import allowing_for_age
from graders.judges.compilation.compiling import Compiler
from graders.judges.compilation.diagnosis import diagnose
from graders.judges.compilation.layouts import BlockLayout
from graders.judges.compilation.parts import grade_parts
from graders.languages import names, signs
from graders.languages.profiles import profile_of
from graders.model.cause import (
    FAILED_REQUEST,
    NO_CODE,
    TRUNCATED,
    UNKNOWN_LANGUAGE,
    UNSUPPORTED_LANGUAGE,
    Cause,
)
from graders.model.kind import Kind
from graders.model.status import Status
from graders.model.verdict import Grading, Verdict
from graders.replies.blocks import Block, candidates, longest
from graders.replies.harness_errors import is_placeholder
from graders.replies.non_code import is_only_comments, is_only_installing, manifest_tag
from graders.replies.parsed import parse_reply
from graders.replies.source_files import source_files, with_names
from toolchains import guesslang, languages
from toolchains.job import SourceFile
from toolchains.language import Language

_ASKS_FOR_COMMANDS = re.compile(r"(?i)\b(?:bash|shell|commands?|install)\b")
_ASKS_FOR_MANIFEST = re.compile(
    r"(?i)dockerfile|manifest|\b(?:build|config\w*) (?:file|script)|pom\.xml|\.toml|package\.json"
    r"|requirements\.txt|\bya?ml\b"
)
_BUILD_SCRIPT = re.compile(r"\.(?:sh|kts|sbt)$")


def grade(reply: str, language_name: str, seconds: float | None = None, prompt: str = "") -> Grading:
    """Finds the code in a reply and compiles it.

    `seconds` is the user's time limit, if there is one. `prompt` may supply code that the reply continues.
    """
    if is_placeholder(reply):
        return Verdict(Status.UNGRADED, FAILED_REQUEST, f"'{reply.strip()}' stands in place of a reply.")
    parsed = parse_reply(reply)
    blocks = parsed.code_blocks(language_name)
    files = [file for file in source_files(blocks, language_name) if _has_code(file, language_name, prompt)]
    if not files:
        return Verdict(Status.NO_CODE, NO_CODE, "The reply holds no code.")
    language = languages.BY_NAME.get(language_name)
    if language is None:
        return without_language(language_name, longest(candidates(files)))
    in_language = [
        file for file in files if file.is_in(language.name) or (file.is_bare and file.language is None)
    ]
    if not in_language or (len(in_language) == 1 and in_language[0].language is None):
        verdict = yield from _grade_untagged(
            longest(in_language or candidates(files)), language, seconds, prompt
        )
    else:
        verdict = yield from _grade_in(language, in_language, seconds, prompt, blocks[-1])
    # A comment that names a file need not start one, and what reads as prose may be code.
    uncut = [block for block in parsed.blocks if block.is_in(language.name) or block.is_bare]
    was_cut = len(uncut) < len(in_language) or (parsed.is_bare and blocks != uncut)
    if verdict.status is not Status.PASSED and uncut and was_cut:
        as_written = yield from _grade_in(language, uncut, seconds, prompt, blocks[-1])
        verdict = as_written if as_written.status is Status.PASSED else verdict
    if not in_language:
        return verdict
    if verdict.status is Status.PASSED:
        for other_language, its_files in _other_languages(files, in_language):
            further = yield from _grade_in(other_language, its_files, seconds, prompt, blocks[-1])
            if further.status is not Status.PASSED:
                return further
    return verdict


def grade_edited(files: Mapping[str, str], language: str, seconds: float | None) -> Grading:
    """Compiles files that the user has edited. A file on its own is named anew, after what it declares."""
    return grade_files(
        [(name if len(files) > 1 else None, code) for name, code in files.items()], language, seconds
    )


def grade_files(
    sources: Sequence[tuple[str | None, str]], language_name: str, seconds: float | None
) -> Grading:
    """Compiles exactly these (name, code) pairs, with nothing extracted."""
    language = languages.BY_NAME.get(language_name)
    if language is None:
        return without_language(language_name, Block(sources[0][1]))
    files = language.files(sources)

    def grade_with(compiler: Compiler) -> Grading:
        compiled = yield from compiler.compile(files)
        if not compiled.errors:
            return compiled.verdict
        return (yield from diagnose(compiler, BlockLayout(files, ()), compiled, ""))

    return (yield from allowing_for_age(Compiler(language, seconds), grade_with, ""))


def without_language(name: str, main: Block) -> Verdict:
    """Returns the verdict on code whose language is unknown, or is not one that we support."""
    files = (SourceFile("reply.txt", main.code),)
    if name:
        return Verdict(Status.UNGRADED, UNSUPPORTED_LANGUAGE, f"Unsupported language: {name}", files=files)
    advice = "" if guesslang.is_installed() else " `codeeval-tui setup guesslang` adds a detector."
    return Verdict(
        Status.UNGRADED,
        UNKNOWN_LANGUAGE,
        f"Unable to detect language type.{advice}",
        files=files,
    )


def _has_code(block: Block, language: str, prompt: str) -> bool:
    if block.code in ("...", "…"):
        return False
    if block.is_folder_tree or is_only_comments(block.code, block.language or language):
        return False
    if not is_only_installing(block.code):
        return True
    is_shell = language in languages.BY_NAME and profile_of(language).recognition.is_shell
    return is_shell and bool(_ASKS_FOR_COMMANDS.search(prompt))


def _grade_in(
    language: Language, blocks: Sequence[Block], seconds: float | None, prompt: str, last: Block
) -> Grading:
    grading = partial(grade_parts, blocks=with_names(blocks, language.name), prompt=prompt, last=last)
    prose = "\n".join([prompt, *(block.introduction for block in blocks)])
    return allowing_for_age(Compiler(language, seconds), grading, prose)


def _other_languages(
    files: Sequence[Block], in_language: Sequence[Block]
) -> Iterator[tuple[Language, list[Block]]]:
    """Yields the solution's named files in each other language, such as a Python server's page script."""
    named = [
        file
        for file in files
        if file not in in_language and file.file_name and not _BUILD_SCRIPT.search(file.file_name)
    ]
    for name in dict.fromkeys(file.language for file in named):
        if language := languages.BY_NAME.get(name or ""):
            yield language, [file for file in named if file.language == name]


def _grade_untagged(main: Block, language: Language, seconds: float | None, prompt: str) -> Grading:
    """Grades a reply in which no block is tagged with the language. `main` is its longest block."""
    files = (SourceFile("reply.txt", main.code),)
    if tag := manifest_tag(main.code) or (main.tag if main.tag in names.MANIFEST_TAGS else None):
        if _ASKS_FOR_MANIFEST.search(prompt):
            return without_language(tag, main)
        cause = NO_CODE if main.closed else TRUNCATED
        return Verdict(
            Status.NO_CODE, cause, f"The reply holds {tag}, and no {language.title} code.", files=files
        )
    is_script = main.embedded and profile_of(language.name).recognition.runs_in_pages
    sign = profile_of(main.language).recognition.extends_others if main.language in languages.BY_NAME else ""
    if is_script or (sign and re.search(sign, main.code)):
        language = languages.BY_NAME[main.language or language.name]
    verdict = yield from _grade_in(language, [main], seconds, prompt, main)
    is_mistagged = main.is_aside and language.name in signs.shown_by(main.code)
    actual_language = None if is_mistagged else main.language or signs.instead_of(language.name, main.code)
    if (
        verdict.status is not Status.COMPILE_ERROR
        or actual_language is None
        or actual_language == language.name
    ):
        return verdict
    cause = Cause(f"reply is {names.title(actual_language)}, not {language.title}", kind=Kind.WRONG_LANGUAGE)
    note = f"The problem asks for {language.title}, and the reply has no block in it."
    return replace(verdict, cause=cause, message=f"{verdict.message}\n\n{note}")
