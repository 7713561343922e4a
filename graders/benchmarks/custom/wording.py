"""Fills in a benchmark file's prompt, which is a Jinja template over a row's columns."""

from collections.abc import Callable
from typing import Any

from jinja2 import StrictUndefined, TemplateSyntaxError, UndefinedError
from jinja2.sandbox import SandboxedEnvironment

from graders.benchmarks.declaration import key_error
from graders.files import nested
from graders.files.entries import Entry
from graders.model.text import storable


class _Environment(SandboxedEnvironment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """Looks up a dotted name as a column's path does: inside JSON text too, and a key before a method."""
        value = nested.at({"cell": obj}, f"cell.{attribute.lower()}")
        return super().getattr(obj, attribute) if value is None else value


def wording(source: str) -> Callable[[Entry], str]:
    """Returns a function that fills in the template for a row."""
    environment = _Environment(
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: "" if value is None else value,
    )
    try:
        template = environment.from_string(source)
    except TemplateSyntaxError as error:
        raise key_error("prompt", f"line {error.lineno} of the template: {error.message}") from error

    def fill_in(entry: Entry) -> str:
        try:
            text = storable(template.render({"row": entry.fields, **entry.fields}))
        except UndefinedError as error:
            missing = str(error).replace("'dict object' has no attribute", "no column has the part")
            cause = f"{missing}. The columns are {', '.join(nested.paths_of(entry.fields))}"
            raise key_error("prompt", str(entry.error(cause))) from error
        except Exception as error:  # a template can raise whatever Python can
            raise key_error("prompt", str(entry.error(str(error)))) from error
        if text == source:
            cause = f"it names no column, so every problem would ask the same. Write {{{{ {source[:30]} }}}}"
            raise key_error("prompt", cause if source in entry.fields else cause.partition(". ")[0])
        return text

    return fill_in
