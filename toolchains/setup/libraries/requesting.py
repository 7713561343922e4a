"""Turning what the user types, and lock files, into libraries to install."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from toolchains import languages
from toolchains.errors import ExpectedError, reason
from toolchains.libraries import catalogue
from toolchains.libraries.library import NAME, VERSION, Ecosystem, Library
from toolchains.libraries.library_set import Lock

_TYPED = re.compile(rf"({NAME})(?:\[([\w, +-]+)\])?(?:(?:@|==?)({VERSION}))?", re.ASCII)
_MAVEN = re.compile(r"^([^:]+:[^:]+):(?=\d)")
_LOCKS = TypeAdapter(list[Lock])


def ecosystem_of(word: str) -> Ecosystem:
    """Returns the ecosystem of the language with this name or alias."""
    language = languages.find(word)
    if language and language.ecosystem:
        return language.ecosystem
    if language:
        advice = "Install them yourself, and name their folder in the config file's `libraries`."
        raise ExpectedError(f"There are no library sets for {language.title}. {advice}")
    names = ", ".join(language.name for language in languages.ALL if language.ecosystem)
    raise ExpectedError(f"Unknown language '{word}'. There are library sets for {names}.")


def library_of(ecosystem: Ecosystem, word: str) -> Library:
    """Reads NAME, NAME@VERSION or NAME[FEATURE,...]@VERSION. The catalogue fills in what it knows."""
    typed = len(word) <= 200 and _TYPED.fullmatch(_MAVEN.sub(r"\1@", word.strip()))
    if not typed:
        raise ExpectedError(
            f"'{word}' is not a library's name. Write NAME, NAME@VERSION or NAME[FEATURE,...]@VERSION."
        )
    name, version = typed[1], typed[3]
    features = re.findall(r"[A-Za-z0-9][\w+-]*", typed[2] or "")
    library = catalogue.named(ecosystem, name) or Library(name=name, package=name)
    if version:  # the catalogue's further packages go with its own version
        library = library.model_copy(update={"version": version, "exact": True, "also": {}})
    return library.model_copy(update={"features": tuple(dict.fromkeys([*library.features, *features]))})


def lock_text(locks: Sequence[Lock]) -> str:
    return _LOCKS.dump_json(list(locks), indent=1, exclude_defaults=True).decode() + "\n"


def read_locks(path: Path) -> list[Lock]:
    try:
        return _LOCKS.validate_python(json.loads(path.read_bytes()))
    except OSError as error:
        raise ExpectedError(f"{path}: {reason(error)}") from error
    except (ValueError, RecursionError) as error:
        first = error.errors()[0] if isinstance(error, ValidationError) else None
        why = f"{'.'.join(map(str, first['loc'])) or 'its top level'}: {first['msg']}" if first else error
        message = f"{path} is not a file that `codeeval-tui libraries lock` wrote ({why})."
        raise ExpectedError(message) from error
