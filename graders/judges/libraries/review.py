"""Reviewing a failure, to see whether a missing or mismatched library caused it."""

from collections.abc import Mapping
from dataclasses import replace

from graders.judges.libraries import lacking, own_modules
from graders.judges.libraries.version_blame import allowing_for_versions
from graders.model.kind import Kind
from graders.model.status import Blame, Status
from graders.model.suite import Suite
from graders.model.verdict import Grading, Verdict
from toolchains import languages
from toolchains.job import TestFile
from toolchains.language import Language
from toolchains.libraries import catalogue, imports

_PROVED = (Kind.MISSING_IMPORT, Kind.TRUNCATED, Kind.WRONG_LANGUAGE)


def review(verdict: Verdict, suite: Suite | None, text: str, pinned: Mapping[str, str]) -> Grading:
    """Records the libraries that a program lacks, or blames the version of one that it has.

    `text` is the prompt and the reply, where a version may be asked for. `pinned` has the versions
    that the benchmark is meant for.
    """
    cause = verdict.cause
    if verdict.status not in (Status.COMPILE_ERROR, Status.RUNTIME_ERROR) or not verdict.outcome.language:
        return verdict
    assert cause
    language = languages.of_toolchain(verdict.outcome.language)
    language = replace(language, name=language.language_name)
    if ungraded := lacking.verdict_from_runner(language, verdict):
        return ungraded
    if cause.kind is Kind.MISSING_LIBRARY:
        names = [*filter(None, [cause.name]), *lacking.when_compiling(language, verdict)]
    elif verdict.status is Status.RUNTIME_ERROR and cause.blame is Blame.MODEL:
        name = lacking.at_run_time(language, verdict)
        if name and own_modules.is_own(name, language, verdict.files, suite.project if suite else None, text):
            return verdict
        names = [name] if name else (yield from lacking.guarded(language, verdict))
    else:
        names = []
    if names:
        test_files = (file.text for file in verdict.files if isinstance(file, TestFile))
        test_code = suite.code.read() if suite and suite.code else "\n".join(test_files)
        return (yield from lacking.verdict_for_missing(names, language, verdict, test_code))
    if verdict.outcome.libraries and cause.blame is Blame.MODEL and cause.kind not in _PROVED:
        return _unless_tests_need(allowing_for_versions(language, verdict, text, pinned), language)
    return verdict


def _unless_tests_need(verdict: Verdict, language: Language) -> Verdict:
    """Makes the verdict `ungraded` if the project's tests import the library whose version is blamed.

    The reply then had no choice of library.
    """
    if not (verdict.cause and verdict.cause.kind is Kind.LIBRARY_VERSION and language.ecosystem):
        return verdict
    tests = tuple(file for file in verdict.files if isinstance(file, TestFile))
    needed = {
        catalogue.name_for(language.ecosystem, name) for name in imports.of_files(language.ecosystem, tests)
    }
    return replace(verdict, status=Status.UNGRADED) if verdict.cause.name in needed else verdict
