"""The profile of Kotlin, which gathers what the files beside it declare."""

from pathlib import Path

from graders.languages.diagnosis import Diagnosis
from graders.languages.imports import StandardImports, statements
from graders.languages.kotlin.frameworks import FRAMEWORKS
from graders.languages.kotlin.history import HISTORY
from graders.languages.kotlin.libraries import LIBRARIES
from graders.languages.kotlin.syntax import FRAGMENTS, GRAMMAR, STRUCTURE
from graders.languages.kotlin.testing import CONVENTION, FORM
from graders.languages.profile import Profile, Recognition

PROFILE = Profile(
    name="kotlin",
    grammar=GRAMMAR,
    mutation=None,
    recognition=Recognition(in_prose=r"(?i:\bkotlin\b)", signs=r"^[ \t]*+(?:(?:private|suspend) )?fun [\w<]"),
    structure=STRUCTURE,
    fragments=FRAGMENTS,
    diagnosis=Diagnosis(recovers=False),
    standard_imports=StandardImports(
        table=Path(__file__).with_name("imports.toml"), inherits="java", add=statements("import {}")
    ),
    libraries=LIBRARIES,
    history=HISTORY,
    convention=CONVENTION,
    form=FORM,
    harness=None,
    frameworks=FRAMEWORKS,
)
