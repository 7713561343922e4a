"""Reads an Exercism exercise as a problem."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import TypeVar

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from graders.benchmarks.reader_types import ProblemFile
from graders.files.bundles import CONFIGURATION, INSTRUCTIONS, Bundle
from graders.files.errors import BadFileError
from graders.languages import names
from graders.model.details import Details
from graders.model.problem import Problem
from graders.model.suite import Project, Suite
from graders.model.text import counted
from graders.replies.listing import listing
from toolchains import languages
from toolchains.blob import Blob
from toolchains.tree import Tree, TreeFile

GROUP = "exercises"

M = TypeVar("M", bound=BaseModel)

_TASK = (".docs/introduction.md", INSTRUCTIONS, ".docs/instructions.append.md")
_MANIFESTS = ("Cargo.toml", "CMakeLists.txt")
"""The build files that may be listed among the stubs, but that Aider does not show to the model."""
_NO_PART_OF_IT = re.compile(
    r"(?:\A|/)(?:\.[^/]+/|\._|\.DS_Store|node_modules/|__pycache__/)|\A(?:build|target)/"
)
"""What is left out of an exercise.

Hidden folders hold the reference and articles with solutions, and the rest is left over from tools.
"""
_REFERENCE_FOLDER, _REFERENCE_MANIFEST = ".meta/src/reference/", ".meta/Cargo-example.toml"
_SWITCHES = {
    "java": (r"@Disabled\([^)\n]*\)", ""),
    "javascript": (r"\bxtest\(", "test("),
    "kotlin": (r"(?m)^[ \t]*@Ignore\b.*", ""),
    "ruby": (r"(?m)^[ \t]*skip[ \t]*$", ""),
    "rust": (r"#\[ignore\b[^\]\n]*\]", ""),
    "typescript": (r"\bx(it|test)\(", r"\1("),
}
"""Exercism leaves only an exercise's first test on. These replacements switch on the others."""
_ADDED = {
    "cpp": {
        "compile_flags.txt": "-std=c++17\n-Wall\n-Wextra\n-Wpedantic\n-Werror\n-DEXERCISM_RUN_ALL_TESTS\n"
    }
}
"""The options that the publishers' build gives the compiler."""


class Exercise(Details):
    reference: dict[str, str]
    """The files of the publisher's solution, by the paths that they take in the project."""
    is_refactoring: bool = False
    """Whether the publisher says that the task is to refactor, so that the stub is meant to pass."""


class _Files(BaseModel, defer_build=True):
    solution: list[str] = Field(min_length=1)
    test: list[str] = []
    example: list[str] = Field([], validation_alias=AliasChoices("example", "exemplar"))


class _Configuration(BaseModel, defer_build=True):
    files: _Files
    blurb: str = ""


def read_problems(bundles: Sequence[Bundle]) -> ProblemFile:
    """Reads the exercises that can be read, and names the others. Raises BadFileError if there are none."""
    problems, flaws = [], []
    for bundle in bundles:
        try:
            problems.append(_problem(bundle.path.name, bundle.files))
        except BadFileError as error:
            flaws.append(f"{bundle.path.name}: {error}")
    if not problems:
        raise BadFileError(flaws[0])
    notes = [f"{counted(len(flaws), 'exercise')} left out, first {flaws[0]}"] if flaws else []
    return ProblemFile(problems, notes)


def _problem(name: str, folder: Tree) -> Problem:
    configuration = read_json(_Configuration, folder, CONFIGURATION)
    listed = configuration.files
    if absent := [path for path in (*listed.solution, *listed.test) if path not in folder]:
        raise BadFileError(f"it lacks {absent[0]}, which {CONFIGURATION} lists")
    stubs = [path for path in listed.solution if path not in _MANIFESTS]
    if not (language := _language_of(stubs)):
        raise BadFileError(f"{listed.solution[0]} is in no language that can be run")
    reference = {path: folder[source].read_text() for path, source in _reference(folder, listed, stubs)}
    exercise_files = {
        path: TreeFile(file.content)  # without its mode, which an archive may have lost
        for path, file in folder.items()
        if not _NO_PART_OF_IT.search(path) and (path not in listed.example or path in stubs)
    }
    changeable = {*listed.solution, *reference}
    tests = {
        path: _switched_on(path, file, language)
        for path, file in exercise_files.items()
        if path not in changeable
    }
    project = Project(
        files=Tree({path: file for path, file in exercise_files.items() if path in changeable}),
        test_files=Tree({**Tree.of(_ADDED.get(language, {})), **tests}),
        shown=tuple(stubs),
    )
    is_refactoring = configuration.blurb.lower().startswith("refactor")
    return Problem(
        group=GROUP,
        language=language,
        key=f"{language}/{name}",
        prompt="\n\n".join(folder[path].read_text().strip() for path in _TASK if path in folder),
        reference="\n".join(listing(path, text) for path, text in reference.items()),
        suite=Suite(project=project),
        details=Exercise(reference=reference, is_refactoring=is_refactoring).stored(),
    )


def read_json(model: type[M], folder: Tree, path: str) -> M:
    try:
        return model.model_validate_json(folder[path].read_text().removeprefix("\ufeff"))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise BadFileError(": ".join(filter(None, (path, place, first["msg"])))) from error


def _language_of(paths: Sequence[str]) -> str:
    """Returns the language of the first of these files that has a known one, or an empty string."""
    by_suffix = (names.canonical(PurePosixPath(path).suffix[1:]) for path in paths)
    return next((name for name in by_suffix if name and name in languages.BY_NAME), "")


def _reference(folder: Tree, listed: _Files, stubs: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yields two paths for each file of the reference: where it goes in the project, and where it is now."""
    if _REFERENCE_MANIFEST in folder:
        yield "Cargo.toml", _REFERENCE_MANIFEST
    # The JVM's tracks keep a whole tree of sources, of which they often list only a part.
    if tree := [path for path in folder if path.startswith(_REFERENCE_FOLDER)]:
        yield from ((path.replace(_REFERENCE_FOLDER, "src/main/"), path) for path in tree)
        return
    free = [PurePosixPath(stub) for stub in stubs]
    for example in (PurePosixPath(path) for path in listed.example if path in folder):
        namesakes = [stub for stub in free if stub.name == example.name]
        if fitting := namesakes or [stub for stub in free if stub.suffix == example.suffix]:
            free.remove(fitting[0])
            yield str(fitting[0]), str(example)
        else:
            yield str(PurePosixPath(stubs[0]).with_name(example.name)), str(example)


def _switched_on(path: str, file: TreeFile, language: str) -> TreeFile:
    if language not in _SWITCHES or _language_of([path]) != language:
        return file
    pattern, replacement = _SWITCHES[language]
    return file._replace(content=Blob(re.sub(pattern, replacement, file.content.read())))
