"""Reads a user's benchmark file as a dataset.

The problems keep all that the file says, so the file is not needed afterwards.
"""

import re
from dataclasses import replace

from graders.benchmarks import comparing
from graders.benchmarks.benchmark_file import BenchmarkFile
from graders.benchmarks.comparing import Comparing
from graders.benchmarks.custom import reading
from graders.benchmarks.custom.details import Declared
from graders.benchmarks.declaration import key_error
from graders.benchmarks.reader_types import ImportOptions, ProblemFile
from graders.files.entries import Entry
from graders.files.errors import BadFileError, UnclearColumnsError
from graders.languages import names
from graders.model import fingerprint
from graders.model.errors import UserError
from graders.model.problem import Problem
from graders.model.suite import Comparison
from toolchains import languages
from toolchains.libraries import catalogue
from toolchains.libraries.library import VERSION

_LIBRARY = re.compile(rf"([\w@][\w./@+-]*)(?:==({VERSION}))?", re.ASCII)


def read(file: BenchmarkFile) -> ProblemFile:
    # These are imported here, since Jinja and the rules are slow to load.
    from graders.benchmarks.custom import scorers
    from graders.benchmarks.custom.wording import wording

    declaration = file.declaration
    scorers.require_valid(declaration)
    paths = declaration.columns.paths()
    options = ImportOptions(
        group=file.name,
        columns={role: ",".join(role_paths) for role, role_paths in paths.items()} | {"reply": ""},
        language=_language(declaration.language),
        comparing=_comparing(file),
    )
    versions = dict(map(_name_and_version, declaration.libraries))
    fill_in = wording(declaration.prompt) if declaration.prompt else None
    digest = fingerprint.digest(declaration.prompt) if declaration.prompt else ""
    given = {
        "prelude": declaration.prelude,
        "seconds": declaration.timeout,
        "memory_mb": declaration.memory_mb,
    }
    conditions = {name: value for name, value in given.items() if value}

    def completed(problem: Problem, entry: Entry) -> Problem:
        if declaration.libraries and not problem.language:
            raise key_error("libraries", "they need the key `language`, or a column with it")
        if any(versions.values()) and problem.language != "python":
            raise key_error(
                "libraries", "only Python's can have a version. `libraries add` chooses the others'"
            )
        if conditions and problem.suite is None:
            raise key_error("columns.tests", "it is missing, and a prelude and limits apply only to tests")
        request = fill_in(entry) if fill_in else ""
        libraries = [_import_name(name, problem.language) for name in versions]
        return replace(
            problem,
            prompt=problem.prompt or request,
            level=entry.text("".join(paths.get("level", ()))),
            suite=problem.suite and replace(problem.suite, **conditions),  # type: ignore[arg-type]
            details=Declared(
                **problem.details,
                request=request if problem.prompt else "",
                wording=digest,
                libraries=libraries,
                library_set=versions if problem.language == "python" else {},
                **scorers.of_row(declaration, entry),
            ).stored(),
        )

    file.require_columns()
    try:
        dataset = reading.read_problems(file, options, completed)
    except BadFileError as error:
        if isinstance(error, UnclearColumnsError) or "--tests-column" in str(error):
            raise BadFileError(re.sub(r"--(\w+)-column", r"`columns.\1`", str(error))) from error
        raise
    if any(problem.prompt.strip() for problem in dataset.records):
        return dataset
    unasked = "it has no `columns.prompt` and no `prompt`, so `generate` has nothing to ask"
    return replace(dataset, notes=[*dataset.notes, unasked])


def _name_and_version(library: str) -> tuple[str, str]:
    if not (match := _LIBRARY.fullmatch(library)):
        raise key_error("libraries", f"'{library}' must be a name, or have an exact version: numpy==1.26.4")
    return match[1], match[2] or ""


def _language(label: str) -> str:
    if label and (names.of_label(label) or label) not in languages.BY_NAME:
        raise key_error("language", f"'{label}' is none of {', '.join(languages.BY_NAME)}")
    return label


def _comparing(file: BenchmarkFile) -> Comparing | None:
    if not (choice := str(file.declaration.compare)):
        return None
    is_file = choice.lower() not in list(Comparison) and re.search(r"\.[A-Za-z]+$", choice)
    try:
        return comparing.parse(str(file.folder / choice) if is_file else choice)
    except UserError as error:
        raise key_error("compare", str(error)) from error


def _import_name(library: str, language: str) -> str:
    """Returns the name by which code imports a library.

    A well-known library may be given by its package's name, such as `scikit-learn`.
    """
    ecosystem = languages.BY_NAME[language].ecosystem if language in languages.BY_NAME else None
    known = ecosystem and catalogue.named(ecosystem, library)
    return known.imports[0] if known else library
