"""Reads the user's changes to toolchains from the config file."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator

from toolchains import folders, languages
from toolchains.errors import ExpectedError
from toolchains.language import Language


class ConfigError(ExpectedError):
    pass


class Overrides(BaseModel):
    """One language's table. A relative path in it starts from the config file's folder."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    compiler: str | None = None
    flags: tuple[str, ...] = ()
    libraries: tuple[Path, ...] = ()
    env: Mapping[str, str] = {}

    @field_validator("compiler")
    @classmethod
    def _absolute_compiler(cls, name: str | None, info: ValidationInfo) -> str | None:
        return str(_absolute(Path(name), info)) if name and "/" in name else name

    @field_validator("libraries")
    @classmethod
    def _absolute_libraries(cls, paths: tuple[Path, ...], info: ValidationInfo) -> tuple[Path, ...]:
        return tuple(_absolute(path, info).resolve() for path in paths)


Config = Mapping[str, Overrides]

_SHAPES = {
    "compiler": "a string",
    "flags": "a list of strings",
    "libraries": "a list of strings",
    "env": "a table of strings",
}


def load() -> Config:
    """Reads the config file, if there is one. Raises ConfigError for a flawed one."""
    path = folders.config_file()
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return _sharing_libraries(dict(_parse(name, table, path.parent) for name, table in tables.items()))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise ConfigError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


def ignored(language: Language) -> str:
    """Says why a language's programs cannot import the config's `libraries`, or "" if they can."""
    if not language.ignores_libraries:
        return ""
    return (
        f"Programs can read the config's `libraries` for {language.title}, but not import them: "
        f"{language.ignores_libraries}. `codeeval-tui libraries add {language.name} NAME` does that."
    )


def _sharing_libraries(config: Config) -> Config:
    """Gives each second compiler its language's libraries, unless its own table names some."""
    shared = dict(config)
    for language in map(languages.of_toolchain, config):
        if language.latest and language.name in languages.BY_NAME:
            of_latest = config.get(language.latest.name, Overrides())
            libraries = of_latest.libraries or config[language.name].libraries
            shared[language.latest.name] = of_latest.model_copy(update={"libraries": libraries})
    return shared


def _parse(name: str, table: object, folder: Path) -> tuple[str, Overrides]:
    language = languages.find(name) or languages.LATEST.get(name.lower())
    if language is None or not isinstance(table, dict):
        tables = ", ".join([*languages.BY_NAME, *languages.LATEST])
        raise ValueError(f"[{name}] is not a language's table; use one of {tables}")
    try:
        return language.name, Overrides.model_validate(table, context={"folder": folder})
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        if key not in _SHAPES:
            keys = ", ".join(_SHAPES)
            raise ValueError(f"[{name}] has an unknown key {key!r}; the keys are {keys}") from error
        raise ValueError(f"[{name}] {key} must be {_SHAPES[key]}") from error


def _absolute(path: Path, info: ValidationInfo) -> Path:
    folder: Path = info.context["folder"] if info.context else Path()
    return (folder / path.expanduser()).absolute()
