"""The profile of Java, which gathers what the files beside it declare."""

from pathlib import Path

from graders.languages.diagnosis import Diagnosis
from graders.languages.imports import StandardImports, statements
from graders.languages.java.frameworks import FRAMEWORKS
from graders.languages.java.history import HISTORY
from graders.languages.java.libraries import LIBRARIES
from graders.languages.java.syntax import FRAGMENTS, GRAMMAR, MUTATION, STRUCTURE
from graders.languages.java.testing import CONVENTION, FORM
from graders.languages.profile import Profile, Recognition
from graders.model.kind import Kind

PROFILE = Profile(
    name="java",
    grammar=GRAMMAR,
    mutation=MUTATION,
    recognition=Recognition(
        in_prose=r"(?i:\bjava\b)",
        signs=r"^import (?:static )?[\w.]+(?:\.\*)?;|\bSystem\.out\.print|^package [\w.]+;"
        r"|\bstatic void main\(String",
    ),
    structure=STRUCTURE,
    fragments=FRAGMENTS,
    diagnosis=Diagnosis(certain={Kind.DUPLICATE}, names_its_imports=True),
    standard_imports=StandardImports(
        table=Path(__file__).with_name("imports.toml"), add=statements("import {};")
    ),
    libraries=LIBRARIES,
    history=HISTORY,
    convention=CONVENTION,
    form=FORM,
    harness=None,
    frameworks=FRAMEWORKS,
)
