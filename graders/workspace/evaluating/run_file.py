"""Reads a run file. Its errors name the key and the cause."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError

from graders.benchmarks.declaration import BenchmarkSpec
from graders.engine.settings import MAX_JOBS, MAX_SECONDS, Settings
from graders.files import toml
from graders.files.errors import BadFileError
from graders.files.locations import is_readable_name
from graders.llm.settings import KEY_VARIABLE, MAX_CONCURRENCY, MAX_SAMPLES, MAX_TOKENS, Generation
from graders.model.errors import UserError
from graders.workspace import selection
from graders.workspace.datasets import catalogue
from graders.workspace.datasets.catalogue import Dataset
from graders.workspace.generating import starting, template_files, wanted_replies
from store.filters import Filter
from toolchains.errors import ExpectedError, reason

BUILT_IN = {file.stem: file for file in sorted(Path(__file__).parent.glob("*.toml"))}

_Positive = Annotated[float, Field(gt=0)]


class _RunFileTable(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class _Model(_RunFileTable):
    base_url: str = ""
    name: str = ""
    stored_as: str = ""
    style: Literal["chat", "completion"] = "chat"
    templates: str = ""
    concurrency: Annotated[int, Field(ge=1, le=MAX_CONCURRENCY)] = Generation.concurrency
    rpm: _Positive | None = None
    request_timeout: _Positive = Generation.request_timeout


class _Sampling(_RunFileTable):
    samples: Annotated[int, Field(ge=1, le=MAX_SAMPLES)] = 1
    temperature: Annotated[float, Field(ge=0)] | None = None
    top_p: Annotated[float, Field(ge=0, le=1)] | None = None
    max_tokens: Annotated[int, Field(ge=1, le=MAX_TOKENS)] | None = None
    extra: dict[str, JsonValue] = {}


class _Benchmark(_Sampling):
    source: Annotated[str, Field(min_length=1)]
    where: str = ""
    edit_format: Literal["diff", "whole"] | None = None
    timeout: Annotated[float, Field(gt=0, le=MAX_SECONDS)] | None = None


class _Grading(_RunFileTable):
    jobs: Annotated[int, Field(ge=1, le=MAX_JOBS)] | None = None
    all_tests: bool = False


class _File(_RunFileTable):
    model: _Model = _Model()
    sampling: _Sampling = _Sampling()
    grading: _Grading = _Grading()
    benchmarks: Annotated[list[_Benchmark], Field(min_length=1)]


_TABLES: dict[object, type[_RunFileTable]] = {
    "model": _Model,
    "sampling": _Sampling,
    "grading": _Grading,
    "benchmarks": _Benchmark,
}


@dataclass(frozen=True)
class RunFileEntry:
    """One benchmark of a run file, with all of its settings."""

    title: str
    source: Dataset | Path
    where: Filter
    asking: Generation
    grading: Settings


def locate(name: str) -> Path:
    """Returns a run file's path. A name that is no file here may be that of a built-in one."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 - never raises
    return path if os.path.isfile(path) else BUILT_IN.get(name, path)  # noqa: PTH113


def text_of(path: Path) -> str:
    try:
        data = path.read_bytes()
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise UserError(f"{path}: not UTF-8 text at byte {error.start}; save it as UTF-8.") from error
    except OSError as error:
        raise UserError(
            f"{path}: {reason(error)}. The built-in run files are: {', '.join(BUILT_IN)}."
        ) from error


def read(path: Path, *, model: str = "", base_url: str = "", no_sandbox: bool = False) -> list[RunFileEntry]:
    """Reads and checks a whole run file. The model and the server that are given here replace its own.

    A benchmark file, a table or a dataset's name stands for a run file that has it as its only source.
    """
    file, entries, title = _parsed(path), [], ""
    if file is None:
        if not (model and base_url):
            raise UserError(f"{path} names no model. Pass --model and --base-url, or write a run file.")
        name = str(path.absolute()) if os.path.exists(path) else str(path)  # noqa: PTH110 - never raises
        file, title = _File(benchmarks=[_Benchmark(source=name)]), path.name
    asking = file.model.model_dump(exclude={"name", "stored_as", "templates"})
    asking |= {"model": model or file.model.name, "base_url": base_url or file.model.base_url}
    asking["name"] = file.model.stored_as if asking["model"] == file.model.name else ""
    with _at(path, "model.name"):
        if not asking["model"]:
            raise UserError("it is missing. Add it, or pass --model.")
        wanted_replies.require_model(Generation(**asking))
    with _at(path, "model.base_url"):
        if not asking["base_url"]:
            raise UserError("it is missing. Add it, or pass --base-url.")
        starting.require_url(asking["base_url"])
    with _at(path, "model.templates"):
        if file.model.templates:
            asking["templates"] = template_files.read_own(_beside(path, file.model.templates))
    for number, benchmark in enumerate(file.benchmarks, 1):
        with _at(path, f"benchmarks[{number}].source"):
            source = _source(path, benchmark.source)
        with _at(path, f"benchmarks[{number}].where"):
            where = selection.parse(benchmark.where)
        overrides = benchmark.model_dump(include=set(_Sampling.model_fields), exclude_unset=True)
        sampling = file.sampling.model_dump() | overrides
        settings = Generation(**asking, **sampling, edit_format=benchmark.edit_format or "")
        grading = Settings(**file.grading.model_dump(), timeout=benchmark.timeout, no_sandbox=no_sandbox)
        entries.append(RunFileEntry(title or benchmark.source, source, where, settings, grading))
    return entries


def _parsed(path: Path) -> _File | None:
    """Parses a run file. Returns None if the path is a source of problems, and not a run file."""
    if os.path.exists(path):  # noqa: PTH110 - never raises
        if is_readable_name(path.name):
            return None
    elif catalogue.knows(str(path)):
        return None
    try:
        keys = toml.parsed(text_of(path))
        is_benchmark_file = "benchmarks" not in keys and not keys.keys().isdisjoint(
            BenchmarkSpec.model_fields
        )
        return None if is_benchmark_file else _File.model_validate(keys)
    except BadFileError as error:
        raise UserError(f"{path}: {error}") from error
    except ValidationError as error:
        raise UserError(
            "\n".join(f"{path}: {_complaint(mistake)}" for mistake in error.errors()[:10])
        ) from error


def _complaint(error: Mapping[str, Any]) -> str:
    place = error["loc"]
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in place).lstrip(".")
    match error["type"]:
        case "extra_forbidden" if place[-1] in ("api_key", "key"):
            cause = f"a run file holds no key. Set {KEY_VARIABLE}"
        case "extra_forbidden":
            known = list((_TABLES[place[0]] if len(place) > 1 else _File).model_fields)
            close = get_close_matches(place[-1], known, 1)
            cause = "there is no such key. " + (
                f"Did you mean {close[0]}?" if close else f"There are: {', '.join(known)}"
            )
        case "missing" | "list_type" | "too_short" if key == "benchmarks":
            cause = "each benchmark needs a table [[benchmarks]] with its source"
        case "missing":
            cause = "it is missing"
        case "model_type" | "dict_type":
            cause = "it should be a table"
        case "int_type" | "float_type" | "bool_type" if isinstance(error["input"], str):
            cause = "it " + error["msg"].partition(" ")[2] + ", without quotation marks"
        case _:
            cause = "it " + error["msg"].partition(" ")[2]
    return f"{key}: {cause}" + ("" if cause.endswith("?") else ".")


@contextmanager
def _at(path: Path, key: str) -> Iterator[None]:
    try:
        yield
    except ExpectedError as error:
        raise UserError(f"{path}: {key}: {error}") from error


def _source(path: Path, source: str) -> Dataset | Path:
    """Finds the dataset or the file that a `source` names.

    A dataset's name wins over a file's, so that a run file means the same in any folder.
    """
    if catalogue.knows(source):
        return catalogue.named(source)
    if os.path.exists(file := _beside(path, source)):  # noqa: PTH110 - never raises
        return file
    names = ", ".join(dataset.name for dataset in catalogue.every())
    raise UserError(f"there is no file {file}, and no dataset '{source}'. The datasets are: {names}.")


def _beside(path: Path, name: str) -> Path:
    return path.absolute().parent / os.path.expanduser(name)  # noqa: PTH111
