"""Describing a build's progress and result to the user."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from graders.model.text import counted
from graders.workspace.building import ledger, originals, stages, writing
from graders.workspace.building.ledger import ProblemState
from graders.workspace.building.settings import Build, BuildStep
from store import tallies
from store.database import Session
from store.filters import where


def counts(session: Session, build: Build, states: Sequence[ProblemState]) -> str:
    functions = originals.selection(build.group)
    fit, given = (
        tallies.count(session, selection) for selection in (functions & where("status", "passed"), functions)
    )
    common = ledger.common_keys(states, len({state.problem.language for state in states}))
    parts = [
        f"Fit: {fit:,} of {counted(given, 'function')}.",
        f"Common to all languages: {len(common):,}." if any(state.accepted for state in states) else "",
        "The budget is spent." if stages.budget_left(build, states) == 0 else "",
    ]
    return " ".join(filter(None, parts))


def result(build: Build, states: Sequence[ProblemState]) -> str:
    """Returns the closing message of a build, which says what was written and how to import it.

    It advises a separate database, since the problems would replace CRUXEval-X problems with the same ids.
    """
    if BuildStep.WRITE not in build.steps:
        return f"What steps 1 to 3 found is in {Path(build.out, 'steps')}."
    wrote = f"Wrote {Path(build.out, 'report.md')}"
    if not any(state.accepted for state in states):
        return f"{wrote}. No problem was accepted, so there is no dataset."
    command = [
        "codeeval-tui",
        "--db",
        f"{build.group}.db",
        "import",
        str(Path(build.out, writing.PREPROCESSED)),
    ]
    return f"{wrote} and the dataset. Give it a database of its own:\n  {shlex.join(command)}"
