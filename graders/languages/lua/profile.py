"""The profile of Lua, which gathers what the files beside it declare."""

from graders.languages.diagnosis import Diagnosis
from graders.languages.libraries import Libraries
from graders.languages.lua.history import HISTORY
from graders.languages.lua.syntax import GRAMMAR, STRUCTURE
from graders.languages.lua.testing import CONVENTION, FORM
from graders.languages.profile import Profile, Recognition

PROFILE = Profile(
    name="lua",
    grammar=GRAMMAR,
    mutation=None,
    recognition=Recognition(in_prose=r"(?i:\blua\b)", signs=None),
    structure=STRUCTURE,
    fragments=None,
    diagnosis=Diagnosis(),
    standard_imports=None,
    libraries=Libraries(missing_at_run_time=r"module '([\w.-]+)' not found"),
    history=HISTORY,
    convention=CONVENTION,
    form=FORM,
    harness=None,
    frameworks=(),
)
