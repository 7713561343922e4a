"""What language a word names: in a label, a fence's tag, a file name or a prompt."""

import re
from functools import cache
from pathlib import PurePosixPath

from graders.languages.profiles import all_profiles, profile_of
from toolchains import languages

# These are known by name, so that a reply in one of them is ungraded and not compiled as something else.
_UNSUPPORTED = {
    name: words.split()
    for name, words in {
        "ada": "",
        "assembly": "asm nasm",
        "clojure": "clj",
        "cobol": "",
        "dart": "",
        "elixir": "",
        "erlang": "",
        "fortran": "",
        "fsharp": "f#",
        "groovy": "",
        "html": "htm",
        "lisp": "",
        "matlab": "",
        "nim": "",
        "objective-c": "objc",
        "ocaml": "",
        "pascal": "",
        "powershell": "ps1",
        "scheme": "",
        "solidity": "",
        "sql": "",
        "svelte": "",
        "verilog": "",
        "vue": "",
        "zig": "",
    }.items()
}
_OTHER_NAMES = {word: name for name, words in _UNSUPPORTED.items() for word in (name, *words)}

_PLAIN_TAGS = "text txt plain plaintext none code markdown md"
_MANIFEST_TAGS = (
    "dockerfile docker makefile cmake gradle sbt toml yaml yml xml json ini properties mod csproj cabal"
)
_ASIDE_TAGS = """
    bash sh shell zsh console terminal shell-session cmd bat batch powershell ps1 output out stdout log diff
    json jsonc json5 yaml yml toml xml ini cfg conf properties env dotenv csv sql css scss http graphql proto
    protobuf dockerfile docker makefile make cmake gradle nginx mod cabal csproj sbt gitignore mermaid
"""
PLAIN_TAGS = frozenset(_PLAIN_TAGS.split())
MANIFEST_TAGS = frozenset(_MANIFEST_TAGS.split())
ASIDE_TAGS = frozenset(_ASIDE_TAGS.split()) | PLAIN_TAGS
"""The fence tags of shell commands, data and output, which accompany a program and are not part of it."""

_UNSUPPORTED_IN_PROSE = {
    **{name: rf"\b{name.title()}\b" for name in ("dart", "zig", "elixir")},
    **{
        name: rf"(?i:\b{name}\b)"
        for name in ("clojure", "cobol", "erlang", "fortran", "matlab", "ocaml", "powershell", "solidity")
    },
}


def canonical(word: str) -> str | None:
    """Returns the name of the language, supported or not, that this word stands for."""
    word = word.strip().lower()
    language = languages.find(word)
    return language.name if language else _OTHER_NAMES.get(word)


def of_label(label: str) -> str | None:
    """Returns the language that a dataset's label names.

    The label may carry a version, as in `Python 3.8`.
    """
    return canonical(label) or canonical(re.sub(r"(?<=[A-Za-z+#]{2}) ?[\d.]{1,8}$", "", label.strip()[:40]))


def of_tag(tag: str) -> str | None:
    """Returns the language that a fence's tag names. Any name that Pygments knows counts as a language."""
    if tag in PLAIN_TAGS:
        return None
    return of_label(tag) or (tag if tag in _highlighted() else None)


def are_kin(tagged: str | None, language: str) -> bool:
    """Returns whether code tagged as one language may well be meant as the other."""
    if tagged not in languages.BY_NAME or language not in languages.BY_NAME:
        return tagged == language
    return tagged in (language, profile_of(language).recognition.superset_of) or (
        language == profile_of(tagged).recognition.superset_of
    )


def in_prose(text: str) -> set[str]:
    patterns = {
        profile.name: profile.recognition.in_prose for profile in all_profiles()
    } | _UNSUPPORTED_IN_PROSE
    return {name for name, pattern in patterns.items() if re.search(pattern, text)}


def title(name: str) -> str:
    language = languages.BY_NAME.get(name)
    return language.title if language else name


@cache
def _highlighted() -> frozenset[str]:
    from pygments.lexers import get_all_lexers

    return frozenset(alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases)


def fits(file_name: str, tag: str) -> bool:
    """Returns whether a file name's extension suits a block with this tag. Compilers go by the extension."""
    suffix, language = PurePosixPath(file_name).suffix[1:], of_tag(tag)
    if language in languages.BY_NAME and suffix and suffix == profile_of(language).recognition.header_suffix:
        return True
    return language is not None and canonical(suffix) == language


def tag_of_file(file_name: str) -> str:
    """Returns the fence tag that suits a file, or "" if its name shows none."""
    tag = PurePosixPath(file_name.lower()).name.rpartition(".")[2]
    if tag in ASIDE_TAGS or canonical(tag):
        return tag
    return next(
        (profile.name for profile in all_profiles() if tag and tag == profile.recognition.header_suffix), ""
    )


def is_part_of(tagged: str | None, language: str) -> bool:
    """Returns whether a block in the tagged language belongs to a solution in this one."""
    if tagged == language:
        return True
    return language in languages.BY_NAME and tagged == profile_of(language).recognition.also_compiles
