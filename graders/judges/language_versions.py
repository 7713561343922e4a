"""Telling whether code failed because the compiler is older than the code."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from graders.judges.first_error import FirstError, UnknownName
from graders.languages.history import AddedFeature, History, Release, SearchPlace
from graders.languages.profiles import profile_of
from toolchains.job import Files, Outcome
from toolchains.language import Language, Version

_MONO = (2,)
"""Mono's compiler has version numbers of its own, and stops at the C# of this .NET."""
_END_OF_OUTPUT = 4000
_OR_LATER = re.compile(r"[.\d]*(?:\+|,? \(?(?:or|and) (?:later|newer|higher|above|up)\b)")


class AskedVersion(Enum):
    """How the language version that a prompt names compares with the one that tests usually run with."""

    NONE = auto()
    USUAL = auto()
    """The prompt names the usual version, or an older one."""
    NEWER = auto()


@dataclass(frozen=True)
class _Compiler:
    name: str
    version: Version
    is_latest: bool

    def lacks(self, release: Release) -> bool:
        is_off = release.needs_flag and not (self.is_latest and release.in_latest)
        return is_off or self.version < release.compiler

    def describe_gap(self, lacking: Release) -> str:
        if self.version < lacking.compiler:
            return f"this machine has {self.name}"
        return f"this machine checks with {self.name}, and without that turned on"


def why_compiler_too_old(language: Language, outcome: Outcome, files: Files, prompt: str) -> str | None:
    """Returns why the first error may come from the compiler's age, or None if nothing shows that.

    `language` is the one that was compiled with, which may be a language's `latest`. A requested version is
    looked for in `prompt` and in the files, so the reply's other text may be added to `prompt`.
    """
    history = profile_of(language.name).history
    step = outcome.compile
    if not (step and files and outcome.version) or step.succeeded:
        return None
    if not language.diagnostics.errors(step.output):
        return None
    error = FirstError(language, history, step.output, files)
    compiler = _compiler(language, history, outcome)
    asked = list(_asked_for(history, [prompt, *(file.text for file in files)]))

    for feature in reversed(history.features):  # The newest feature that the code uses is the one to name.
        release = history.release(feature.since)
        is_wanted = not feature.if_asked or any(_includes(requested, release) for requested in asked)
        if compiler.lacks(release) and is_wanted and _uses(error, feature):
            what = feature.what or f"`{error.unknown}`"
            return f"The code uses {what}, which came with {release.name}; {compiler.describe_gap(release)}."
    if history.admits and re.search(history.admits, error.message):
        return f"The code needs more than {compiler.name} allows: {error.message.rstrip('.')}."

    # Java and Rust say so when code needs a flag. GCC, which has a `latest` for that, does not.
    unavailable = [
        release
        for release in asked
        if compiler.version < release.compiler or (language.latest and compiler.lacks(release))
    ]
    if unavailable and error.may_need_newer_version:
        release = max(unavailable, key=lambda requested: requested.compiler)
        return f"The code is meant for {release.name}; {compiler.describe_gap(release)}."
    return None


def why_interpreter_too_old(language: Language, outcome: Outcome) -> str | None:
    """Returns why a crash may come from the interpreter's age, or None if nothing shows that."""
    history, unknown = profile_of(language.name).history, unknown_when_run(language, outcome)
    if unknown is None:
        return None
    # The runtime's version is not known, so it is believed when it reports a name as unknown.
    if history.runs_on:
        history = history.runs_on
        interpreter = _Compiler(f"an older {history.compiler}", (), is_latest=False)
    else:
        interpreter = _compiler(language, history, outcome)
    for feature in history.features:
        release = history.release(feature.since)
        if (
            feature.place is SearchPlace.NAME
            and interpreter.lacks(release)
            and unknown.is_among(feature.pattern.split())
        ):
            gap = interpreter.describe_gap(release)
            return f"The code uses `{unknown}`, which came with {release.name}; {gap}."
    return None


def unknown_when_run(language: Language, outcome: Outcome) -> UnknownName | None:
    """Returns the name that the first failed run reports as unknown, if a later version might have it."""
    history = profile_of(language.name).history
    failed = next((run for run in outcome.runs if not run.succeeded), None)
    if failed is None or failed.breached or outcome.fault:
        return None
    fetched = (file.content[: 1 << 20].decode(errors="replace") for file in failed.fetched or ())
    ends = (text[-_END_OF_OUTPUT:] for text in (failed.stdout, failed.stderr, *failed.reports))
    output = "\n".join((*ends, *map(html.unescape, fetched)))
    for pattern in (history.runs_on or history).unknown_when_run:
        if match := re.search(pattern, output):
            return UnknownName(match["name"], match.groupdict().get("owner") or "")
    return None


def asked_in(prompt: str, language: Language, outcome: Outcome) -> AskedVersion:
    """Returns which version a prompt asks for.

    A minimum, as in "3.8 or later", does not rule out newer ones.
    """
    history = profile_of(language.name).history
    compiler, asked = _compiler(language, history, outcome), AskedVersion.NONE
    for match in re.finditer(history.asks, prompt, re.IGNORECASE) if history.asks else ():
        release = _release(history, match)
        if compiler.lacks(release) or not release.in_builds:
            return AskedVersion.NEWER
        if ">" not in match[0] and not _OR_LATER.match(prompt, match.end()):
            asked = AskedVersion.USUAL
    return asked


def forgets_an_import(language: Language, outcome: Outcome) -> bool:
    """Returns whether the compiler says that the first error only needs a standard import."""
    pattern = profile_of(language.name).history.forgotten_import
    errors = language.diagnostics.errors(outcome.compile.output) if pattern and outcome.compile else []
    return bool(errors and re.search(pattern, errors[0].text))


def _compiler(language: Language, history: History, outcome: Outcome) -> _Compiler:
    if outcome.toolchain.startswith("mcs"):
        return _Compiler(outcome.toolchain, _MONO, is_latest=False)
    name = f"{history.compiler} {'.'.join(map(str, outcome.version))}"
    return _Compiler(name, outcome.version, language.is_latest)


def _asked_for(history: History, texts: list[str]) -> Iterator[Release]:
    for text in texts if history.asks else ():
        for match in re.finditer(history.asks, text, re.IGNORECASE):
            yield _release(history, match)


def _release(history: History, match: re.Match[str]) -> Release:
    word = next(filter(None, match.groups()))
    return history.release(word.upper().replace(" ", "")[:12])


def _includes(asked: Release, release: Release) -> bool:
    return asked == release or (asked.compiler >= release.compiler and not release.needs_flag)


def _uses(error: FirstError, feature: AddedFeature) -> bool:
    match feature.place:
        case SearchPlace.NAME:
            return bool(error.unknown and error.unknown.is_among(feature.pattern.split()))
        case SearchPlace.ERROR:
            texts = [error.full_text]
        case SearchPlace.CODE:
            texts = error.near_code
        case SearchPlace.TEXT:
            texts = error.near_text
        case SearchPlace.LITERAL:
            texts = error.near_literals
        case SearchPlace.FILE:
            texts = error.code if error.is_balanced else []
    return any(map(re.compile(feature.pattern).search, texts))
