"""Tables whose verdicts are given, so that nothing has to run."""

from graders.model.attempt import Attempt
from graders.model.finding import Finding, FindingKind, Strength
from store import attempts, findings
from tests.support import cases, take, write_lines

_STATUSES = {"+": "passed", "-": "wrong_answer", "t": "timeout", "?": "ungraded"}
MARKS = {
    "ash": {"easy": "++", "hard": "--", "split": "++", "mixed": "+-t?.", "waiting": "?."},
    "birch": {"easy": "++", "hard": "-t", "split": "--", "mixed": "+-"},
}
"""For each model and problem, a character for each sample. A dot is pending."""
DIFF = "@@ -1,2 +1,2 @@\n def f(n):\n-    return n <= 3\n+    return n < 3"


def populate(database, folder, marks=MARKS):
    """Returns the problems' ids in the database by their own."""
    for model, problems in marks.items():
        rows = [
            {
                "id": key,
                "prompt": f"Do the {key} thing.",
                "response": f"n = {n}",
                "tests": f"assert f('{key}')",
            }
            for key, own in problems.items()
            for n in range(len(own))
        ]
        take(database, write_lines(folder / model / "tasks.jsonl", rows), model=model)
    samples, verdicts = [case.sample for case in cases(database)], []
    for sample in samples:
        if status := _STATUSES.get(marks[sample.model][sample.key][sample.n]):
            why = {} if status == "passed" else {"cause": f"a {status}", "blame": "model"}
            verdicts.append(Attempt(sample_id=sample.id, status=status, **why))
    with database.write() as session:
        attempts.record(session, verdicts)
    return {sample.key: sample.problem_id for sample in samples}


def audit(database, ids, evidence=DIFF):
    """Makes `mixed` the problem with the weakest tests, and `hard` flaky."""
    with database.write() as session:
        for key, caught in (("easy", 10), ("split", 8), ("mixed", 3)):
            findings.set_strength(session, ids[key], Strength(10, caught))
        mutant = Finding(FindingKind.SURVIVING_MUTANT, "line 2 may be changed", evidence)
        findings.replace(session, ids["mixed"], [mutant.kind], [mutant])
        findings.mark_flaky(session, ids["hard"], Finding(FindingKind.FLAKY, "3 of 5 runs passed"))
