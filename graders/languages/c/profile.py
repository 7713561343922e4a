"""The profile of C, which gathers what the files beside it declare."""

from pathlib import Path

from graders.languages.c.history import HISTORY
from graders.languages.c.imports import add, find
from graders.languages.c.libraries import LIBRARIES
from graders.languages.c.syntax import FRAGMENTS, GRAMMAR, MUTATION, STRUCTURE
from graders.languages.c.testing import CONVENTION, FORM
from graders.languages.diagnosis import Diagnosis
from graders.languages.imports import StandardImports
from graders.languages.profile import PROGRAM_WORD, Profile, Recognition

PROFILE = Profile(
    name="c",
    grammar=GRAMMAR,
    mutation=MUTATION,
    recognition=Recognition(
        in_prose=rf"(?:\b(?:in|using|ANSI|[Aa]) C|\bC(?= {PROGRAM_WORD})|\bC(?:89|99|11|17))(?![\w+#/-])",
        signs=r"^#include ?<[\w/]+\.h>",
        extends_others=r'#include ?[<"](?:node|node_api|napi|nan|v8|Python|jni|ruby|lua)\.h',
        header_suffix="h",
    ),
    structure=STRUCTURE,
    fragments=FRAGMENTS,
    diagnosis=Diagnosis(misreads_unknown_types=True, recovers=False),
    standard_imports=StandardImports(
        table=Path(__file__).with_name("imports.toml"), add=add, find=find, finds_all=True
    ),
    libraries=LIBRARIES,
    history=HISTORY,
    convention=CONVENTION,
    form=FORM,
    harness=None,
    frameworks=(),
)
