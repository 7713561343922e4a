"""The supported languages, each loaded when it is first used. A new one is a folder here and a name below."""

from dataclasses import replace
from functools import cache, partial
from importlib import import_module

from toolchains.language import Language
from toolchains.on_demand import OnDemand

_NAMES = """
    bash c coffeescript cpp csharp d go haskell java javascript julia kotlin lua perl php
    prolog python r racket ruby rust scala swift typescript
"""
_WITH_LATEST = ("c", "cpp", "python", "scala")
"""The languages whose folder declares a second compiler in `latest.py`."""
_FRAMEWORKS = {
    "cpp": ("googletest", "catch2"),
    "go": ("go-test",),
    "java": ("junit",),
    "javascript": ("jest", "mocha", "node-test"),
    "kotlin": ("kotlin-test",),
    "php": ("phpunit",),
    "python": ("unittest", "pytest"),
    "ruby": ("rspec", "minitest"),
    "rust": ("cargo-test",),
    "typescript": ("jest-ts", "mocha-ts", "node-test-ts"),
}
"""The test frameworks that a language's folder declares in `frameworks.py`."""


def _language(name: str) -> Language:
    language: Language = import_module(f"{__name__}.{name}").LANGUAGE
    return replace(language, latest=LATEST[f"{name}-latest"]) if name in _WITH_LATEST else language


def _latest(language: str) -> Language:
    latest: Language = import_module(f"{__name__}.{language}.latest").LANGUAGE
    return latest


def _framework(language: str, name: str) -> Language:
    declared: tuple[Language, ...] = import_module(f"{__name__}.{language}.frameworks").FRAMEWORKS
    return next(framework for framework in declared if framework.name == name)


BY_NAME = OnDemand({name: partial(_language, name) for name in _NAMES.split()})
ALL = BY_NAME.values()
LATEST = OnDemand({f"{name}-latest": partial(_latest, name) for name in _WITH_LATEST})
"""The second compilers, keyed by names such as `c-latest`. Users see them as toolchains, not languages."""
FRAMEWORKS = OnDemand(
    {name: partial(_framework, language, name) for language, names in _FRAMEWORKS.items() for name in names}
)
"""The test frameworks, keyed by names such as `pytest`."""


def of_toolchain(name: str) -> Language:
    """Returns the language, second compiler or test framework with this name.

    A name of the form `NAME@FOLDER` means that toolchain in the virtual environment at `FOLDER`.
    """
    usual, _, virtualenv = name.partition("@")
    if virtualenv:
        language = of_toolchain(usual)
        return replace(language, name=name, virtualenv=virtualenv, variant_of=language.language_name)
    return BY_NAME.get(name) or LATEST.get(name) or FRAMEWORKS[name]


def find(name: str) -> Language | None:
    """Returns the language with this name or alias, ignoring case, or None if there is none."""
    name = name.strip().lower()
    if name in BY_NAME:
        return BY_NAME[name]
    return _by_alias().get(name) if name else None


@cache
def _by_alias() -> dict[str, Language]:
    return {alias: language for language in ALL for alias in language.aliases}
