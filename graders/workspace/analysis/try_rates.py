"""Computes the pass rates after one try and after two, from a variant and the round that repairs it."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

from graders.benchmarks.benchmark import Benchmark
from graders.model.rounds import is_repair
from graders.model.score import Entrant, Scores
from graders.model.tries import TryRates
from store import tries
from store.database import Session
from store.filters import Filter, where


def fill(session: Session, selection: Filter, benchmark: Benchmark, scores: Scores) -> None:
    """Sets `try_rates` on the scores of the selected first tries. The filter need not select second tries."""
    of_benchmark = where("benchmark", benchmark.name)
    selected = tries.by_place(session, selection & of_benchmark)
    firsts = {place: first for place, first in selected.items() if not is_repair(place.cell.variant)}
    if not firsts:
        return
    models = where("model", *{place.cell.model for place in firsts})
    rounds = where("variant", *{benchmark.repair_variant(place.cell.variant) for place in firsts})
    seconds = tries.by_place(session, of_benchmark & models & rounds)
    samples = Counter((place.cell, place.key) for place in firsts)
    for place, first in firsts.items():
        repairing = replace(place.cell, variant=benchmark.repair_variant(place.cell.variant))
        second = seconds.get(place._replace(cell=repairing))
        for score in (scores.cells[place.cell], scores.overall[Entrant.of(place.cell)]):
            score.try_rates = score.try_rates or TryRates()
            score.try_rates.add(first, second, Fraction(1, samples[place.cell, place.key]))
