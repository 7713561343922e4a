"""What a language says about third-party libraries."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from toolchains.job import Files


@dataclass(frozen=True, kw_only=True)
class Probe:
    """A program that does nothing but try imports."""

    statement: str
    """A statement that tries the import `name`.

    It may also use the import's `root`, and a unique `number`.
    """
    opening: str = ""
    """The program's first line."""
    is_run: bool = False
    """Whether the program is run and prints each missing name.

    Otherwise the compiler rejects that name's line.
    """


@dataclass(frozen=True, kw_only=True)
class Libraries:
    missing: tuple[str, ...] = ()
    """Patterns that find a missing library in a compiler's error.

    Each sees the error's first line, followed either by its line of code or by the rest of the error.
    """
    is_own: Callable[[str, Files], bool] = lambda name, files: False
    """Tells whether a missing import is a part of the program itself, and not a library."""
    missing_at_run_time: str = ""
    """A pattern that finds the missing import in the output of a program that crashed for want of it."""
    as_import: Callable[[str], str] = str
    """Converts the name in that output to the import's name, if they are written differently."""
    guard: str = ""
    """Matches code that catches the failure of an import, and so does not report it."""
    may_be_hidden: Callable[[str], bool] | None = None
    """Tells whether an import may be a library's. It is set where one missing library hides the others."""
    probe: Probe | None = None
    import_statement: str = ""
    """Matches the statements that import the library NAME. Without it, any name may be a library's."""
    standard_owners: Collection[str] = ()
    """Packages and types whose members no library can add to."""
