"""The supported languages. A new one is one file here and one line below."""

from toolchains.language import Language
from toolchains.languages import (
    bash,
    c,
    coffeescript,
    cpp,
    csharp,
    d,
    go,
    haskell,
    java,
    javascript,
    julia,
    kotlin,
    lua,
    perl,
    php,
    prolog,
    python,
    r,
    racket,
    ruby,
    rust,
    scala,
    swift,
    typescript,
)

ALL: tuple[Language, ...] = (
    bash.LANGUAGE,
    c.LANGUAGE,
    coffeescript.LANGUAGE,
    cpp.LANGUAGE,
    csharp.LANGUAGE,
    d.LANGUAGE,
    go.LANGUAGE,
    haskell.LANGUAGE,
    java.LANGUAGE,
    javascript.LANGUAGE,
    julia.LANGUAGE,
    kotlin.LANGUAGE,
    lua.LANGUAGE,
    perl.LANGUAGE,
    php.LANGUAGE,
    prolog.LANGUAGE,
    python.LANGUAGE,
    r.LANGUAGE,
    racket.LANGUAGE,
    ruby.LANGUAGE,
    rust.LANGUAGE,
    scala.LANGUAGE,
    swift.LANGUAGE,
    typescript.LANGUAGE,
)
BY_NAME = {language.name: language for language in ALL}
_BY_ALIAS = {alias: language for language in ALL for alias in (language.name, *language.aliases)}


def find(name: str) -> Language | None:
    """The language with this name or alias, in any case."""
    return _BY_ALIAS.get(name.strip().lower())
