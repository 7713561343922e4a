"""The profile of Prolog, which gathers what the files beside it declare."""

from graders.languages.diagnosis import Diagnosis
from graders.languages.libraries import Libraries
from graders.languages.profile import Profile, Recognition
from graders.languages.prolog.history import HISTORY
from graders.languages.prolog.syntax import GRAMMAR, STRUCTURE

PROFILE = Profile(
    name="prolog",
    grammar=GRAMMAR,
    mutation=None,
    recognition=Recognition(in_prose=r"(?i:\bprolog\b)", signs=None),
    structure=STRUCTURE,
    fragments=None,
    diagnosis=Diagnosis(),
    standard_imports=None,
    libraries=Libraries(missing=(r"error: source_sink `library\(([^)]+)",)),
    history=HISTORY,
    convention=None,
    form=None,
    harness=None,
    frameworks=(),
)
