"""What a language says about how pieces of code make up its files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from graders.syntax.source import Source

CLASS, FUNCTION = "CodeFragment", "code_fragment"
"""The names of the class and the function that are put around a fragment."""


@dataclass(frozen=True)
class LocalImport:
    """How one file of a program names another."""

    pattern: str
    file_name: str
    """The other file's name, with {} for the pattern's group."""
    is_exact: bool = False
    """Whether the file must be at exactly that path."""


@dataclass(frozen=True)
class Modules:
    """How a file that is a module can be written inline in another file."""

    inline: str
    path: str
    """The path by which other code refers to the module."""


@dataclass(frozen=True, kw_only=True)
class Structure:
    imports_first: bool = False
    """Whether a file's imports stand before its definitions, so that a later import starts another file."""
    indents_blocks: bool = False
    needs_class: bool = False
    """Whether functions are written inside a class."""
    has_methods: bool = True
    """Whether functions may be written inside a type."""
    has_overloads: bool = False
    package_clause: str = ""
    """What every file must start with, with {} for the package's name."""
    extension: str = ""
    """A template that adds `code` to the type `name`, where a type's own body cannot hold functions."""
    local_import: LocalImport | None = None
    modules: Modules | None = None
    shadows: Callable[[str], bool] = lambda path: False
    """Tells whether a file at this path would shadow a standard module, a library or one of our own."""
    import_from: Callable[[str, Sequence[str]], str] | None = None
    """Writes an import of names from the file at a path.

    It is set in languages where a file in a package cannot be run as the program.
    """
    single_imports: Callable[[str], list[str]] = lambda statement: [statement]
    """Splits a grouped import into one statement for each name, so that repeats can be dropped."""
    split_files: Callable[[Source], list[str]] = lambda source: [source.code]
    """Splits code that the language does not allow in one file."""
    merge_files: Callable[[Source], Source] = lambda source: source
    """Changes code that came from several files so that the language allows it in one."""


@dataclass(frozen=True, kw_only=True)
class Fragments:
    """The text to put before and after loose methods or statements, to make a whole file of them."""

    in_class: tuple[str, str] | None = (f"class {CLASS} {{", "}")
    in_function: tuple[str, str] | None = None
    method: str = ""
    """Matches code that must be a method. It is needed in languages where a function may also stand alone."""
    member_modifiers: tuple[str, ...] = ()
    """The modifiers which show that a type is a member of a class."""
    has_constructors: bool = False
    """Whether a constructor has the name of its class."""
