"""The profile of Rust, which gathers what the files beside it declare."""

from pathlib import Path

from graders.languages.diagnosis import Diagnosis
from graders.languages.imports import StandardImports
from graders.languages.profile import PROGRAM_WORD, Profile, Recognition
from graders.languages.rust.frameworks import FRAMEWORKS
from graders.languages.rust.history import HISTORY
from graders.languages.rust.imports import add, find
from graders.languages.rust.libraries import LIBRARIES
from graders.languages.rust.syntax import FRAGMENTS, GRAMMAR, MUTATION, STRUCTURE
from graders.languages.rust.testing import CONVENTION, FORM
from graders.model.kind import Kind

PROFILE = Profile(
    name="rust",
    grammar=GRAMMAR,
    mutation=MUTATION,
    recognition=Recognition(
        in_prose=rf"\bRust\b|\bin rust\b|\brust {PROGRAM_WORD}",
        signs=r"^[ \t]*+(?:pub )?(?:async )?fn \w+[(<]|^use \w+::",
    ),
    structure=STRUCTURE,
    fragments=FRAGMENTS,
    diagnosis=Diagnosis(
        certain={Kind.OWNERSHIP, Kind.MUTABILITY, Kind.DUPLICATE}, names_its_imports=True, names_types=True
    ),
    standard_imports=StandardImports(table=Path(__file__).with_name("imports.toml"), add=add, find=find),
    libraries=LIBRARIES,
    history=HISTORY,
    convention=CONVENTION,
    form=FORM,
    harness=None,
    frameworks=FRAMEWORKS,
)
