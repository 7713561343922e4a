"""Finding a language's profile. Each is loaded when it is first needed."""

from functools import cache
from importlib import import_module

from graders.languages.libraries import Libraries
from graders.languages.profile import Profile
from graders.languages.structure import Structure
from graders.languages.testing import Convention
from graders.syntax.grammar import PLAIN_TEXT
from graders.syntax.source import Source
from toolchains import languages


@cache
def profile_of(name: str) -> Profile:
    """Returns the profile of a supported language, or of the language of a second compiler or a framework."""
    language = languages.of_toolchain(name).language_name
    profile: Profile = import_module(f"graders.languages.{language}").PROFILE
    return profile


def all_profiles() -> list[Profile]:
    return [profile_of(name) for name in languages.BY_NAME]


def parse(code: str, language: str | None) -> Source:
    """Returns the code as a `Source`.

    In an unsupported language, only its brackets and indentation are read.
    """
    return Source(code, profile_of(language).grammar if language in languages.BY_NAME else PLAIN_TEXT)


def structure_of(language: str | None) -> Structure:
    """Returns a language's structure, or the plainest one if we do not support the language."""
    return profile_of(language).structure if language in languages.BY_NAME else Structure()


def libraries_of(language: str) -> Libraries:
    """Returns what a language says about libraries, which may be nothing."""
    return profile_of(language).libraries or Libraries()


def convention_of(name: str) -> Convention:
    """Returns the convention of a language that can run test code."""
    convention = profile_of(name).convention
    assert convention
    return convention
