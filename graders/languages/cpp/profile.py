"""The profile of C++, which gathers what the files beside it declare."""

from functools import partial
from pathlib import Path

from graders.languages.c import profile as c
from graders.languages.c.imports import add, find
from graders.languages.c.testing import CONVENTION, FORM
from graders.languages.cpp.frameworks import FRAMEWORKS
from graders.languages.cpp.history import HISTORY
from graders.languages.cpp.libraries import LIBRARIES
from graders.languages.cpp.syntax import FRAGMENTS, GRAMMAR, MUTATION, STRUCTURE
from graders.languages.diagnosis import Diagnosis
from graders.languages.imports import StandardImports
from graders.languages.profile import Profile, Recognition

PROFILE = Profile(
    name="cpp",
    grammar=GRAMMAR,
    mutation=MUTATION,
    recognition=Recognition(
        in_prose=r"(?i:\bc\+\+|\bcpp\b)",
        signs=r"^#include ?<\w+>|\bstd::\w+[<( ].*;$|^using namespace ",
        superset_of="c",
        also_compiles="c",
        extends_others=c.PROFILE.recognition.extends_others,
        header_suffix="h",
    ),
    structure=STRUCTURE,
    fragments=FRAGMENTS,
    diagnosis=Diagnosis(misreads_unknown_types=True, recovers=False),
    standard_imports=StandardImports(
        table=Path(__file__).with_name("imports.toml"),
        inherits="c",
        add=add,
        find=partial(find, built_in="<stdbool.h>"),
        finds_all=True,
    ),
    libraries=LIBRARIES,
    history=HISTORY,
    convention=CONVENTION,
    form=FORM,
    harness=None,
    frameworks=FRAMEWORKS,
)
