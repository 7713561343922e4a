"""Compiling the parts of a solution that are in one language."""

import re
from collections.abc import Sequence
from dataclasses import replace

from graders.judges.compilation.compiling import Compiled, Compiler
from graders.judges.compilation.diagnosis import diagnose, distance
from graders.judges.compilation.layouts import BlockLayout, layouts
from graders.judges.readings import unclear, unless_a_rival_passes
from graders.languages.profiles import parse
from graders.model.cause import TRUNCATED
from graders.model.kind import Kind
from graders.model.status import Blame, Status
from graders.model.verdict import Grading, Jobs, Verdict
from graders.replies.blocks import Block
from graders.replies.parts import parts
from toolchains.language import Language

_END_OF_FILE = re.compile(r"(?i)\bEOF\b|end of (?:file|input)")
_LEFT_OPEN = re.compile(r"(?i)unterminated|expected an indented|'end' expected")
_CREDIBILITY_RANKS: dict[Kind | None, int] = {
    Kind.MISSING_IMPORT: 1,
    Kind.UNDECLARED_NAME: 3,
    Kind.FRAGMENT: 4,
    Kind.SYNTAX: 5,
    Kind.DUPLICATE: 5,
    Kind.OTHER: 5,
}


def grade_parts(compiler: Compiler, blocks: Sequence[Block], prompt: str, last: Block) -> Grading:
    """Passes if every part compiles. If several fail, a failure that is the model's fault is the verdict.

    `last` is the reply's last block, in whatever language.
    """
    sorted_blocks = parts(blocks, compiler.language.name, prompt)
    verdicts: list[Verdict] = []
    compiled: set[Block] = set()
    for part in sorted(sorted_blocks.required, key=lambda part: (part.block.closed, -len(part.block.code))):
        if part.block not in compiled:
            other_blocks = [
                other_part.block for other_part in sorted_blocks.required if other_part is not part
            ]
            verdict, layout = yield from _grade_block(
                compiler, part.block, other_blocks, sorted_blocks.optional, prompt
            )
            if verdict.status is Status.PASSED and compiler.language.compiles_files_together:
                compiled.update(layout.blocks)
            verdict = _unless_cut_off(verdict, layout, last, compiler.language)
            rivals = (
                _if_it_compiles(compiler, rival, other_blocks, sorted_blocks.optional, prompt)
                for rival in part.rivals[:3]
            )
            verdict = yield from unless_a_rival_passes(verdict, rivals)
            if verdict.cause and verdict.cause.blame is Blame.MODEL:
                if not part.is_in_doubt:
                    return verdict
                verdict = unclear(
                    verdict, "This block may be an example or a draft, and no part of the answer."
                )
            verdicts.append(verdict)
    return next((verdict for verdict in verdicts if verdict.cause), verdicts[0])


def _if_it_compiles(
    compiler: Compiler, block: Block, other_blocks: Sequence[Block], optional: Sequence[Block], prompt: str
) -> Grading:
    """Passes if one of the block's layouts compiles. A failure is not diagnosed."""
    for layout in layouts(block, other_blocks, optional, compiler.language, prompt):
        if (compiled := (yield from compiler.compile(layout.files))).passed:
            break
    return compiled.verdict


def _grade_block(
    compiler: Compiler, block: Block, other_blocks: Sequence[Block], optional: Sequence[Block], prompt: str
) -> Jobs[tuple[Verdict, BlockLayout]]:
    """Tries each layout of a block. If none compiles, the ones that came nearest are diagnosed."""
    failures: list[tuple[BlockLayout, Compiled]] = []
    for layout in layouts(block, other_blocks, optional, compiler.language, prompt):
        compiled = yield from compiler.compile(layout.files)
        if compiled.passed or (layout.reports_errors and not compiled.errors):
            return compiled.verdict, layout
        if layout.reports_errors:
            failures.append((layout, compiled))
    plain = [failure for failure in failures if not failure[0].supplied]
    spliced = [failure for failure in failures if failure[0].supplied]
    verdicts: list[tuple[Verdict, BlockLayout]] = []
    for layout, compiled in [*sorted(spliced, key=_distance), min(plain, key=_distance)]:
        verdict = yield from diagnose(compiler, layout, compiled, prompt)
        if layout.supplied or not (spliced and _lacks_supplied(verdict, spliced[0][0].supplied)):
            verdicts.append((verdict, layout))
    return min(verdicts, key=lambda pair: _credibility_rank(pair[0]))


def _distance(failure: tuple[BlockLayout, Compiled]) -> tuple[bool, int]:
    return distance(failure[1].errors)


def _lacks_supplied(verdict: Verdict, supplied: str) -> bool:
    """Returns whether the reply, compiled alone, fails for want of something that the prompt's code has."""
    cause = verdict.cause
    if cause and cause.kind is Kind.MISSING_LIBRARY:
        return cause.name in supplied.split("\n")
    is_missing_name = cause and cause.kind in (Kind.UNDECLARED_NAME, Kind.NO_SUCH_MEMBER, Kind.MISSING_IMPORT)
    return bool(cause and is_missing_name and cause.name.rpartition(".")[2] in supplied)


def _credibility_rank(verdict: Verdict) -> int:
    """Returns a sort key for the verdicts on different layouts of one block, the most credible first.

    Code in the wrong place causes syntax errors, duplicates and unknown names, so those come last.
    """
    cause = verdict.cause
    if cause is None or (cause.blame is not Blame.MODEL and cause.kind is not Kind.FRAGMENT):
        return 0
    return _CREDIBILITY_RANKS.get(cause.kind, 2)


def _unless_cut_off(verdict: Verdict, layout: BlockLayout, last: Block, language: Language) -> Verdict:
    """Changes a compile error's cause to `TRUNCATED` if the reply ends in the middle of its code."""
    if verdict.status is not Status.COMPILE_ERROR or verdict.cause is None:
        return verdict
    has_end = any(last.code.endswith(block.code) or not block.closed for block in layout.blocks)
    if not (has_end or verdict.cause.kind is Kind.UNDECLARED_NAME) or not _is_cut_off(
        last, verdict, language
    ):
        return verdict
    return replace(
        verdict, cause=TRUNCATED, message=f"{verdict.message}\n\nThe reply ends in the middle of its code."
    )


def _is_cut_off(last: Block, verdict: Verdict, language: Language) -> bool:
    if last.closed and not last.is_bare:
        return False
    is_open = parse(last.code, last.language or language.name).open_brackets > 0
    if last.is_bare:
        meets_end = not language.syntax_only and _END_OF_FILE.search(verdict.summary) is not None
        return (is_open or meets_end) and not last.code.endswith(("\n}", "\n};"))
    return is_open or (
        _fails_at_end(last, verdict) if language.syntax_only else not last.code.endswith(("}", "};"))
    )


def _fails_at_end(last: Block, verdict: Verdict) -> bool:
    says_so = _END_OF_FILE.search(verdict.summary) or _LEFT_OPEN.search(verdict.summary)
    return bool(says_so) or last.code.rpartition("\n")[2].strip() in verdict.message
