"""The profile of TypeScript, which gathers what the files beside it declare."""

from dataclasses import replace
from functools import partial

from graders.languages.diagnosis import Diagnosis
from graders.languages.javascript import modules
from graders.languages.javascript.frameworks import frameworks_for
from graders.languages.javascript.syntax import MUTATION
from graders.languages.javascript.testing import CONVENTION, FORM
from graders.languages.profile import Profile, Recognition
from graders.languages.typescript.history import HISTORY
from graders.languages.typescript.libraries import LIBRARIES
from graders.languages.typescript.syntax import FRAGMENTS, GRAMMAR, STRUCTURE
from graders.model.kind import Kind

PROFILE = Profile(
    name="typescript",
    grammar=GRAMMAR,
    mutation=MUTATION,
    recognition=Recognition(
        in_prose=r"(?i:\btypescript\b)",
        signs=r"^(?:export )?(?:interface \w+ \{|type \w+ = |(?:async )?function \w+\(\w+\??: \w)"
        r"|^(?:const|let) \w+: \w.*;$",
        superset_of="javascript",
        runs_in_pages=True,
    ),
    structure=STRUCTURE,
    fragments=FRAGMENTS,
    diagnosis=Diagnosis(certain={Kind.DUPLICATE, Kind.MUTABILITY}),
    standard_imports=None,
    libraries=LIBRARIES,
    history=HISTORY,
    convention=CONVENTION,
    form=replace(
        FORM,
        helpers="declare const codeeval: any;",
        always_needs_helpers=True,
        module=r"(?!)",
        as_project=partial(modules.as_project, "ts", {}),
    ),
    harness=None,
    frameworks=frameworks_for("ts", "-ts", r"(?!(?:.*/)?node_modules/).*\.[cm]?tsx?|package\.json"),
)
