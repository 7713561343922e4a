"""The profile of Bash, which gathers what the files beside it declare."""

from graders.languages.bash.history import HISTORY
from graders.languages.bash.syntax import GRAMMAR, STRUCTURE
from graders.languages.bash.testing import CONVENTION, FORM
from graders.languages.diagnosis import Diagnosis
from graders.languages.profile import Profile, Recognition

PROFILE = Profile(
    name="bash",
    grammar=GRAMMAR,
    mutation=None,
    recognition=Recognition(in_prose=r"(?i:\bbash\b)", signs=None, is_shell=True),
    structure=STRUCTURE,
    fragments=None,
    diagnosis=Diagnosis(exits_with_errors=True),
    standard_imports=None,
    libraries=None,
    history=HISTORY,
    convention=CONVENTION,
    form=FORM,
    harness=None,
    frameworks=(),
)
