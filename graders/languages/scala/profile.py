"""The profile of Scala, which gathers what the files beside it declare."""

from pathlib import Path

from graders.languages.diagnosis import Diagnosis
from graders.languages.imports import StandardImports, statements
from graders.languages.profile import Profile, Recognition
from graders.languages.scala.history import HISTORY
from graders.languages.scala.libraries import LIBRARIES
from graders.languages.scala.syntax import FRAGMENTS, GRAMMAR, STRUCTURE
from graders.languages.scala.testing import CONVENTION, FORM

PROFILE = Profile(
    name="scala",
    grammar=GRAMMAR,
    mutation=None,
    recognition=Recognition(in_prose=r"(?i:\bscala\b)", signs=None),
    structure=STRUCTURE,
    fragments=FRAGMENTS,
    diagnosis=Diagnosis(),
    standard_imports=StandardImports(
        table=Path(__file__).with_name("imports.toml"), inherits="java", add=statements("import {}")
    ),
    libraries=LIBRARIES,
    history=HISTORY,
    convention=CONVENTION,
    form=FORM,
    harness=None,
    frameworks=(),
)
