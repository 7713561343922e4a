"""Proving that code lacks only imports of the standard library, by adding them and compiling again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from graders.judges.compilation.compiling import Compiled, Compiler, may_come_from, missing_libraries
from graders.languages.diagnosis import Error
from graders.languages.imports import MissingImport, StandardImports
from graders.languages.profiles import parse, profile_of
from graders.languages.standard_names import standard_names
from graders.model.kind import Kind
from graders.model.verdict import Jobs
from toolchains.job import Files, SourceFile
from toolchains.language import Language

_ROUNDS = 3


@dataclass(frozen=True)
class Mended:
    """The result of compiling code after adding the standard imports that it lacked, if it lacked any."""

    compiled: Compiled
    added_imports: Sequence[MissingImport] = ()

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(missing.name for missing in self.added_imports))


def mend(compiler: Compiler, compiled: Compiled) -> Jobs[Mended]:
    """Adds the imports that the errors call for.

    A round of imports is kept only if it removes their errors.
    """
    mended = Mended(compiled)
    standard = profile_of(compiler.language.name).standard_imports
    if standard is None:
        return mended
    for _ in range(_ROUNDS):
        before = mended.compiled
        added = {(missing.name, missing.error.diagnostic.file) for missing in mended.added_imports}
        missing_imports = [
            missing
            for missing in _missing_imports(before, standard, compiler.language)
            if (missing.name, missing.error.diagnostic.file) not in added
        ]
        if not missing_imports:
            break
        after = yield from compiler.compile(
            _with_imports(before.files, missing_imports, standard, compiler.language.name)
        )
        helped = [missing for missing in missing_imports if _is_gone(missing.error, before, after)]
        if not helped or not (after.passed or after.errors):
            break
        mended = Mended(after, [*mended.added_imports, *helped])
    return mended


def _is_gone(error: Error, before: Compiled, after: Compiled) -> bool:
    """Returns whether adding an import has removed the error.

    If a variable only happens to have a standard name, the error turns into another one instead.
    """
    old, new = (
        [candidate for candidate in compiled.errors if candidate.source_line == error.source_line]
        for compiled in (before, after)
    )
    if any((remaining.wording, remaining.name) == (error.wording, error.name) for remaining in new):
        return False
    return len(new) < len(old) or not any(
        remaining.kind is Kind.TYPE_MISMATCH or remaining.kind is Kind.OTHER for remaining in new
    )


def _with_imports(
    files: Files, missing_imports: Sequence[MissingImport], standard: StandardImports, language: str
) -> Files:
    def imported(file: SourceFile) -> SourceFile:
        for_file = [
            missing
            for missing in missing_imports
            if missing.error.diagnostic.file.removeprefix("./") == file.name
        ]
        return (
            replace(file, text=standard.add(parse(file.text, language), for_file).code) if for_file else file
        )

    return tuple(map(imported, files))


def _missing_imports(
    compiled: Compiled, standard: StandardImports, language: Language
) -> Iterator[MissingImport]:
    libraries = missing_libraries(compiled.errors)
    sources = {file.name: parse(file.text, language.name) for file in compiled.files}
    for error in compiled.errors:
        file = error.diagnostic.file.removeprefix("./")
        if error.kind is Kind.MISSING_LIBRARY or file not in sources:
            continue
        if not may_come_from(error.name, sources[file].code, libraries, language):
            names = standard.find(error, sources[file], standard_names(language.name))
            yield from (MissingImport(name, error) for name in names)
            if names and standard.finds_all:
                del sources[file]
