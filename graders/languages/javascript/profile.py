"""The profile of JavaScript, which gathers what the files beside it declare."""

from graders.languages.diagnosis import Diagnosis
from graders.languages.javascript.frameworks import FRAMEWORKS
from graders.languages.javascript.history import HISTORY
from graders.languages.javascript.libraries import LIBRARIES
from graders.languages.javascript.syntax import FRAGMENTS, GRAMMAR, MUTATION, STRUCTURE
from graders.languages.javascript.testing import CONVENTION, FORM
from graders.languages.profile import Profile, Recognition

PROFILE = Profile(
    name="javascript",
    grammar=GRAMMAR,
    mutation=MUTATION,
    recognition=Recognition(
        in_prose=r"(?i:\bjavascript\b|\bnode\.?js\b)",
        signs=r"^(?:export (?:default )?)?(?:async )?function\*? \w+\([^$\n]*\{$|^(?:const|let"
        r"|var) .*(?:\brequire\(|=> )"
        r"|^import .* from ['\"]|^module\.exports\b|^[ \t]*+console\.log\(",
        runs_in_pages=True,
    ),
    structure=STRUCTURE,
    fragments=FRAGMENTS,
    diagnosis=Diagnosis(unknown_name=r"ReferenceError: ([\w$]+) is not defined"),
    standard_imports=None,
    libraries=LIBRARIES,
    history=HISTORY,
    convention=CONVENTION,
    form=FORM,
    harness=None,
    frameworks=FRAMEWORKS,
)
