"""The profile of Swift, which gathers what the files beside it declare."""

from pathlib import Path

from graders.languages.diagnosis import Diagnosis
from graders.languages.imports import StandardImports, statements
from graders.languages.libraries import Libraries
from graders.languages.profile import Profile, Recognition
from graders.languages.swift.history import HISTORY
from graders.languages.swift.syntax import FRAGMENTS, GRAMMAR, STRUCTURE
from graders.languages.swift.testing import CONVENTION, FORM

PROFILE = Profile(
    name="swift",
    grammar=GRAMMAR,
    mutation=None,
    recognition=Recognition(in_prose=r"\bSwift\b", signs=None),
    structure=STRUCTURE,
    fragments=FRAGMENTS,
    diagnosis=Diagnosis(),
    standard_imports=StandardImports(
        table=Path(__file__).with_name("imports.toml"), add=statements("import {}")
    ),
    libraries=Libraries(
        missing=(
            r"error: no such module '([^']+)",
            # Foundation has these only on Apple's systems.
            r"error: .*?'(URLSession|URLRequest|(?:HTTP)?URLResponse)\w*'",
        )
    ),
    history=HISTORY,
    convention=CONVENTION,
    form=FORM,
    harness=None,
    frameworks=(),
)
