"""Chooses the flaws and findings that the HTML report shows."""

from typing import NamedTuple

from graders.model.finding import Finding, FindingKind
from graders.model.problem_results import ProblemResults
from graders.workspace.exporting.selected import Selected
from store import findings, problem_results
from store.database import Session
from store.filters import Filter, where

_MOST_PROBLEMS = 50
"""The most problems that are listed for each kind of finding."""
_MOST_FINDINGS = 5
"""The most findings of one kind that are shown for a problem."""


class ListedProblem(NamedTuple):
    problem: ProblemResults
    findings: list[Finding]


class FindingSection(NamedTuple):
    kind: FindingKind | None
    """The kind of finding, or None in the section of the flawed problems."""
    total: int
    listed: list[ListedProblem]


def is_audited(session: Session, selection: Filter) -> bool:
    """Returns whether a check has left a flaw, a finding or a count of mutants on any selected problem."""
    return bool(
        findings.problem_counts(session, selection)
        or findings.strengths(session, selection)
        or problem_results.ids(session, selection & where("flawed", "yes"))
    )


def sections(source: Selected) -> list[FindingSection]:
    """Returns the flawed problems and those with each kind of finding, the weakest tests first."""
    kinds = findings.problem_counts(source.session, source.filter)
    return [section for kind in (None, *kinds) if (section := _section(source, kind)).total]


def _section(source: Selected, kind: FindingKind | None) -> FindingSection:
    selection = source.filter & (where("finding", kind) if kind else where("flawed", "yes"))
    ids = problem_results.ids(source.session, selection, weakest_first=True)
    problems = problem_results.read(source.session, ids[:_MOST_PROBLEMS], selection.scope)
    listed = []
    for problem_id in ids[:_MOST_PROBLEMS]:
        of_kind = [
            finding for finding in findings.of_problem(source.session, problem_id) if finding.kind == kind
        ]
        listed.append(ListedProblem(problems[problem_id], of_kind[:_MOST_FINDINGS]))
    return FindingSection(kind, len(ids), listed)
