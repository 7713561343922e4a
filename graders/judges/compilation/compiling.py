"""Compiling one set of files, and the verdict that follows from that alone."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from graders.judges.compilation.errors import errors_in
from graders.judges.limits import breach
from graders.languages.diagnosis import Error
from graders.languages.profiles import profile_of
from graders.model.cause import Cause, cause_of
from graders.model.kind import Kind
from graders.model.status import Status
from graders.model.verdict import Jobs, Verdict
from toolchains.job import Files, Job, Limits, Outcome, SourceFile, Step
from toolchains.language import Language

DEFAULT_SECONDS = 10.0
_BEFORE_IMPORTS = re.compile(r"(?:\s*+(?:global using|extern alias|#define|//).*\n)*+")


@dataclass(frozen=True)
class Compiled:
    """The result of compiling some files. It has errors if and only if the compiler rejected them."""

    verdict: Verdict
    errors: Sequence[Error] = ()

    @property
    def files(self) -> Files:
        return self.verdict.files

    @property
    def passed(self) -> bool:
        return self.verdict.status is Status.PASSED

    def because_of(self, errors: Sequence[Error], *notes: str, cause: Cause | None = None) -> Verdict:
        """Returns the failing verdict with only these errors shown.

        Its cause is by default the first error's.
        """
        shown = "\n".join(error.diagnostic.text for error in errors)
        return replace(
            self.verdict,
            cause=cause or errors[0].cause,
            summary=errors[0].diagnostic.message,
            message="\n\n".join(filter(None, (shown, *notes))),
        )


class Compiler:
    """Compiles files in one language, and remembers each result so that nothing is compiled twice."""

    def __init__(self, language: Language, seconds: float | None, toolchain: str = "") -> None:
        self.language, self.seconds = language, seconds
        self.seeks_causes = True
        """Whether a failure is diagnosed.

        It is turned off where only a pass matters, to save compilations.
        """
        self._toolchain = toolchain or language.name
        self._known: dict[Collection[SourceFile], Compiled] = {}

    def latest(self) -> "Compiler | None":
        """Returns the language's second, current compiler, if it has one. That may not be installed."""
        latest = self.language.latest
        return (
            Compiler(replace(latest, name=self.language.name), self.seconds, latest.name) if latest else None
        )

    def compile(self, files: Files) -> Jobs[Compiled]:
        """Compiles the files. If that fails, tries again with the language's implicit imports.

        Those are not added at first, because they can make a name ambiguous.
        """
        compiled = yield from self._compile(files)
        if not (compiled.errors and self.language.implicit_imports):
            return compiled
        imported = yield from self._compile(tuple(map(self._with_implicit_imports, files)))
        is_ambiguous = any(error.kind is Kind.DUPLICATE for error in imported.errors)
        if is_ambiguous and not any(error.kind is Kind.UNDECLARED_NAME for error in compiled.errors):
            return compiled
        return imported

    def _with_implicit_imports(self, file: SourceFile) -> SourceFile:
        imports = self.language.implicit_imports
        start = _BEFORE_IMPORTS.match(file.text)
        end = start.end() if start else 0
        return (
            file
            if imports in file.text
            else replace(file, text=f"{file.text[:end]}{imports}\n{file.text[end:]}")
        )

    def _compile(self, files: Files) -> Jobs[Compiled]:
        files = tuple(replace(file, text=self.language.source(file.text)) for file in files)
        key = frozenset(files) if self.language.compiles_files_together else files
        if key not in self._known:
            outcome = yield Job(self._toolchain, files, Limits(cpu_seconds=self.seconds or DEFAULT_SECONDS))
            self._known[key] = _compiled(self.language, files, outcome)
        return self._known[key]


def judge(language: Language, files: Files, outcome: Outcome) -> Verdict:
    """Returns the verdict on an outcome's compile step."""
    compiled = _compiled(language, files, outcome)
    return verdict_for_errors(compiled, compiled.errors, language) if compiled.errors else compiled.verdict


def _compiled(language: Language, files: Files, outcome: Outcome) -> Compiled:
    step, errors = outcome.compile, []
    if outcome.fault:
        verdict = Verdict(Status.UNGRADED, cause_of(outcome.fault), outcome.fault.message)
    elif step is None or _accepts(step, language):
        return Compiled(Verdict(Status.PASSED, files=files, outcome=outcome))
    elif step.breached:
        verdict = breach(step, compiling=True)
    else:
        errors = errors_in(step.output, language, files, outcome.libraries)
        verdict = Verdict(Status.COMPILE_ERROR, errors[0].cause, step.output, errors[0].diagnostic.message)
    return Compiled(replace(verdict, files=files, outcome=outcome), errors)


def _accepts(step: Step, language: Language) -> bool:
    if step.succeeded and step.output and profile_of(language.name).diagnosis.exits_with_errors:
        return not language.diagnostics.errors(step.output)
    return step.succeeded


def verdict_for_errors(compiled: Compiled, errors: Sequence[Error], language: Language) -> Verdict:
    """Returns the failing verdict for these errors.

    A missing library is the cause, unless some error has nothing to do with that library.
    """
    library_errors = missing_libraries(errors)
    outcome = compiled.verdict.outcome
    if not library_errors:
        advice = (
            f"{outcome.toolchain} is old and may reject valid code: `codeeval-tui setup {language.name}`."
        )
        return compiled.because_of(errors, advice if outcome.outdated else "")
    libraries = ", ".join(dict.fromkeys(error.name for error in library_errors))
    if unrelated := [error for error in errors if is_unrelated(error, library_errors, language)]:
        return compiled.because_of(
            unrelated, f"It would fail even with the libraries that are missing: {libraries}."
        )
    return compiled.because_of(library_errors)


def missing_libraries(errors: Sequence[Error]) -> list[Error]:
    return [error for error in errors if error.kind is Kind.MISSING_LIBRARY]


_PARSE_ERROR = re.compile(
    r"(?i)(?!\[E0).*?(?:syntax|pars(?:e|ing)|expected|unclosed|unterminated|illegal (?:start|char|escape)"
    # TS1206 is left out, since a project's settings decide where decorators may stand.
    r"|[TC]S1(?!206)\d{3}:)"
)
_PRIMITIVE_MISMATCH = re.compile(
    r"TS2322: Type '(?:string|number|boolean)' is not assignable to type '(?:string|number|boolean)'"
)
_IMPORTS_ALL = re.compile(
    r"(?m)\bimport (?!java\.)[\w. ]++\*|\buse (?!super|std|crate)[^;*]{0,2000}+\*"
    r'|^(?:import)?\s*\. "|macro_use'
)


def is_parse_error(error: Error) -> bool:
    return error.kind is Kind.SYNTAX and _PARSE_ERROR.match(error.diagnostic.message) is not None


def is_unrelated(error: Error, library_errors: Sequence[Error], language: Language) -> bool:
    """Returns whether an error would surely remain if the missing libraries were installed."""
    if error.kind is Kind.SYNTAX:
        return is_parse_error(error) and library_errors[0].source_line != error.source_line
    if _PRIMITIVE_MISMATCH.match(error.diagnostic.message):
        return True
    if error.kind in profile_of(language.name).diagnosis.certain:
        return (
            error.source_line not in (library_error.source_line for library_error in library_errors)
            or error.kind is Kind.UNUSED
        )
    return False


def may_come_from(name: str, code: str, library_errors: Sequence[Error], language: Language) -> bool:
    """Returns whether one of the missing libraries may be what declares a name that the code uses."""
    if (
        not library_errors
        or not profile_of(language.name).diagnosis.names_its_imports
        or _IMPORTS_ALL.search(code)
    ):
        return bool(library_errors)
    return any(
        re.search(rf"\b{re.escape(name)}\b", library_error.source_line + library_error.diagnostic.text)
        for library_error in library_errors
    )
