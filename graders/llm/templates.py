"""Fills in the Jinja templates from which prompts are made."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from graders.model.errors import UserError

if TYPE_CHECKING:
    from jinja2 import Template


@dataclass(frozen=True)
class Rendered:
    """A filled-in prompt template, with the name and digest of the template that it came from."""

    text: str
    system: str
    stop: list[str]
    template: str
    template_sha256: str
    suffix: str | None = None
    """The code after a gap, for a server that puts the model's own tokens around the two parts."""
    wording: str = ""
    """A digest of the benchmark file's prompt, if that has worded the question."""


def common_sources() -> dict[str, str]:
    """Returns the templates that all benchmarks share: for a repair, edits, a gap and a judge."""
    files = Path(__file__).parent.glob("*.jinja")
    return {file.stem: file.read_text(encoding="utf-8") for file in files}


def render(name: str, source: str, variables: Mapping[str, object]) -> Rendered:
    """Fills in a template, which may also set `system`, `stop` and `sent_suffix`."""
    try:
        module = compiled(source).make_module(dict(variables))
    except Exception as error:  # a template can raise whatever Python can
        raise UserError(f"The template {name} fails: {error}. It is given {', '.join(variables)}.") from error
    stop = getattr(module, "stop", [])
    digest = hashlib.sha256(source.encode()).hexdigest()[:16]
    return Rendered(
        str(module),
        str(getattr(module, "system", "")),
        [stop] if isinstance(stop, str) else stop,
        name,
        digest,
        str(module.sent_suffix) if hasattr(module, "sent_suffix") else None,
    )


@cache
def compiled(source: str) -> "Template":
    from jinja2 import StrictUndefined, sandbox  # imported here, since it is slow to load

    environment = sandbox.SandboxedEnvironment(
        undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(source)
