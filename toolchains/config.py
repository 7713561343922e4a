"""The user's changes to toolchains, from the config file."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from toolchains import folders, languages


class ConfigError(Exception):
    pass


@dataclass(frozen=True)
class Overrides:
    compiler: str | None = None
    flags: tuple[str, ...] = ()
    libraries: tuple[Path, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)


Config = Mapping[str, Overrides]

_SHAPES = {
    "compiler": (str, "a string"),
    "flags": (list, "a list of strings"),
    "libraries": (list, "a list of strings"),
    "env": (dict, "a table of strings"),
}


def load() -> Config:
    path = folders.config_file()
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return dict(_parse(name, table, path.parent) for name, table in tables.items())
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise ConfigError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


def _parse(name: str, table: object, folder: Path) -> tuple[str, Overrides]:
    language = languages.find(name)
    if language is None or not isinstance(table, dict):
        raise ValueError(f"[{name}] is not a language's table; use one of {', '.join(languages.BY_NAME)}")
    for key, value in table.items():
        if key not in _SHAPES:
            raise ValueError(f"[{name}] has an unknown key {key!r}; the keys are {', '.join(_SHAPES)}")
        kind, description = _SHAPES[key]
        items = value.values() if isinstance(value, dict) else value
        if not isinstance(value, kind) or not all(isinstance(item, str) for item in items):
            raise ValueError(f"[{name}] {key} must be {description}")

    def absolute(text: str) -> Path:
        return (folder / Path(text).expanduser()).absolute()

    compiler = table.get("compiler")
    return language.name, Overrides(
        compiler=str(absolute(compiler)) if compiler and "/" in compiler else compiler,
        flags=tuple(table.get("flags", ())),
        libraries=tuple(absolute(text).resolve() for text in table.get("libraries", ())),
        env=table.get("env", {}),
    )
