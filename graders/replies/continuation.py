"""Making a program of a prompt that ends inside a function, and a reply that continues or restates it."""

import re
import textwrap
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

from graders.languages.profiles import parse, structure_of
from graders.replies.joining import ENTRY_POINTS, identity, joined
from graders.replies.parsed import ParsedReply
from graders.replies.program import Program, find_program, is_code_as_it_stands
from graders.replies.unfenced import prose_lines
from graders.syntax.outline import Declaration, Role
from graders.syntax.source import Edit, Source


@dataclass(frozen=True)
class Continued:
    program: Program
    is_whole: bool = False
    """Whether the reply closes the prompt's function. A class around that function is still left open."""
    start: int = 0
    """The offset in the code at which the reply's part begins. It is set only if the reply is not whole."""


def is_unfinished_code(prompt: str, language: str) -> bool:
    """Returns whether a prompt is the start of a program, rather than a question in words."""
    if not structure_of(language).indents_blocks:
        return (
            prompt.rstrip().endswith("{")
            and "```" not in prompt
            and bool(parse(prompt, language).definitions)
        )
    given = _with_a_body(prompt, language)
    last = given.declarations[-1] if given.parses and given.declarations else None
    last = last.members[-1] if last and last.members else last
    return last is not None and last.role is Role.FUNCTION and last.is_stub


def function_of(prompt: str, language: str) -> str:
    """Returns the name of the function that a prompt ends in."""
    functions = _with_a_body(prompt, language).functions
    return functions[-1].name if functions else ""


def program_after(
    prompt: str, reply: ParsedReply, language: str, wanted: Set[str], question: str = ""
) -> Program | None:
    """Returns the program of a reply that either continues the prompt's code or is complete without it."""
    text = reply.text
    if not prompt or not text.strip():
        return find_program(reply, language, wanted, question)
    is_indented = text.lstrip("\r\n")[:1].isspace()
    if is_indented and is_code_as_it_stands(prompt + text, language):
        return Program(with_openings_first(prompt + text, language))
    program = find_program(reply, language, wanted, question)
    if program is None:
        return None
    is_whole = _defines(program.code, wanted, language)
    is_body = text.lstrip("\n").startswith(("  ", "\t"))
    if not is_whole and (is_body or (reply.is_bare and not parse(program.code, language).parses)):
        code = prompt + text.partition("\n```")[0]
        program = _up_to_prose(code, len(prompt), language)
        if any(declaration.is_definition for declaration in parse(program.code, language).declarations[-1:]):
            finished = without_unfinished_end(program.code, language, wanted)
            return replace(program, variants=(*program.variants, *{finished} - {program.code}))
        return program
    return program.changed(lambda code: _with_prompt(prompt, code, language, is_whole=is_whole))


def continued(prompt: str, reply: ParsedReply, language: str, stops: Sequence[str] = ()) -> Continued | None:
    """Builds the program for tests that may close the prompt's function themselves.

    A plain continuation is cut at the first of the `stops`. Fenced code is not, since its fence shows where
    it ends. Returns None if the reply has no code.
    """
    text, name = reply.text, function_of(prompt, language)
    if prompt.strip() and text.lstrip().startswith(prompt.strip()):
        text = text.lstrip().removeprefix(prompt.lstrip() if prompt.lstrip() in text else prompt.strip())
    elif not _begins_as_a_body(text, name, language):
        program = find_program(reply, language, {name, *parse(prompt, language).definitions - ENTRY_POINTS})
        if program is None:
            return None
        is_fenced = any(block.language for block in reply.blocks) or text.count("```") > 1
        if _defines(program.code, {name}, language) or (is_fenced and _stands_alone(program.code, language)):
            return Continued(
                program.changed(lambda code: _restated(prompt, code, name, language)), is_whole=True
            )
        if is_fenced and _closes_the_function(prompt, program.code, language):
            closed = program.changed(
                lambda code: _restated(prompt, _closed(prompt + code, language), name, language)
            )
            return Continued(closed, is_whole=True)
        if is_fenced:
            text, stops = f"{program.code}\n", ()
    if not text.strip():
        return None
    end = min((place for stop in (*stops, "\n```") if stop and (place := text.find(stop)) >= 0), default=None)
    code = prompt + text[:end]
    return Continued(_up_to_prose(code, len(prompt), language), start=len(prompt))


def after_prompt(prompt: str, code: str, language: str) -> str:
    """Returns a complete program with the prompt's imports and helpers put before it.

    A function that the prompt only began is left out.
    """
    written = parse(code, language)
    if not structure_of(language).indents_blocks:
        given = parse(prompt, language)
        helpers = (
            given.text(declaration)
            for declaration in given.declarations[:-1]
            if declaration.name not in written.names
        )
        return joined(["\n".join(helpers), code], language)
    given = _with_a_body(prompt, language)
    if not given.parses:
        return code
    begun = [
        declaration
        for declaration in given.declarations
        if declaration.is_stub and declaration.name in written.names
    ]
    edits = [Edit(declaration.start, declaration.end) for declaration in begun]
    if is_unfinished_code(prompt, language):
        edits.append(Edit(given.declarations[-1].start, len(given.code)))
    whole = f"{given.edited(edits).code.rstrip()}\n\n\n{code}".lstrip("\n")
    has_opening = any(declaration.role is Role.OPENING for declaration in written.imports)
    return with_openings_first(whole, language) if has_opening else whole


def as_body(prompt: str, statements: str) -> str:
    """Returns the prompt with these unindented statements as the body of its last function."""
    margins = re.findall(r"(?m)^([ \t]*+)(?:async )?def ", prompt)
    return f"{prompt.rstrip()}\n{textwrap.indent(statements, ''.join(margins[-1:]) + '    ')}\n"


def with_openings_first(code: str, language: str) -> str:
    """Moves what must come first in a file, such as a `__future__` import, to the top of the code."""
    source = parse(code, language)
    openings = [declaration for declaration in source.declarations if declaration.role is Role.OPENING]
    return (
        "".join(f"{source.text(declaration)}\n" for declaration in openings) + source.without(openings).code
    )


def without_unfinished_end(code: str, language: str, wanted: Set[str]) -> str:
    """Drops a last statement that is cut off, if what is before it defines something that the tests want."""
    source = parse(code, language)
    if source.parses or not source.declarations:
        return code
    last = source.declarations[-1]
    before = source.with_code(code[: last.start])
    return before.code if last.name not in wanted and before.parses and before.definitions & wanted else code


def _with_a_body(prompt: str, language: str) -> Source:
    """Parses a prompt, after adding `pass` to it if it may only lack an indented block."""
    given = parse(prompt, language)
    is_open = structure_of(language).indents_blocks and not given.parses
    return given.with_code(f"{prompt}\n        pass\n") if is_open else given


def _with_prompt(prompt: str, code: str, language: str, *, is_whole: bool) -> str:
    if is_whole:
        return after_prompt(prompt, code, language)
    if not structure_of(language).indents_blocks:
        return prompt + code
    written = parse(code, language)
    if written.definitions and not re.search(r"(?m)^return\b", code):
        return after_prompt(prompt, code, language)
    return (
        prompt + code if prompt.endswith((" ", "\t")) and "\n" not in code.strip() else as_body(prompt, code)
    )


def _up_to_prose(code: str, start: int, language: str) -> Program:
    """Cuts the code at the first line of prose after `start`.

    The uncut code is kept as a variant, since what reads as prose may be code after all.
    """
    lines, first = code.split("\n"), code.count("\n", 0, start)
    prose = prose_lines(lines, language, first + 1)
    return Program("\n".join(lines[: min(prose)]), variants=(code,)) if prose else Program(code)


def _defines(code: str, names: Set[str], language: str) -> bool:
    source = parse(code, language)
    members = (member.name for declaration in source.exposed for member in declaration.members)
    return not (names.isdisjoint(source.names) and names.isdisjoint(members))


def _begins_as_a_body(text: str, name: str, language: str) -> bool:
    first = text.lstrip("\r\n")
    if not first.startswith(("  ", "\t")) or first.lstrip().startswith("```"):
        return False
    if name not in text:
        return True
    start = parse(textwrap.dedent(text.partition("\n```")[0]), language)
    return start.open_brackets < 0 or name not in start.definitions


def _stands_alone(code: str, language: str) -> bool:
    """Returns whether the code consists of whole definitions, and so is not the body of a function.

    That holds even if it gives the function another name than the prompt does.
    """
    source = parse(code, language)
    last = source.text(source.declarations[-1]) if source.declarations else ""
    return bool(source.definitions) and source.open_brackets == 0 and not last.startswith("return")


def _closes_the_function(prompt: str, code: str, language: str) -> bool:
    return parse(prompt + code, language).open_brackets < parse(prompt, language).open_brackets


def _closed(code: str, language: str) -> str:
    return code + "\n}" * parse(code, language).open_brackets


def _class_of(source: Source, name: str) -> Declaration | None:
    return next(
        (
            declaration
            for declaration in source.exposed
            if any(member.name == name for member in declaration.members)
        ),
        None,
    )


def _restated(prompt: str, code: str, name: str, language: str) -> str:
    """Returns the reply's code with the prompt's imports, and with the helpers that it does not restate."""
    structure = structure_of(language)
    if structure.indents_blocks:
        return after_prompt(prompt, code, language)
    written, given = parse(code, language), parse(prompt, language)
    *before, last = given.declarations or [Declaration(0, 0)]
    header = "\n".join(
        given.text(declaration)
        for declaration in before
        if declaration.role is not Role.STATEMENT and declaration.name not in written.names
    )
    if not (structure.needs_class and last.role is Role.TYPE and last.body):
        return joined([header, code], language)

    if (owner := _class_of(written, name)) and owner.name != last.name:
        written = written.replacing(rf"\b{re.escape(owner.name)}\b", last.name)
        owner = _class_of(written, name)
    items = [declaration for declaration in written.exposed if declaration.role is not Role.OPENING]
    outside = [
        declaration for declaration in items if declaration.is_import or (owner and declaration is not owner)
    ]
    members = owner.members if owner else [declaration for declaration in items if declaration not in outside]
    members = [member for member in members if member.name not in ENTRY_POINTS]
    restated = {identity(member, written, language) for member in members}
    helpers = [member for member in last.members[:-1] if identity(member, given, language) not in restated]
    body = "\n\n    ".join([*map(given.text, helpers), *map(written.text, members)])
    outside_code = "\n".join(written.text(declaration).removeprefix("public ") for declaration in outside)
    return (
        f"{joined([header, outside_code], language)}\n\n{prompt[last.start : last.body.start]}\n    {body}\n"
    )
