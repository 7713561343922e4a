"""The profile of Julia, which gathers what the files beside it declare."""

from graders.languages.diagnosis import Diagnosis
from graders.languages.julia.history import HISTORY
from graders.languages.julia.syntax import GRAMMAR, STRUCTURE
from graders.languages.julia.testing import CONVENTION, FORM
from graders.languages.libraries import Libraries
from graders.languages.profile import Profile, Recognition

PROFILE = Profile(
    name="julia",
    grammar=GRAMMAR,
    mutation=None,
    recognition=Recognition(in_prose=r"\bJulia\b", signs=None),
    structure=STRUCTURE,
    fragments=None,
    diagnosis=Diagnosis(),
    standard_imports=None,
    libraries=Libraries(missing_at_run_time=r"ArgumentError: Package (\w+) not found"),
    history=HISTORY,
    convention=CONVENTION,
    form=FORM,
    harness=None,
    frameworks=(),
)
