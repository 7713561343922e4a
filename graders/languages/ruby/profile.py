"""The profile of Ruby, which gathers what the files beside it declare."""

from graders.languages.diagnosis import Diagnosis
from graders.languages.profile import Profile, Recognition
from graders.languages.ruby.frameworks import FRAMEWORKS
from graders.languages.ruby.history import HISTORY
from graders.languages.ruby.libraries import LIBRARIES
from graders.languages.ruby.syntax import GRAMMAR, STRUCTURE
from graders.languages.ruby.testing import CONVENTION, FORM

PROFILE = Profile(
    name="ruby",
    grammar=GRAMMAR,
    mutation=None,
    recognition=Recognition(
        in_prose=r"\bRuby\b", signs=r"^def \w+[?!]?(?:\(.*\))?$(?=\n +\S)(?s:.{1,2000}?)^end$"
    ),
    structure=STRUCTURE,
    fragments=None,
    diagnosis=Diagnosis(unknown_name=r"undefined local variable or method [`'](\w+)'"),
    standard_imports=None,
    libraries=LIBRARIES,
    history=HISTORY,
    convention=CONVENTION,
    form=FORM,
    harness=None,
    frameworks=FRAMEWORKS,
)
