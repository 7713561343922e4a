"""The profile of Go, which gathers what the files beside it declare."""

from pathlib import Path

from graders.languages.go.diagnosis import DIAGNOSIS
from graders.languages.go.frameworks import FRAMEWORKS
from graders.languages.go.history import HISTORY
from graders.languages.go.libraries import LIBRARIES
from graders.languages.go.syntax import FRAGMENTS, GRAMMAR, MUTATION, STRUCTURE
from graders.languages.go.testing import CONVENTION, FORM
from graders.languages.imports import StandardImports, statements
from graders.languages.profile import PROGRAM_WORD, Profile, Recognition

PROFILE = Profile(
    name="go",
    grammar=GRAMMAR,
    mutation=MUTATION,
    recognition=Recognition(
        in_prose=r"(?i:\bgolang\b)|(?<=[\w,] )Go\b|" + rf"\bGo {PROGRAM_WORD}",
        signs=r"^func (?:\(\w+ \*?\w+\) )?\w+\((?![^)\n]*:).*\{|^package \w+\n+import [(\"]",
    ),
    structure=STRUCTURE,
    fragments=FRAGMENTS,
    diagnosis=DIAGNOSIS,
    standard_imports=StandardImports(
        table=Path(__file__).with_name("imports.toml"), add=statements('import "{}"')
    ),
    libraries=LIBRARIES,
    history=HISTORY,
    convention=CONVENTION,
    form=FORM,
    harness=None,
    frameworks=FRAMEWORKS,
)
