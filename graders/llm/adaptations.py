"""Changes a request for a model that refuses some of its parameters, as reasoning models do."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

_REPLACEMENTS = {"max_tokens": "max_completion_tokens", "temperature": "", "top_p": "", "stop": ""}
_PARAMETER = re.compile(r"\b(?:max_tokens|temperature|top_p)\b|(?<=['\"`])stop(?=['\"`])")
_UNSUPPORTED = re.compile(r"(?i)unsupported|n[o']t support|deprecated|\bonly\b.{0,40}\b(?:allowed|supported)")
_ABOUT_A_SCHEMA = re.compile(
    r"(?i)response.?(?:format|schema)|json.?(?:schema|mode)|structured.output|guided|grammar"
)
_REASONING_MODEL = re.compile(r"(?i)(?:.*[/:])?(?:o[1-9]|gpt-[5-9])\b")


@dataclass(frozen=True)
class Adaptation:
    """A parameter that one model at one server refuses."""

    base_url: str
    model: str
    parameter: str
    replacement: str = ""
    """The name under which its value is sent. Without one, the parameter is left out."""


def asked_for(complaint: str, base_url: str, model: str) -> Adaptation | None:
    """Returns the adaptation that a server's complaint calls for, if there is one.

    A value that is merely out of range calls for none, and the token limit is never left out.
    """
    if not (_UNSUPPORTED.search(complaint) and (named := _PARAMETER.search(complaint))):
        return None
    replacement = _REPLACEMENTS[named[0]]
    return Adaptation(base_url, model, named[0], replacement) if replacement in complaint else None


def without_schema(complaint: str, base_url: str, model: str) -> Adaptation | None:
    """Returns the adaptation for a server that complains of structured output, in whatever words."""
    return Adaptation(base_url, model, "response_format") if _ABOUT_A_SCHEMA.search(complaint) else None


def by_name(model: str, reasoning_effort: object) -> list[Adaptation]:
    """Returns the adaptations that an OpenAI reasoning model needs, for when there is no server to ask."""
    if not _REASONING_MODEL.match(model):
        return []
    refused = ["max_tokens", "stop"] if reasoning_effort == "none" else list(_REPLACEMENTS)
    return [Adaptation("", model, parameter, _REPLACEMENTS[parameter]) for parameter in refused]


def applied(adaptations: Iterable[Adaptation], parameters: dict[str, Any]) -> dict[str, Any]:
    """Returns the parameters as they are sent. A value that the user gave for a replacement is kept."""
    sent = dict(parameters)
    for adaptation in adaptations:
        value = sent.pop(adaptation.parameter, None)
        if adaptation.replacement and value is not None:
            sent.setdefault(adaptation.replacement, value)
    return sent


def described(adaptations: Iterable[Adaptation]) -> list[str]:
    """Returns a sentence for each model, which says how its requests differ from the settings."""
    changes: dict[str, dict[str, str]] = {}
    for adaptation in adaptations:
        how = f"sent as {adaptation.replacement}" if adaptation.replacement else "left out"
        changes.setdefault(adaptation.model, {})[adaptation.parameter] = f"{adaptation.parameter} is {how}"
    return [f"For {model}, {' and '.join(phrases.values())}." for model, phrases in changes.items()]
