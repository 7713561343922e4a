"""Saying why libraries could not be installed, from what their package manager printed."""

import re
from collections.abc import Sequence

from toolchains.errors import reason
from toolchains.libraries.library import Library
from toolchains.setup.libraries.workshop import InstallError

_SHOWN_LINES, _SHOWN_CHARACTERS = 12, 700
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_FIRST_ERROR = re.compile(r"(?i)\W*(?:npm )?(?:error|E:)")
_ADVICE_ON_THE_TOOL = re.compile(r"\[ERROR\] *$|npm error A complete log")
_NO_NETWORK = re.compile(
    r"(?i)resolve host|no such host|unknown host|name resolution|resolving|ENOTFOUND|ECONNREFUSED|ETIMEDOUT"
    r"|connection (?:refused|timed out)|(?:n't|not|failed to) connect|is unreachable|NewConnectionError"
    r"|error sending request"
)


def message(libraries: Sequence[Library], error: Exception, *, removing: bool = False) -> str:
    """Says which of these libraries an error is about, as far as it shows that, and what the cause was."""
    cause = f"{error.filename}: {reason(error)}" if isinstance(error, OSError) else str(error).rstrip(".")
    output = _COLOUR.sub("", error.output) if isinstance(error, InstallError) else ""
    shown = _telling_lines(output)
    if is_for_want_of_network(error):
        cause, concerned = f"{cause}, as its source cannot be reached", libraries
    else:
        concerned = _named_in("\n".join([cause, *shown]), libraries) or libraries
    names = ", ".join(library.name for library in concerned)
    heading = f"Could not {'remove' if removing else 'install'} {names}: {cause}."
    return "\n".join([heading, *(f"  {line}" for line in shown)])


def named_by(error: InstallError, libraries: Sequence[Library]) -> list[Library]:
    """Returns the libraries that an error's message names or, failing that, those that the command's output
    names.
    """
    output = "\n".join(_telling_lines(_COLOUR.sub("", error.output)))
    return _named_in(str(error), libraries) or _named_in(output, libraries)


def is_for_want_of_network(error: Exception) -> bool:
    return isinstance(error, InstallError) and error.had_network and bool(_NO_NETWORK.search(error.output))


def _telling_lines(output: str) -> list[str]:
    """Returns the output's lines from the first error on.

    If no line is marked as an error, it returns the last ones.
    """
    lines = [line[:_SHOWN_CHARACTERS] for line in output.splitlines() if line.strip()]
    lines = lines[: next((n for n, line in enumerate(lines) if n and _ADVICE_ON_THE_TOOL.match(line)), None)]
    first = next((n for n, line in enumerate(lines) if _FIRST_ERROR.match(line)), None)
    return lines[-_SHOWN_LINES:] if first is None else lines[first:][:_SHOWN_LINES]


def _named_in(text: str, libraries: Sequence[Library]) -> list[Library]:
    words = {
        word.lower()
        for shape in (r"[\w./@-]*\w", r"\w+", r"[\w.-]+:[\w.-]+")
        for word in re.findall(shape, text)
    }
    return [
        library for library in libraries if words & set(map(str.lower, (library.name, *library.packages)))
    ]
