"""How to tell what third-party libraries have to do with a failure in C."""

import re
from functools import partial
from pathlib import PurePosixPath

from graders.languages.c.syntax import GRAMMAR
from graders.languages.libraries import Libraries, Probe
from graders.syntax.grammar import Grammar
from graders.syntax.outline import Role
from graders.syntax.source import Source
from toolchains.job import Files
from toolchains.libraries import catalogue
from toolchains.libraries.library import Ecosystem

_CPP_STANDARD = (
    "iostream|fstream|sstream|iomanip|vector|map|set|list|queue|stack|deque|algorithm|unordered_map"
)
# A header without an extension is taken to be made up by the model, unless it is named like Qt's or Eigen's.
_HEADER = (
    rf"fatal error: (?!(?:{_CPP_STANDARD})\.h)([^\s:]*[./][^\s:]*|Q[A-Zt]\w*): No such file or directory"
)


def is_own(grammar: Grammar, header: str, files: Files) -> bool:
    """Returns whether a quoted header is named after a file that includes it, or after what that defines."""
    stem = _letters_and_digits(PurePosixPath(header).stem)
    includers = (
        []
        if catalogue.providing(Ecosystem.CPP, header)
        else [candidate for candidate in files if f'"{header}"' in candidate.text]
    )
    for file in includers:
        heading = re.match(r"(?://|/\*) *+([\w/]++)\.c", file.text)
        functions = [
            function
            for function in Source(file.text, grammar).exposed
            if function.role is Role.FUNCTION and function.body
        ]
        prefixes = [_letters_and_digits(function.name.partition("_")[0]) for function in functions]
        names = [
            PurePosixPath(heading[1] if heading else file.name).stem,
            *(function.owner for function in functions),
        ]
        if stem in map(_letters_and_digits, names) or (len(prefixes) > 1 and set(prefixes) == {stem}):
            return True
    return False


def _letters_and_digits(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


LIBRARIES = Libraries(
    missing=(_HEADER,),
    is_own=partial(is_own, GRAMMAR),
    may_be_hidden=lambda name: "." in name or "/" in name,
    probe=Probe(statement="#if !__has_include(<{name}>)\n#error missing\n#endif\n"),
)
