"""Keeping the blame off the model where the installed version of a library may be why its code fails."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from graders.judges.compilation.compiling import is_parse_error
from graders.judges.compilation.errors import errors_in
from graders.judges.libraries import doubts
from graders.judges.libraries.doubts import Extent, VersionDoubt
from graders.judges.libraries.interface import Interface
from graders.languages.diagnosis import Error
from graders.languages.profiles import libraries_of, profile_of
from graders.languages.standard_names import standard_names
from graders.model.cause import LIBRARY_VERSION
from graders.model.kind import Kind
from graders.model.status import Status
from graders.model.verdict import Verdict
from toolchains.language import Language

_CRASH_AT_A_NAME = re.compile(
    r"(?m)^[\w.]*(?:Attribute|Import|ModuleNotFound|Type|Syntax|Key)Error\b|ERR_PACKAGE_"
)
_LACKS_SOMETHING = re.compile(
    r"E0277\]: (?:the trait bound|.* (?:doesn't|not) implement)|E0599|no suitable|no match"
    r"|cannot be applied|none of the|does not override|overrides nothing|TS2(?:345|554|769)"
)
"""Matches errors, other than an unknown name, that a new method, overload or trait would also fix."""
_ONLY_NOT_IMPORTED = re.compile(r"implemented but not in scope|unresolved imports? `(?:std|core)::")
_MAY_FOLLOW = re.compile(r"annotations needed|infer|does not override|overrides nothing|E0277\]: the size")
"""Matches errors that a compiler may report merely because it has lost track of a type."""
_LIKE_A_LIBRARYS = re.compile(r"[A-Z_]|(?<!std)::")
"""Matches a name that may be from a C or C++ library: one with a prefix, a capital or a namespace."""
_OWNER = re.compile(r"^undefined: (\w+)\.\w|location: variable \w+ of type (\w+)$")
"""Finds the package or type that lacks a member in an error's text."""


def allowing_for_versions(
    language: Language, verdict: Verdict, text: str, pinned: Mapping[str, str]
) -> Verdict:
    """Moves the blame for a failure to a library's version, if that explains it.

    `text` is the prompt and the reply, either of which may ask for a version.
    """
    assert language.ecosystem
    used = verdict.outcome.libraries
    unpinned = [library for library in used if pinned.get(library.name) != library.version]
    version_doubts = list(
        dict.fromkeys(
            doubt for library in unpinned for doubt in doubts.about(language.ecosystem, library, text)
        )
    )
    interfaces = {
        name: Interface(
            language.name, [library.imported for library in used if library.name == name], verdict.files
        )
        for name in {library.name for library in used}
    }
    if verdict.status is Status.RUNTIME_ERROR:
        doubt = next(
            (
                candidate
                for candidate in version_doubts
                if _explains_crash(candidate, interfaces[candidate.library], verdict)
            ),
            None,
        )
        return _because_of(doubt, verdict) if doubt else verdict

    errors = errors_in(verdict.message, language, verdict.files, used)
    explained: dict[Error, VersionDoubt] = {}
    for error in errors:
        fitting = [
            candidate
            for candidate in version_doubts
            if _explains(candidate, interfaces[candidate.library], error, language)
        ]
        named = [candidate for candidate in fitting if candidate.library in error.diagnostic.message]
        if fitting:
            explained[error] = (named or fitting)[0]
    if not explained:
        return verdict
    doubt = next(iter(explained.values()))
    reply_errors = _independent([error for error in errors if error not in explained], errors[0], language)
    if not reply_errors:
        return _because_of(doubt, verdict)
    shown = "\n".join(error.diagnostic.text for error in reply_errors)
    message = f"{shown}\n\nIt has other errors too, which may be due to the version of {doubt.library}."
    return replace(
        verdict, cause=reply_errors[0].cause, summary=reply_errors[0].diagnostic.message, message=message
    )


def _because_of(doubt: VersionDoubt, verdict: Verdict) -> Verdict:
    message = f"{verdict.message}\n\n{doubt.reason} The code may be right all the same."
    return replace(verdict, cause=replace(LIBRARY_VERSION, name=doubt.library), message=message)


def _explains_crash(doubt: VersionDoubt, interface: Interface, verdict: Verdict) -> bool:
    if doubt.pattern:
        return re.search(doubt.pattern, verdict.summary) is not None
    return bool(_CRASH_AT_A_NAME.search(verdict.message)) and interface.may_be_involved(verdict.message)


def _explains(doubt: VersionDoubt, interface: Interface, error: Error, language: Language) -> bool:
    text = error.diagnostic.text
    if not re.search(doubt.pattern, text):
        return False
    if doubt.extent is Extent.ALL:
        return True
    if _ONLY_NOT_IMPORTED.search(text) or error.kind in (Kind.UNUSED, Kind.DUPLICATE):
        return False
    if not error.source_line:  # The error is in a library's own files.
        return True
    message = "\n".join([error.diagnostic.message, *re.findall(r"location: .*", text)])
    diagnosis = profile_of(language.name).diagnosis
    if diagnosis.misreads_unknown_types:
        suspect = error.name if error.kind is Kind.UNDECLARED_NAME else error.source_line
        is_own = not _LIKE_A_LIBRARYS.search(suspect) and not interface.uses_namespace
        if is_own and (error.kind is Kind.UNDECLARED_NAME or is_parse_error(error)):
            return False
    elif is_parse_error(error):
        return False
    if (owner := _OWNER.search(message)) and (owner[1] or owner[2]) in libraries_of(
        language.name
    ).standard_owners:
        return False
    if error.kind is Kind.UNDECLARED_NAME:
        return interface.may_declare(f"{message}\n{error.name}", error.source_line)
    has_its_type = interface.has_type_in(message, standard_names(language.name))
    if doubt.extent is Extent.INTERFACE:
        return has_its_type or interface.may_be_involved(f"{text}\n{error.source_line}")
    is_missing_member = error.kind in (Kind.NO_SUCH_MEMBER, Kind.ACCESS) or _LACKS_SOMETHING.search(message)
    if diagnosis.names_types:
        return bool(is_missing_member and has_its_type)
    return bool(is_missing_member) and (
        has_its_type or interface.may_be_involved(f"{message}\n{error.source_line}")
    )


def _independent(unexplained: Sequence[Error], first: Error, language: Language) -> list[Error]:
    """Returns the errors that cannot have followed from one that a library's version explains."""
    if not profile_of(language.name).diagnosis.recovers:
        return [first] if first in unexplained else []
    return [error for error in unexplained if not _MAY_FOLLOW.search(error.diagnostic.message)]
