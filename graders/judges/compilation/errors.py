"""A compiler's errors, each with its kind and the name or library that it is about."""

import re
from collections.abc import Sequence

from graders.judges.compilation.kinds import kind_and_name
from graders.judges.normalising import normalise
from graders.languages.diagnosis import Error
from graders.languages.profiles import libraries_of, profile_of
from graders.model.kind import Kind
from toolchains.job import Files, UsedLibrary
from toolchains.language import Diagnostic, Language

_MOST_ERRORS = 200


def errors_in(output: str, language: Language, files: Files, used: Sequence[UsedLibrary] = ()) -> list[Error]:
    """Returns the errors that a compiler printed for these files, in its order.

    `used` lists the installed libraries that the files import.
    """
    installed = {library.imported for library in used}
    lines = {file.name: file.text.split("\n") for file in files}

    def classified(diagnostic: Diagnostic) -> Error:
        source = lines.get(diagnostic.file.removeprefix("./"), [])
        source_line = source[diagnostic.line - 1] if 0 < diagnostic.line <= len(source) else ""
        kind, name = kind_and_name(diagnostic.message, diagnostic.text, source_line)
        if (library := _library_of(diagnostic, source_line, language)) and library not in installed:
            is_own = libraries_of(language.name).is_own(library, files)
            kind, name = Kind.UNDECLARED_NAME if is_own else Kind.MISSING_LIBRARY, library
        if kind is Kind.OTHER and language.syntax_only:
            kind = Kind.SYNTAX
        return Error(
            diagnostic, source_line, normalise(diagnostic.message, language.diagnostics.names), kind, name
        )

    errors = [classified(diagnostic) for diagnostic in language.diagnostics.errors(output)[:_MOST_ERRORS]]
    # GCC says this of a function whose parameter has an unknown type, and only then names the type.
    errors = [error for error in errors if not error.wording.endswith("declared void")] or errors
    if any(error.kind is Kind.MISSING_LIBRARY for error in errors):
        reported = {(error.source_line, error.kind) for error in errors}
        unreported = profile_of(language.name).diagnosis.unreported
        further = [classified(diagnostic) for file in files for diagnostic in unreported(file)]
        errors += (error for error in further if (error.source_line, error.kind) not in reported)
    return errors


def _library_of(diagnostic: Diagnostic, source_line: str, language: Language) -> str:
    """Returns the library that an error says is missing, as the code names it, or "" for any other error."""
    first, _, rest = diagnostic.text[:2000].partition("\n")
    texts = (f"{first}\n{source_line[:500]}", f"{first}\n{rest}")
    matches = (re.search(pattern, text) for pattern in libraries_of(language.name).missing for text in texts)
    return next((match[1] for match in matches if match), "")
