"""Telling a program's language from lines that only one language, or a few, can have."""

import re

from graders.languages.profiles import all_profiles, profile_of
from toolchains import languages


def shown_by(code: str) -> list[str]:
    """Returns the languages whose telltale lines the code has, the one with most first.

    A superset, such as C++, comes before its base language.
    """
    start = "\n".join(line[:300] for line in code[:20_000].split("\n"))
    counts = {
        profile.name: count
        for profile in all_profiles()
        if (signs := profile.recognition.signs) and (count := len(re.findall(signs, start, re.MULTILINE)))
    }
    return sorted(
        counts, key=lambda name: -counts[name] - counts.get(profile_of(name).recognition.superset_of, 0)
    )


def instead_of(language: str, code: str) -> str | None:
    """Returns the language that the code is plainly in, if it shows no sign of being in the given one."""
    if language not in languages.BY_NAME:
        return None
    recognition, shown = profile_of(language).recognition, shown_by(code)
    if recognition.signs is None or language in shown or recognition.superset_of in shown:
        return None
    return next(iter(shown), None)
