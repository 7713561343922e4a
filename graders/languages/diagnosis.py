"""A compiler's errors, and what a language says about how far they can be trusted."""

from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass, replace

from graders.model.cause import MISSING_DEPENDENCY, Cause
from graders.model.kind import Kind
from toolchains.job import SourceFile
from toolchains.language import Diagnostic


@dataclass(frozen=True)
class Error:
    """One of a compiler's errors, with its kind and the name or library that it is about."""

    diagnostic: Diagnostic
    source_line: str
    """The line of code that it points at, if it points at one."""
    wording: str
    """Its message without names and positions."""
    kind: Kind
    name: str

    @property
    def cause(self) -> Cause:
        if self.kind is Kind.MISSING_LIBRARY:
            return replace(MISSING_DEPENDENCY, name=self.name)
        return Cause(self.wording, kind=self.kind, name=self.name)


@dataclass(frozen=True, kw_only=True)
class Diagnosis:
    certain: Set[Kind] = frozenset()
    """The kinds of error that the compiler reports only where it knows all the types involved."""
    names_its_imports: bool = False
    """Whether an import lists the names that it brings in."""
    misreads_unknown_types: bool = False
    """Whether an unknown type or macro makes the compiler misparse its line."""
    recovers: bool = True
    """Whether the errors after the first are mostly independent of it."""
    names_types: bool = False
    """Whether a message about a missing member names the type that lacks it."""
    exits_with_errors: bool = False
    """Whether the syntax check may report an error and still exit with 0."""
    unreported: Callable[[SourceFile], Iterable[Diagnostic]] = lambda file: ()
    """Finds errors that the compiler may not report while a library is missing."""
    unknown_name: str = ""
    """A pattern that finds the name in the output of a program that crashed on an undeclared name."""
    is_standard_name: Callable[[str, str], bool] = lambda name, output: False
    """Tells from that name and the crash's output whether the name only lacks a standard import."""
