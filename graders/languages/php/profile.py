"""The profile of PHP, which gathers what the files beside it declare."""

from graders.languages.diagnosis import Diagnosis
from graders.languages.libraries import Libraries
from graders.languages.php.frameworks import FRAMEWORKS
from graders.languages.php.history import HISTORY
from graders.languages.php.syntax import FRAGMENTS, GRAMMAR, STRUCTURE
from graders.languages.php.testing import CONVENTION, FORM
from graders.languages.profile import Profile, Recognition

PROFILE = Profile(
    name="php",
    grammar=GRAMMAR,
    mutation=None,
    recognition=Recognition(in_prose=r"(?i:\bphp\b)", signs=r"^<\?php|^function \w+\(\$"),
    structure=STRUCTURE,
    fragments=FRAGMENTS,
    diagnosis=Diagnosis(unknown_name=r"Call to undefined function (\w+)"),
    standard_imports=None,
    libraries=Libraries(missing_at_run_time=r"Failed opening required '[^']*?(vendor)/autoload\.php'"),
    history=HISTORY,
    convention=CONVENTION,
    form=FORM,
    harness=None,
    frameworks=FRAMEWORKS,
)
