"""The part of a deep check that compares the models' answers with each other, and likewise the problems."""

from graders.model.finding import FindingKind
from graders.workspace.auditing.duplicates import duplicates
from graders.workspace.auditing.suspects import suspect_answers
from store import findings, problem_results, problems, wrong_answers
from store.database import Database
from store.filters import Filter


def find_suspects_and_duplicates(database: Database, selection: Filter) -> None:
    """Replaces the selected problems' findings of suspect answers and duplicates, in one write at the end."""
    with database.read() as session:
        selected = problem_results.ids(session, selection)
        suspects = {
            problem_id: suspect
            for problem_id in wrong_answers.problem_ids(session, selection)
            if (problem := problems.get(session, problem_id))
            if (suspect := suspect_answers(problem, wrong_answers.of_problem(session, problem_id)))
        }
        copies = dict(duplicates(session, selected)) if selected else {}
    with database.write() as session:
        findings.replace_all(session, selected, FindingKind.SUSPECT_ANSWER, suspects)
        findings.replace_all(session, selected, FindingKind.DUPLICATE, copies)
