"""The profile of R, which gathers what the files beside it declare."""

from graders.languages.diagnosis import Diagnosis
from graders.languages.libraries import Libraries
from graders.languages.profile import PROGRAM_WORD, Profile, Recognition
from graders.languages.r.history import HISTORY
from graders.languages.r.syntax import GRAMMAR, STRUCTURE
from graders.languages.r.testing import CONVENTION, FORM

PROFILE = Profile(
    name="r",
    grammar=GRAMMAR,
    mutation=None,
    recognition=Recognition(in_prose=rf"\b(?:in|using) R(?![\w+#/&-])|\bR {PROGRAM_WORD}", signs=None),
    structure=STRUCTURE,
    fragments=None,
    diagnosis=Diagnosis(unknown_name=r"""(?:object ['‘]|could not find function ["“])([\w.]+)"""),
    standard_imports=None,
    libraries=Libraries(missing_at_run_time=r"there is no package called .([\w.]+)"),
    history=HISTORY,
    convention=CONVENTION,
    form=FORM,
    harness=None,
    frameworks=(),
)
