"""Defines the details that a problem of a user's dataset keeps beside its prompt and tests."""

from typing import Any

from graders.model.details import Details


class Declared(Details):
    """The settings for prompting and grading a problem, from a benchmark file or from the problem's row."""

    system: str = ""
    """The system message of a prompt that is a chat."""
    request: str = ""
    """The filled-in template, which a model is asked in place of the problem's prompt."""
    wording: str = ""
    """A digest of the template, which tells replies to different ones apart."""
    libraries: list[str] = []  # noqa: RUF012 - pydantic copies it
    library_set: dict[str, str] = {}  # noqa: RUF012
    """The same libraries with any exact versions, if they are Python's."""
    rules: list[dict[str, Any]] | None = None
    rubrics: dict[str, str] = {}  # noqa: RUF012
