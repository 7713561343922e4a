"""The profile of Racket, which gathers what the files beside it declare."""

from graders.languages.diagnosis import Diagnosis
from graders.languages.libraries import Libraries
from graders.languages.profile import Profile, Recognition
from graders.languages.racket.history import HISTORY
from graders.languages.racket.syntax import GRAMMAR, STRUCTURE
from graders.languages.racket.testing import CONVENTION, FORM

PROFILE = Profile(
    name="racket",
    grammar=GRAMMAR,
    mutation=None,
    recognition=Recognition(in_prose=r"\bRacket\b", signs=None),
    structure=STRUCTURE,
    fragments=None,
    diagnosis=Diagnosis(),
    standard_imports=None,
    libraries=Libraries(
        missing=(r"collection not found(?s:.{0,300}?)collection: \"([^\"]+)", r"(collection) not found")
    ),
    history=HISTORY,
    convention=CONVENTION,
    form=FORM,
    harness=None,
    frameworks=(),
)
