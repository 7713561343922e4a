"""The profile of C#, which gathers what the files beside it declare."""

from pathlib import Path

from graders.languages.csharp.history import HISTORY
from graders.languages.csharp.libraries import LIBRARIES
from graders.languages.csharp.syntax import FRAGMENTS, GRAMMAR, STRUCTURE
from graders.languages.csharp.testing import CONVENTION, FORM
from graders.languages.diagnosis import Diagnosis
from graders.languages.imports import StandardImports, statements
from graders.languages.profile import Profile, Recognition
from graders.model.kind import Kind

PROFILE = Profile(
    name="csharp",
    grammar=GRAMMAR,
    mutation=None,
    recognition=Recognition(
        in_prose=r"(?i:\bc#|\bcsharp\b)", signs=r"^using System[\w.]*;|\bConsole\.Write|\{ get; "
    ),
    structure=STRUCTURE,
    fragments=FRAGMENTS,
    diagnosis=Diagnosis(certain={Kind.DUPLICATE}),
    standard_imports=StandardImports(
        table=Path(__file__).with_name("imports.toml"), add=statements("using {};")
    ),
    libraries=LIBRARIES,
    history=HISTORY,
    convention=CONVENTION,
    form=FORM,
    harness=None,
    frameworks=(),
)
