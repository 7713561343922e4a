"""The profile of Python, which gathers what the files beside it declare."""

from graders.languages.profile import Profile, Recognition
from graders.languages.python.diagnosis import DIAGNOSIS
from graders.languages.python.frameworks import FRAMEWORKS
from graders.languages.python.history import HISTORY
from graders.languages.python.libraries import LIBRARIES
from graders.languages.python.syntax import FRAGMENTS, GRAMMAR, MUTATION, STRUCTURE
from graders.languages.python.testing import CONVENTION, HARNESS

PROFILE = Profile(
    name="python",
    grammar=GRAMMAR,
    mutation=MUTATION,
    recognition=Recognition(
        in_prose=r"(?i:\bpython[23]?\b)",
        signs=r"^[ \t]*+(?:async )?def \w+\(.*\)(?: ->.*)?:[ \t]*$|^class \w+(?:\(.*\))?:$"
        r"|^from [\w.]+ import \w",
    ),
    structure=STRUCTURE,
    fragments=FRAGMENTS,
    diagnosis=DIAGNOSIS,
    standard_imports=None,
    libraries=LIBRARIES,
    history=HISTORY,
    convention=CONVENTION,
    form=None,
    harness=HARNESS,
    frameworks=FRAMEWORKS,
)
