"""Verdicts on programs that lack a library, with all the libraries that they lack."""

import re
from collections.abc import Sequence
from dataclasses import replace

from graders.judges.compilation.compiling import missing_libraries
from graders.judges.compilation.errors import errors_in
from graders.judges.libraries.probing import missing_among
from graders.languages.profiles import libraries_of
from graders.model.cause import (
    LIBRARY_VERSION,
    MISSING_DEPENDENCY,
    TESTS_LACK_LIBRARY,
    UNUSABLE_TESTS,
    MissingLibrary,
)
from graders.model.status import Status
from graders.model.verdict import Grading, Jobs, Verdict
from toolchains import languages
from toolchains.language import Language
from toolchains.libraries import catalogue, imports

_CANNOT_RUN = Verdict(Status.UNGRADED, UNUSABLE_TESTS, "The framework cannot run the tests as they are.")


def at_run_time(language: Language, verdict: Verdict) -> str:
    """Returns the import whose absence made a program crash, or ""."""
    failed = _crash_output(verdict)
    libraries = libraries_of(language.name)
    pattern = libraries.missing_at_run_time
    match = failed and pattern and re.search(pattern, failed[-20_000:], re.MULTILINE)
    name = libraries.as_import(match[1]) if match else ""
    root = imports.root(language.ecosystem, name) if language.ecosystem and name else name
    return "" if any(used.imported in (name, root) for used in verdict.outcome.libraries) else name


def verdict_from_runner(language: Language, verdict: Verdict) -> Verdict | None:
    """Returns `ungraded` if the test runner blames the crash on something that the tests need."""
    failed = _crash_output(verdict)
    for report in (line for run in verdict.outcome.runs for line in run.reports if line.startswith("needs ")):
        library, _, reason = report.removeprefix("needs ").partition(": ")
        if reason in failed:
            ungraded = tests_lack(language, [library]) if library else _CANNOT_RUN
            message = f"{ungraded.message}\n\n{reason}"
            return replace(ungraded, message=message, files=verdict.files, outcome=verdict.outcome)
    return None


def _crash_output(verdict: Verdict) -> str:
    in_report = (test.message for test in verdict.tests if test.status is Status.RUNTIME_ERROR and test.name)
    return next(in_report, "") or next((run.stderr for run in verdict.outcome.runs if not run.succeeded), "")


def guarded(language: Language, verdict: Verdict) -> Jobs[list[str]]:
    """Returns the missing imports of a program that catches the import error, and so does not report it."""
    guard = libraries_of(language.name).guard
    if not (guard and language.ecosystem and verdict.files and re.search(guard, verdict.files[0].text)):
        return []
    names = _hidden_imports(language, verdict, ())
    return (
        yield from missing_among(
            language, [name for name in names if catalogue.providing(language.ecosystem, name)]
        )
    )


def when_compiling(language: Language, verdict: Verdict) -> list[str]:
    """Returns the imports that the compiler reported as missing."""
    step = verdict.outcome.compile
    errors = errors_in(step.output, language, verdict.files, verdict.outcome.libraries) if step else []
    return [error.name for error in missing_libraries(errors)]


def verdict_for_missing(
    names: Sequence[str], language: Language, verdict: Verdict, test_code: str
) -> Grading:
    """Returns the verdict on a program that failed at these imports.

    It is `ungraded` if the tests need one of them too.
    """
    also_missing = yield from missing_among(language, _hidden_imports(language, verdict, names))
    names = list(dict.fromkeys([*names, *also_missing]))
    of_tests = [name for name in names if is_imported(name, language, test_code)]
    if of_tests:
        ungraded = tests_lack(language, of_tests)
        return replace(
            ungraded, files=verdict.files, outcome=verdict.outcome, missing=_listed(language, names)
        )
    missing = _listed(language, names)
    installed = {used.name: used.version for used in verdict.outcome.libraries}
    if all(absent.name in installed for absent in missing):
        library = missing[0].name
        note = f"This machine has {library} {installed[library]}, without {names[0]}. Another may have it."
        cause = replace(LIBRARY_VERSION, name=library)
        return replace(verdict, cause=cause, message=f"{verdict.message}\n\n{note}")
    listed = ", ".join(absent.name for absent in missing)
    note = f"This machine lacks {listed}. The code may have other errors too."
    return replace(
        verdict,
        cause=replace(MISSING_DEPENDENCY, name=names[0]),
        missing=missing,
        message=f"{verdict.message}\n\n{note}{_advice(language, missing)}",
    )


def unless_tests_lack(language_name: str, names: Sequence[str]) -> Jobs[Verdict | None]:
    """Returns `ungraded` if any of the imports that a benchmark's tests need is missing."""
    language = languages.BY_NAME.get(language_name)
    missing = (yield from missing_among(language, names)) if language else []
    return tests_lack(language, missing) if language and missing else None


def tests_lack(language: Language, names: Sequence[str]) -> Verdict:
    missing = _listed(language, names)
    message = f"The tests need {', '.join(library.name for library in missing)}, which this machine lacks."
    cause = replace(TESTS_LACK_LIBRARY, name=names[0])
    return Verdict(Status.UNGRADED, cause, message + _advice(language, missing), missing=missing)


def _listed(language: Language, names: Sequence[str]) -> tuple[MissingLibrary, ...]:
    known = dict.fromkeys(catalogue.name_for(language.ecosystem, name)[:100] for name in names)
    return tuple(MissingLibrary(language.name, name) for name in known)


def _advice(language: Language, missing: Sequence[MissingLibrary]) -> str:
    """Returns advice on how to install the libraries.

    It offers no ready command for a name outside the catalogue, which only a model has vouched for.
    """
    if language.ecosystem is None:
        return " The config file's `libraries` can name a folder that has what is missing."
    known = [library.name for library in missing if library.name in catalogue.of(language.ecosystem)]
    unknown = [library.name for library in missing if library.name not in known]
    advice = (
        f" `codeeval-tui libraries add {language.name} {' '.join(known)}` installs that." if known else ""
    )
    if unknown:
        advice += (
            f" The catalogue has no {', '.join(unknown)}; `codeeval-tui libraries add {language.name}"
            " PACKAGE` installs a package that you trust."
        )
    return advice


def _hidden_imports(language: Language, verdict: Verdict, reported: Sequence[str]) -> list[str]:
    """Returns the other imports that may be missing too, although no error has named them."""
    ecosystem, may_be_hidden = language.ecosystem, libraries_of(language.name).may_be_hidden
    if ecosystem is None or may_be_hidden is None:
        return []
    settled = {*reported, *(used.imported for used in verdict.outcome.libraries)}
    roots = {imports.root(ecosystem, name) for name in settled}
    names = [
        name
        for name in imports.of_files(ecosystem, verdict.files)
        if imports.root(ecosystem, name) not in roots
    ]
    return list(filter(may_be_hidden, names))


def is_imported(name: str, language: Language, code: str) -> bool:
    if language.ecosystem is None:
        return re.search(rf"\b{re.escape(name).replace('/', '(?:/|::)')}\b", code) is not None
    roots = {
        imports.root(language.ecosystem, imported) for imported in imports.of_code(language.ecosystem, code)
    }
    return imports.root(language.ecosystem, name) in roots
