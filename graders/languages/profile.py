"""What a language's folder declares."""

from dataclasses import dataclass

from graders.languages.diagnosis import Diagnosis
from graders.languages.frameworks import FrameworkProfile
from graders.languages.history import History
from graders.languages.imports import StandardImports
from graders.languages.libraries import Libraries
from graders.languages.mutation import Mutation
from graders.languages.structure import Fragments, Structure
from graders.languages.testing import Convention, Form, Harness
from graders.syntax.grammar import Grammar

PROGRAM_WORD = (
    r"(?:function|program|programming|language|code|library|struct|application|module|file|script|macro)"
)
"""Matches the words that show that an ambiguous name before them, such as `C` or `Go`, means the language."""


@dataclass(frozen=True, kw_only=True)
class Recognition:
    """How to tell that a prompt asks for the language, or that code is in it."""

    in_prose: str
    signs: str | None
    """Matches lines that few other languages can have."""
    superset_of: str = ""
    """A language whose code is mostly valid in this one too."""
    also_compiles: str = ""
    """A language whose blocks are part of a solution in this one."""
    header_suffix: str = ""
    extends_others: str = ""
    """Matches code that extends another language, and so is a fair answer to a prompt about that one."""
    is_shell: bool = False
    runs_in_pages: bool = False


@dataclass(frozen=True, kw_only=True)
class Profile:
    """Everything that grading knows about one language.

    No field has a default, so a profile must write None for what its language lacks.
    """

    name: str
    grammar: Grammar
    mutation: Mutation | None
    recognition: Recognition
    structure: Structure
    fragments: Fragments | None
    diagnosis: Diagnosis
    standard_imports: StandardImports | None
    libraries: Libraries | None
    history: History
    convention: Convention | None
    form: Form | None
    """How test code is joined to the solution, in languages where it is."""
    harness: Harness | None
    """The harness that runs tests apart from the solution, in languages that have one."""
    frameworks: tuple[FrameworkProfile, ...]
    """The test frameworks that run projects. Tests get the first one that they are written for."""
