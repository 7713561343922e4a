"""The supported languages. A new one is one file here and one line below."""

from toolchains.language import Language
from toolchains.languages import (
    c,
    coffeescript,
    cpp,
    csharp,
    go,
    haskell,
    java,
    javascript,
    julia,
    kotlin,
    lua,
    prolog,
    python,
    rust,
    typescript,
)

ALL: tuple[Language, ...] = (
    c.LANGUAGE,
    coffeescript.LANGUAGE,
    cpp.LANGUAGE,
    csharp.LANGUAGE,
    go.LANGUAGE,
    haskell.LANGUAGE,
    java.LANGUAGE,
    javascript.LANGUAGE,
    julia.LANGUAGE,
    kotlin.LANGUAGE,
    lua.LANGUAGE,
    prolog.LANGUAGE,
    python.LANGUAGE,
    rust.LANGUAGE,
    typescript.LANGUAGE,
)
BY_NAME = {language.name: language for language in ALL}
_BY_ALIAS = {alias: language for language in ALL for alias in (language.name, *language.aliases)}


def find(name: str) -> Language | None:
    """The language with this name or alias, in any case."""
    return _BY_ALIAS.get(name.strip().lower())
