"""The profile of Perl, which gathers what the files beside it declare."""

from graders.languages.diagnosis import Diagnosis
from graders.languages.libraries import Libraries
from graders.languages.perl.history import HISTORY
from graders.languages.perl.syntax import GRAMMAR, STRUCTURE
from graders.languages.perl.testing import CONVENTION, FORM
from graders.languages.profile import Profile, Recognition

PROFILE = Profile(
    name="perl",
    grammar=GRAMMAR,
    mutation=None,
    recognition=Recognition(in_prose=r"(?i:\bperl\b)", signs=None),
    structure=STRUCTURE,
    fragments=None,
    diagnosis=Diagnosis(),
    standard_imports=None,
    libraries=Libraries(
        missing=(r"^Can't locate (\S+)\.pm in @INC",),
        missing_at_run_time=r"^Can't locate ([\w/]+)\.pm in @INC",
    ),
    history=HISTORY,
    convention=CONVENTION,
    form=FORM,
    harness=None,
    frameworks=(),
)
