"""Reads the user's file of functions, whose entries are {id, code, input, output}."""

import re
from pathlib import Path

from graders.benchmarks.cruxeval_x.dialects import py
from graders.benchmarks.cruxeval_x.function.observation import Given
from graders.benchmarks.cruxeval_x.programs import mask
from graders.files.entries import Entry, entries
from graders.files.errors import BadFileError
from graders.files.inputs import InputFile
from graders.files.walking import walk
from graders.model.errors import UserError
from graders.model.reply import Reply

MAX_FUNCTIONS = 20_000
MAX_CHARACTERS = 50_000


def read(path: Path) -> list[Reply]:
    """Reads a file of functions as replies. Their group is left empty, for the build to fill in."""
    by_key: dict[str, Reply] = {}
    try:
        if path.is_dir() or len(locations := list(walk(path))) != 1:
            raise BadFileError("name one file of functions")
        records = InputFile(locations[0]).records
        if not 0 < len(records) <= MAX_FUNCTIONS:
            raise BadFileError(f"it must hold 1 to {MAX_FUNCTIONS:,} entries of {{id, code, input}}, as JSON")
        for entry in entries(records):
            if by_key.setdefault(entry.key(), record := _record(entry)) is not record:
                raise entry.error(f"the id {record.key} is used twice")
    except BadFileError as error:
        raise UserError(f"{path}: {error}") from error
    return list(by_key.values())


def _record(entry: Entry) -> Reply:
    for name in ("code", "input"):
        entry.require(name)
    code, arguments, output = (
        entry.text(name).replace("\r\n", "\n").strip() for name in ("code", "input", "output")
    )
    if len(code + arguments + output) > MAX_CHARACTERS:
        raise entry.error(f"it is longer than {MAX_CHARACTERS:,} characters")
    return Reply(
        group="",
        fixed_language="python",
        key=entry.key(),
        position=entry.position,
        prompt=f"f({arguments}) == {output}" if output else f"f({arguments})",
        text=_named_f(code),
        details=Given(input=arguments, output=output).stored(),
    )


def _named_f(code: str) -> str:
    """Renames the code's only function to `f`.

    The checks call `f`, and a descriptive name would give the answer away.
    """
    masked = mask(code, py.DIALECT)
    defined = re.findall(r"(?m)^def (\w+)", masked)
    if len(defined) != 1 or re.search(r"\bf\b", masked):
        return code
    uses = [match.span() for match in re.finditer(rf"(?<![\w.]){defined[0]}\b", masked)]
    edges = [0, *(edge for span in uses for edge in span), len(code)]
    return "f".join(code[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
