"""What a benchmark wants a model to be asked."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Prompt:
    """The name of a template, and the variables that it gets beside `question`, `language` and `chat`."""

    template: str
    variables: Mapping[str, object] = field(default_factory=dict)
    wording: str = ""
    """A digest of the dataset's own template, if such a template has already worded the question."""
    system: str = ""
    """The problem's own system message. If the template sets one, that replaces it."""
