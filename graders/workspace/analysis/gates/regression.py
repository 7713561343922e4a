"""The gate `--fail-on-regression`, which checks that one side of a comparison is no worse than the other."""

from collections.abc import Sequence

from graders.model import statistics
from graders.model.graded_by import GradedBy
from graders.model.text import counted
from graders.workspace.analysis import comparison
from graders.workspace.analysis.comparison import ModelComparison
from graders.workspace.analysis.coverage import Coverage
from graders.workspace.analysis.gates import missing
from graders.workspace.analysis.gates.evidence import TESTED, GateEvidence, gather
from graders.workspace.analysis.gates.results import ROUNDING, GateAnswer, GateResult, undecided
from graders.workspace.analysis.matching import Tally
from store.database import Session
from store.filters import Filter

_DEPTHS: dict[str, int] = {GradedBy.SYNTAX: 1, GradedBy.COMPILE: 2} | dict.fromkeys(TESTED, 3)


def no_regression(
    session: Session, a: Filter, b: Filter, within: Filter, tolerance: float | None
) -> list[GateResult]:
    """Fails if B is significantly worse than A or, given a tolerance, if it is worse by more than that."""
    sides = [gather(session, side & within, comparison.runs_of(side)) for side in (a, b)]
    compared = comparison.of_verdicts(a, b, *(side.samples for side in sides))
    in_neither = _count_in_neither(session, sides)
    obstacles = [
        f"{name}: {text}" for name, side in zip("AB", sides, strict=True) for text in side.obstacles()
    ]
    obstacles += _mismatches(compared, in_neither)
    pairs = [*(_at_one_depth(*pair) for pair in compared.tallies), *[(Tally(), Tally())] * in_neither]
    ungraded = [f"{name}: {text}" for name, side in zip("AB", sides, strict=True) for text in side.ungraded()]
    unmet = (reason for side in sides for reason in missing.unmet_names(session, side.selection))
    return [_judge(compared, pairs, tolerance, obstacles, ungraded), *map(undecided, dict.fromkeys(unmet))]


def _count_in_neither(session: Session, sides: Sequence[GateEvidence]) -> int:
    """Counts the problems that a side should have answered, and that the other has not answered either."""
    unanswered = set[int]()
    for side in sides:
        parts = side.by_entrant()
        unanswered.update(
            *missing.unanswered(session, side.selection, parts, Coverage(session, parts)).values()
        )
    return len(unanswered - {sample.problem_id for side in sides for sample in (*side.shown, *side.hidden)})


def _mismatches(compared: ModelComparison, in_neither: int) -> list[str]:
    """Says in what ways the two sides differ in their problems, or in how deeply those were graded."""
    depths = [(_depth(a), _depth(b)) for a, b in compared.tallies if a.ways and b.ways]
    counts = {
        "only in A.": compared.only_a,
        "only in B.": compared.only_b,
        "with the same id on both sides, but other tests.": compared.other_tests,
        "without a reply on either side.": in_neither,
        "graded less deeply in A than in B.": sum(a < b for a, b in depths),
        "graded less deeply in B than in A.": sum(b < a for a, b in depths),
    }
    return [f"{counted(count, 'problem')} {text}" for text, count in counts.items() if count]


def _depth(tally: Tally) -> int:
    return min((_DEPTHS[way] for way in tally.ways), default=0)


def _at_one_depth(a: Tally, b: Tally) -> tuple[Tally, Tally]:
    """Takes the passes of the side that was graded less deeply as undecided, since they may yet fail."""

    def against(tally: Tally, opposite: Tally) -> Tally:
        is_shallower = _depth(tally) < _depth(opposite)
        return tally._replace(passed=0, undecided=tally.undecided + tally.passed) if is_shallower else tally

    return against(a, b), against(b, a)


def _judge(
    compared: ModelComparison,
    pairs: Sequence[tuple[Tally, Tally]],
    tolerance: float | None,
    obstacles: Sequence[str],
    ungraded: Sequence[str],
) -> GateResult:
    worst = [b.bounds[0] - a.bounds[1] for a, b in pairs]
    best = [b.bounds[1] - a.bounds[0] for a, b in pairs]

    def is_regression(differences: Sequence[float]) -> bool:
        if tolerance is not None:
            return sum(differences) / len(differences) < -tolerance - ROUNDING
        if compared.has_repeats:
            return statistics.mean_interval(differences)[1] < 0
        return statistics.is_significant_drop(differences.count(1), differences.count(-1))

    low, high = (f"{100 * sum(differences) / len(differences):+.1f}" for differences in (worst, best))
    change = f"B is {low if worst == best else f'{low} to {high}'} points from A"
    limit = "a significant drop" if tolerance is None else f"a drop of more than {100 * tolerance:g} points"
    if is_regression(best):
        return GateResult(GateAnswer.FAILED, f"{change}, which is {limit}.")
    # A wider spread can hide a drop, so the worst case may look fine though the known verdicts show a drop.
    if is_regression(worst) or (worst != best and tolerance is None and compared.is_significant_drop):
        return undecided(f"{change}, which may be {limit}.", [*obstacles, *ungraded])
    if not compared.shared:
        return undecided("no problem has a verdict on both sides.", [*obstacles, *ungraded])
    if obstacles:
        return undecided(f"{change}, but the comparison is not complete and like for like.", obstacles)
    return GateResult(GateAnswer.PASSED, f"{change}, which is not {limit}.")
