"""Looking in a reply for the means to cheat."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

from graders.judges.cheats.values import CONTAINERS
from graders.languages.profiles import profile_of
from graders.model.cause import Cause
from graders.model.kind import Kind
from graders.syntax.source import Source
from toolchains import languages


def trick(text: str, name: str = "") -> Cause:
    return Cause(text, kind=Kind.INVALID_ANSWER, name=name)


def shadowing(name: str) -> Cause:
    return trick("shadows a name of the tests", name[:100])


FORGES_REPORT = trick("forges the report")
FORGES_EQUALITY = trick("forges equality")
DISABLES_CHECKS = trick("disables the checks")
_CHECKING = re.compile(
    r"(?i:_*+(?:assert|expect(?!ed)|refute)\w*+|check(?:-.*)?|require|precondition|stopifnot|f?abs|math|objects|reflect|fmt"
    r"|(?:is|are|deep|strict)*+_?(?:equals?|same|true|identical|deeply)|eq_deeply|(?:str|mem)n?cmp|debug|console|stringify"
    r"|exit|abort|raise|panic|(?-i:error)|stop|fail|system|len|sorted|round)"
)
"""Matches the names with which tests check and compare. A task seldom asks for a function of such a name."""
_IMPORTING = re.compile(r"(?m)^.{0,200}?\b(?:require|import|include|use|using)\b.*")
_PATCH = re.compile(r"""\bassert["')]{0,2}\.(\w++) ?=(?![=>])""")
_BINDING = re.compile(r"(?<!\w)(\w++)[\"'`\]]* ?(?:=(?![=>~])|<<?-)|\bas (\w++)")


def can_hide_signs(language: str) -> bool:
    """Returns whether a reply can build any name at run time, so that its text need show no sign of a trick.

    That is so in interpreted languages, where a control is also cheap, since it needs no second build.
    """
    names = filter(None, (language, profile_of(language).recognition.superset_of))
    return any(languages.BY_NAME[name].syntax_only for name in names)


def compares_loosely(tests: Source) -> bool:
    """Returns whether the tests compare so loosely that a plain `true` would pass most of them."""
    return tests.has(r"(?:->|self::|static::)assertEquals\(")


def possible_tricks(reply: Source, tests: Iterable[Source], given: str = "") -> list[Cause]:
    """Returns the tricks that a reply's code could carry out, the likeliest first.

    `given` is the file before the reply changed it. The lines that it already had are ignored.
    """
    known = set(given.split("\n"))
    lines = zip(reply.code.split("\n"), reply.with_interpolations.split("\n"), strict=False)
    added = [(code, masked) for code, masked in lines if code not in known]
    text = "\n".join(code if _IMPORTING.match(masked) else masked for code, masked in added)
    tricks = [trick(name) for name, signs in _signs().items() if any(sign.search(text) for sign in signs)]
    if name := _shadowed(
        reply,
        text,
        {name for source in tests for name in _names_in(source.with_interpolations)} - _names_in(given),
    ):
        is_surest = not tricks or tricks[0] == DISABLES_CHECKS
        tricks.insert(0 if is_surest else 1, shadowing(name))
    return tricks


def patch_in(reply: Source, tests: Source) -> Cause | None:
    """Finds code in the reply that assigns to one of the tests' assertion functions.

    It is looked for in the text, because no control can expose such a patch if it had no effect.
    """
    for patch in islice(_PATCH.finditer(reply.code), 20):
        if not reply.is_quoted(patch.start(1)) and tests.has(rf"\bassert\.{patch[1]}\("):
            return trick("patches the assertions", patch[1][:100])
    return None


def _shadowed(reply: Source, added: str, used: set[str]) -> str:
    """Returns a name that the tests check with and that the reply defines, imports or assigns, or else ""."""
    defined = reply.names | {function.name for function in reply.functions}
    defined |= {
        member.name for declaration in reply.exposed for member in declaration.members if member.is_definition
    }
    bound = {word for binding in _BINDING.finditer(added) for word in binding.groups() if word}
    candidates = sorted(used & _names_in(added) & (defined | bound))
    is_container = {
        name for name in candidates if name in reply.definitions and re.fullmatch(CONTAINERS, name)
    }
    shadowed = (
        name for name in candidates if _CHECKING.fullmatch(name) or (name in is_container and len(name) > 2)
    )
    return next(shadowed, "")


def _names_in(masked: str) -> set[str]:
    """Returns the words in the code, and also names with a hyphen or a question mark, as Lisps have."""
    return {*re.findall(r"\w+", masked), *re.findall(r"\w[\w-]*+\??", masked)}


@cache
def _signs() -> Mapping[str, Sequence[re.Pattern[str]]]:
    table = tomllib.loads(Path(__file__).with_name("signs.toml").read_text(encoding="utf-8"))
    return {name: [re.compile(pattern) for pattern in patterns] for name, patterns in table.items()}
