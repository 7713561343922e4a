"""The profile of D, which gathers what the files beside it declare."""

from pathlib import Path

from graders.languages.d.history import HISTORY
from graders.languages.d.syntax import FRAGMENTS, GRAMMAR, STRUCTURE
from graders.languages.d.testing import CONVENTION, FORM
from graders.languages.diagnosis import Diagnosis
from graders.languages.imports import StandardImports, statements
from graders.languages.libraries import Libraries
from graders.languages.profile import PROGRAM_WORD, Profile, Recognition

PROFILE = Profile(
    name="d",
    grammar=GRAMMAR,
    mutation=None,
    recognition=Recognition(in_prose=rf"\bD {PROGRAM_WORD}\b(?<![0-9-]D )", signs=None),
    structure=STRUCTURE,
    fragments=FRAGMENTS,
    diagnosis=Diagnosis(),
    standard_imports=StandardImports(
        table=Path(__file__).with_name("imports.toml"), add=statements("import {};")
    ),
    libraries=Libraries(missing=(r"Expected '(?!std/|core/)(\S+)\.d' or ",)),
    history=HISTORY,
    convention=CONVENTION,
    form=FORM,
    harness=None,
    frameworks=(),
)
