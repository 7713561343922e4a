"""Parses a benchmark file.

This is TOML that says where the data is, which columns hold what, and how replies are run.
"""

import difflib
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from graders.files import toml
from graders.files.errors import BadFileError

_Texts = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class _SpecTable(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, extra="forbid")


class Columns(_SpecTable):
    """The name or dotted path of the column that has each role. An empty one says that none has it."""

    id: str | None = None
    prompt: str | None = None
    suffix: str | None = None
    tests: _Texts | None = None
    inputs: str | None = None
    outputs: str | None = None
    entry_point: str | None = None
    test_setup: str | None = None
    reference: str | None = None
    language: str | None = None
    level: str | None = None
    files: str | None = None
    test_files: str | None = None
    must_pass: str | None = None
    time_limit: str | None = None
    memory_limit: str | None = None
    checker: str | None = None
    rules: str | None = None
    rubric: str | None = None

    def paths(self) -> dict[str, list[str]]:
        """Returns the paths of each role that is given, in lower case as the keys of rows are."""
        given = self.model_dump(exclude_none=True)
        listed = {role: [paths] if isinstance(paths, str) else paths for role, paths in given.items()}
        return {role: [path.strip().lower() for path in paths if path] for role, paths in listed.items()}


class BenchmarkSpec(_SpecTable):
    """The keys of a benchmark file. docs/tables.md explains each."""

    name: str = ""
    data: _Texts = []
    language: str = ""
    prompt: str = ""
    prelude: str = ""
    timeout: float = Field(0, gt=0, le=3600)
    memory_mb: int = Field(0, ge=16, le=1 << 20)
    compare: str | float = ""
    libraries: _Texts = []
    columns: Columns = Columns()
    rules: list[dict[str, Any]] = []
    rubrics: dict[str, str] = {}

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parses a benchmark file's text. Raises BadFileError, which names the first key that is wrong."""
        try:
            return cls.model_validate(toml.parsed(text))
        except ValidationError as error:
            raise _mistake(error.errors()[0]) from error


def key_error(key: str, cause: str) -> BadFileError:
    return BadFileError(f"`{key}`: {cause}")


def _mistake(error: Mapping[str, Any]) -> BadFileError:
    is_column = error["loc"][0] == "columns" and len(error["loc"]) > 1
    name = str(error["loc"][1 if is_column else 0])
    key = f"columns.{name}" if is_column else name
    if error["type"] == "model_type":
        return key_error(key, "it must be a table, which begins with the line [columns]")
    if key == "rules":
        return key_error(key, "each rule must be a table, which begins with the line [[rules]]")
    if key == "rubrics":
        return key_error(key, 'it must be a table of texts: the line [rubrics], and then name = "text"')
    if error["type"] != "extra_forbidden":
        return key_error(key, f"{error['msg'].replace('Input', 'it')}, but is {error['input']!r:.60}")
    if name in ("model", "benchmarks", "sampling") and isinstance(error["input"], dict | list):
        return key_error(key, "it belongs in a run file, which `codeeval-tui eval` takes")
    if name in (BenchmarkSpec if is_column else Columns).model_fields:
        return key_error(key, f"it must stand {'above' if is_column else 'below'} the line [columns]")
    known = list((Columns if is_column else BenchmarkSpec).model_fields)
    close = difflib.get_close_matches(name, known, n=1)
    advice = f"Did you mean `{close[0]}`?" if close else f"The keys are {', '.join(known)}"
    return key_error(key, f"there is no such key. {advice}")
