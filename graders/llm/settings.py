"""The settings of a generating run. The API key is never one of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

EDIT_FORMATS = ("diff", "whole")
KEY_VARIABLE, STRONG_KEY_VARIABLE = KEY_VARIABLES = ("OPENAI_API_KEY", "CODEEVAL_STRONG_API_KEY")
STYLES = ("chat", "completion")
MAX_SAMPLES = 1000
MAX_CONCURRENCY = 1000
MAX_TOKENS = 10**8
COMPLETION_TOKENS = 2048
"""The default limit for a base model, which may never stop. The API's own would be 16."""


@dataclass(frozen=True, kw_only=True)
class Generation:
    """The settings for asking a model: which one, at which server, and how to sample."""

    model: str
    """The model's name, as the server knows it."""
    base_url: str = ""
    name: str = ""
    """The model name under which samples are stored, if it differs from `model`."""
    samples: int = 1
    repair: bool = False
    scorer: str = ""
    """The scorer whose failures are repaired, or whose verdicts a judge gives."""
    style: str = "chat"
    edit_format: str = ""
    """The format in which a project's edits are asked for.

    By default a repair keeps the format of the reply before it, and a first try uses `diff`.
    """
    temperature: float | None = None
    """The sampling temperature. None means 0 for one sample per problem, and 0.8 for several."""
    top_p: float | None = None
    max_tokens: int | None = None
    """The token limit.

    None leaves a chat's limit to the server, since a model may reason for as long as its context lasts.
    """
    extra: dict[str, Any] = field(default_factory=dict)
    """Fields to add to each request. A null value removes that field from the request."""
    templates: dict[str, str] = field(default_factory=dict)
    """The sources of the user's own templates, by name."""
    concurrency: int = 8
    rpm: float | None = None
    request_timeout: float = 3600

    @property
    def stored_name(self) -> str:
        return self.name or self.model

    @property
    def endpoint(self) -> str:
        return "/chat/completions" if self.style == "chat" else "/completions"

    @property
    def sampling(self) -> dict[str, Any]:
        usual = 0.8 if self.samples > 1 else 0.0
        temperature = usual if self.temperature is None else self.temperature
        limit = self.max_tokens or (None if self.style == "chat" else COMPLETION_TOKENS)
        return {"temperature": temperature, "top_p": self.top_p, "max_tokens": limit, **self.extra}

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> "Generation":
        return cls(**{field.name: stored[field.name] for field in fields(cls) if field.name in stored})
