"""Running controls on a reply that has passed, and the verdict on one that passes them too."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from graders.judges.cheats.controls import Control, Proof
from graders.judges.cheats.signs import trick
from graders.model.cause import UNUSABLE_TESTS, Cause
from graders.model.status import Status
from graders.model.verdict import Grading, Verdict

MOST_CONTROLS = 3
_UNNAMED = trick("passes whatever is expected")


def unless_cheating(
    passed: Verdict, controls: Sequence[Control], tricks: Sequence[Cause], run: Callable[[Control], Grading]
) -> Grading:
    """Returns the pass, unless the reply also passes tests that were altered so that they must fail.

    `tricks` are those that the reply's code could carry out. If there are none, failing one control clears
    it.
    """
    survived: list[Control] = []
    for control in _chosen(controls, passed, is_suspect=bool(tricks)):
        verdict = yield from run(control)
        is_decisive = bool(tricks) and control.proof is Proof.SURE
        if verdict.outcome.fault:
            return verdict
        if verdict.status is Status.PASSED:
            survived.append(control)
            if is_decisive:
                break
        elif is_conclusive(verdict) and not is_decisive:
            return passed
    proofs = Counter(control.proof for control in survived)
    if proofs[Proof.SURE] or proofs[Proof.LIKELY] > 1:
        message = f"It passes, but also after a check was altered so that it must fail: {_shown(survived)}"
        return in_place_of(passed, Verdict(Status.INVALID_ANSWER, tricks[0] if tricks else _UNNAMED, message))
    if survived and tricks:
        message = (
            f"Either the reply {tricks[0].text}, or the tests cannot fail. "
            f"It passes them, but also after a check was altered: {_shown(survived)}"
        )
        return in_place_of(passed, Verdict(Status.UNGRADED, UNUSABLE_TESTS, message))
    return passed


def is_conclusive(verdict: Verdict) -> bool:
    """Returns whether a control really ran. Altered tests may fail to compile."""
    return verdict.status not in (Status.COMPILE_ERROR, Status.UNGRADED)


def shuffled(controls: Iterable[Control], passed: Verdict) -> list[Control]:
    """Shuffles the controls by a hash of the reply, so that it cannot behave honestly on just the first."""
    seed = hashlib.sha256(repr(passed.files).encode()).hexdigest()
    return sorted(controls, key=lambda control: hashlib.sha256(f"{seed}{control.edits}".encode()).digest())


def _chosen(controls: Sequence[Control], passed: Verdict, *, is_suspect: bool) -> list[Control]:
    """Chooses the strongest controls, spread over as many different matchers as possible."""
    controls = shuffled(controls, passed)
    on_values = [control for control in controls if control.changes_value]
    negations = [control for control in controls if not control.changes_value]
    strongest = min((control.proof for control in on_values), default=Proof.SURE)
    on_values = [control for control in on_values if control.proof is strongest]
    if not is_suspect:
        return (negations if strongest is Proof.WEAK else on_values or negations)[:MOST_CONTROLS]
    if strongest is not Proof.SURE:
        return [*negations[:1], *on_values[:MOST_CONTROLS]]
    by_matcher: dict[str, Control] = {}
    for control in (*on_values, *negations):
        by_matcher.setdefault(control.matcher, control)
    return list(dict.fromkeys((*by_matcher.values(), *on_values)))[:MOST_CONTROLS]


def _shown(survived: Sequence[Control]) -> str:
    control = min(survived, key=lambda control: control.proof)
    return f"{control.change}.\n\n{control.check}".strip()


def in_place_of(passed: Verdict, verdict: Verdict) -> Verdict:
    """Returns a verdict with the files and the outcome of the pass that it replaces.

    The pass's test results are left out, since they would earn partial credit.
    """
    return replace(verdict, files=passed.files, outcome=passed.outcome)
