"""Finding a language's profile. Each is loaded when it is first needed."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from graders.languages import libraries, structure
from graders.syntax import grammar, source
from toolchains import languages

if TYPE_CHECKING:
    from graders.languages.profile import Profile
    from graders.languages.testing import Convention


@cache
def profile_of(name: str) -> Profile:
    """Returns the profile of a supported language, or of the language of a second compiler or a framework."""
    language = languages.of_toolchain(name).language_name
    profile: Profile = import_module(f"graders.languages.{language}.profile").PROFILE
    return profile


def all_profiles() -> list[Profile]:
    return [profile_of(name) for name in languages.BY_NAME]


def parse(code: str, language: str | None) -> source.Source:
    """Returns the code as a `Source`.

    In an unsupported language, only its brackets and indentation are read.
    """
    return source.Source(
        code, profile_of(language).grammar if language in languages.BY_NAME else grammar.PLAIN_TEXT
    )


def structure_of(language: str | None) -> structure.Structure:
    """Returns a language's structure, or the plainest one if we do not support the language."""
    return profile_of(language).structure if language in languages.BY_NAME else structure.Structure()


def libraries_of(language: str) -> libraries.Libraries:
    """Returns what a language says about libraries, which may be nothing."""
    return profile_of(language).libraries or libraries.Libraries()


def convention_of(name: str) -> Convention:
    """Returns the convention of a language that can run test code."""
    convention = profile_of(name).convention
    assert convention
    return convention
