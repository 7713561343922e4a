"""The profile of CoffeeScript, which gathers what the files beside it declare."""

from graders.languages.coffeescript.history import HISTORY
from graders.languages.coffeescript.syntax import GRAMMAR, STRUCTURE
from graders.languages.diagnosis import Diagnosis
from graders.languages.profile import Profile, Recognition

PROFILE = Profile(
    name="coffeescript",
    grammar=GRAMMAR,
    mutation=None,
    recognition=Recognition(in_prose=r"(?i:\bcoffeescript\b)", signs=None),
    structure=STRUCTURE,
    fragments=None,
    diagnosis=Diagnosis(),
    standard_imports=None,
    libraries=None,
    history=HISTORY,
    convention=None,
    form=None,
    harness=None,
    frameworks=(),
)
