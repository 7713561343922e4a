"""The profile of Haskell, which gathers what the files beside it declare."""

from pathlib import Path

from graders.languages.diagnosis import Diagnosis
from graders.languages.haskell.history import HISTORY
from graders.languages.haskell.imports import add
from graders.languages.haskell.syntax import GRAMMAR, STRUCTURE
from graders.languages.imports import StandardImports
from graders.languages.libraries import Libraries
from graders.languages.profile import Profile, Recognition

PROFILE = Profile(
    name="haskell",
    grammar=GRAMMAR,
    mutation=None,
    recognition=Recognition(in_prose=r"(?i:\bhaskell\b)", signs=None),
    structure=STRUCTURE,
    fragments=None,
    diagnosis=Diagnosis(),
    standard_imports=StandardImports(table=Path(__file__).with_name("imports.toml"), add=add),
    libraries=Libraries(missing=(r"Could not (?:find|load) module [‘`]([\w.]+)",)),
    history=HISTORY,
    convention=None,
    form=None,
    harness=None,
    frameworks=(),
)
