"""Finds the prompt templates by name: the built-in ones, and the user's edited copies."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from graders.benchmarks import registry
from graders.files.atomic import write_files
from graders.llm import templates
from graders.llm.settings import Generation
from graders.llm.templates import Rendered
from graders.model.errors import UserError
from toolchains.errors import reason

SUFFIX = ".jinja"


@cache
def built_in() -> dict[str, str]:
    of_benchmarks = {
        name: source for benchmark in registry.every() for name, source in benchmark.templates().items()
    }
    return dict(sorted({**of_benchmarks, **templates.common_sources()}.items()))


def write_built_in(folder: Path) -> str:
    """Writes the built-in templates into a folder, without replacing any file that is there."""
    files = {folder / f"{name}{SUFFIX}": [text.encode()] for name, text in built_in().items()}
    written = write_files({path: content for path, content in files.items() if not path.exists()})
    return f"Wrote {len(written)} of {len(files)} templates to {folder}. Edit them, and pass --templates."


def read_own(folder: Path) -> dict[str, str]:
    """Reads the user's templates from a folder, and returns those that differ from the built-in ones."""
    from jinja2 import TemplateSyntaxError  # imported here, since it is slow to load

    edited: dict[str, str] = {}
    for file in sorted(folder.glob(f"*{SUFFIX}")):
        if file.stem not in built_in():
            raise UserError(f"{file}: no template has this name. The names are {', '.join(built_in())}.")
        try:
            templates.compiled(edited.setdefault(file.stem, file.read_text(encoding="utf-8-sig")))
        except TemplateSyntaxError as error:
            raise UserError(f"{file}, line {error.lineno}: {error.message}") from error
        except (OSError, UnicodeDecodeError) as error:
            raise UserError(f"{file}: {reason(error)}") from error
    if not edited:
        raise UserError(
            f"{folder} holds no {SUFFIX} file. `codeeval-tui templates FOLDER` writes ours there."
        )
    return {name: text for name, text in edited.items() if text != built_in()[name]}


def render(name: str, settings: Generation, variables: Mapping[str, object]) -> Rendered:
    """Fills in the user's template of this name, or else the built-in one."""
    if (source := settings.templates.get(name, built_in().get(name))) is None:
        raise UserError(f"There is no template {name}{SUFFIX}.")
    return templates.render(name, source, variables)
