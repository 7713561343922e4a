"""The gate `--fail-under`, which checks that scores reach a minimum."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from graders.model.score import Cell, Entrant
from graders.model.text import counted
from graders.workspace.analysis.coverage import Coverage
from graders.workspace.analysis.gates import missing
from graders.workspace.analysis.gates.evidence import TESTED, GateEvidence, gather, ways_of
from graders.workspace.analysis.gates.predecessors import Predecessor, predecessors
from graders.workspace.analysis.gates.results import ROUNDING, GateAnswer, GateResult, undecided
from graders.workspace.analysis.matching import Tally, problem_of
from store.database import Session
from store.filters import Filter
from store.queries import Judged


def at_least(session: Session, selection: Filter, least: float) -> list[GateResult]:
    """Checks that the overall score of each selected model, on each benchmark, is at least `least`."""
    evidence = gather(session, selection).by_entrant()
    if not evidence:
        return [undecided("no sample matches.")]
    coverage = Coverage(session, evidence)
    unanswered = missing.unanswered(session, selection, evidence, coverage)
    before = predecessors(session, selection, {entrant.model for entrant in evidence}, coverage)
    findings = [
        _judge(entrant, seen, len(unanswered[entrant]), before.get(entrant.model, Predecessor("")), least)
        for entrant, seen in evidence.items()
    ]
    for model, predecessor in before.items():
        lacking = {Entrant(cell.benchmark, cell.variant, model) for cell in predecessor.lacking}
        findings += [
            undecided(f"{entrant.title} has no score.", list(_lacking_groups(entrant, predecessor)))
            for entrant in sorted(lacking)
            if entrant not in evidence
        ]
    return [*findings, *map(undecided, missing.unmet_names(session, selection))]


def _judge(
    entrant: Entrant, evidence: GateEvidence, unanswered: int, before: Predecessor, least: float
) -> GateResult:
    obstacles = [*evidence.obstacles(), *_lacking_groups(entrant, before)]
    if unanswered:
        obstacles.append(f"{counted(unanswered, 'problem')} without a reply.")
    ways = ways_of(evidence.shown)
    if ways and not ways.keys() & TESTED and entrant.sheet in before.tested:
        obstacles.append(f"Its samples were only compiled, and those of {before.model} were tested.")
    tallies = _tallies(evidence.samples)
    if not any(tally.passed or tally.failed for tally in tallies):
        obstacles.append("No sample has a verdict.")
    absent = unanswered + sum(before.lacking[cell] for cell in _cells_on(entrant, before))
    bounds = [tally.bounds for tally in (*tallies, *[Tally()] * absent)]
    worst, best = (math.fsum(ends) / len(bounds) for ends in zip(*bounds, strict=True))
    figure = f"{worst:.2%}" if worst == best else f"{worst:.2%} to {best:.2%}"
    reason = f"{entrant.title} scores {figure}; it needs {least:.2%}."
    if best < least - ROUNDING:
        return GateResult(GateAnswer.FAILED, reason)
    if worst < least - ROUNDING:
        obstacles += evidence.ungraded()
    return undecided(reason, obstacles) if obstacles else GateResult(GateAnswer.PASSED, reason)


def _tallies(samples: Sequence[Judged]) -> list[Tally]:
    problems: defaultdict[object, list[Judged]] = defaultdict(list)
    for sample in samples:
        problems[problem_of(sample)].append(sample)
    return list(map(Tally.of, problems.values()))


def _cells_on(entrant: Entrant, before: Predecessor) -> list[Cell]:
    """Returns the predecessor's cells that an entrant lacks, on its own benchmark and variant."""
    return sorted(cell for cell in before.lacking if Entrant.of(cell).sheet == entrant.sheet)


def _lacking_groups(entrant: Entrant, before: Predecessor) -> Iterator[str]:
    for cell in _cells_on(entrant, before):
        problems = counted(before.lacking[cell], "problem")
        yield f"{problems} without a reply in the group {cell.label}, which {before.model} has."
