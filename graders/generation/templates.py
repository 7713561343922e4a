"""The wording of prompts: Jinja templates, ours or the user's."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jinja2 import StrictUndefined, Template, TemplateSyntaxError
from jinja2.sandbox import SandboxedEnvironment

from graders.errors import UserError, reason
from graders.exporting.atomic import write_files

SUFFIX = ".jinja"

_ENVIRONMENT = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


@dataclass(frozen=True)
class Rendered:
    text: str
    system: str
    stop: list[str]
    origin: dict[str, str]
    """Which template it was, to be recorded."""


@cache
def built_in() -> dict[str, str]:
    files = sorted((Path(__file__).parent / "prompts").glob(f"*{SUFFIX}"))
    return {file.stem: file.read_text(encoding="utf-8") for file in files}


def write_built_in(folder: Path) -> str:
    """Never over the user's own."""
    files = {folder / f"{name}{SUFFIX}": [text.encode()] for name, text in built_in().items()}
    written = write_files({path: content for path, content in files.items() if not path.exists()})
    return f"Wrote {len(written)} of {len(files)} templates to {folder}. Edit them, and pass --templates."


def read_own(folder: Path) -> dict[str, str]:
    """Those that differ from ours."""
    own: dict[str, str] = {}
    for file in sorted(folder.glob(f"*{SUFFIX}")):
        if file.stem not in built_in():
            raise UserError(f"{file}: no template has this name. The names are {', '.join(built_in())}.")
        try:
            _compiled(own.setdefault(file.stem, file.read_text(encoding="utf-8-sig")))
        except TemplateSyntaxError as error:
            raise UserError(f"{file}, line {error.lineno}: {error.message}") from error
        except (OSError, UnicodeDecodeError) as error:
            raise UserError(f"{file}: {reason(error)}") from error
    if not own:
        raise UserError(
            f"{folder} holds no {SUFFIX} file. `codeeval-tui templates FOLDER` writes ours there."
        )
    return {name: text for name, text in own.items() if text != built_in()[name]}


def render(name: str, own: Mapping[str, str], variables: Mapping[str, object]) -> Rendered:
    """A template may set `system` and `stop`."""
    source = own[name] if name in own else built_in()[name]
    try:
        module = _compiled(source).make_module(dict(variables))
    except Exception as error:  # a template can raise whatever Python can
        raise UserError(f"The template {name} fails: {error}. It is given {', '.join(variables)}.") from error
    stop = getattr(module, "stop", [])
    origin = {"template": name, "template_sha256": hashlib.sha256(source.encode()).hexdigest()[:16]}
    return Rendered(
        str(module), str(getattr(module, "system", "")), [stop] if isinstance(stop, str) else stop, origin
    )


@cache
def _compiled(source: str) -> Template:
    return _ENVIRONMENT.from_string(source)
