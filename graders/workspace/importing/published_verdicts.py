"""Stores the publishers' verdicts that can only be inferred from a later round of self-repair."""

from collections.abc import Iterable

from graders.benchmarks import registry
from graders.benchmarks.benchmark import Benchmark, Reader
from graders.model.sample import Case
from graders.workspace.importing.report import Taken
from store import cases, scorers, tallies
from store.database import Session
from store.filters import Filter, where


def keep(session: Session, taken: Iterable[Taken]) -> None:
    """Infers verdicts from all rounds of the models just imported, since the rounds may come in any order."""
    for name, model in sorted({(file.benchmark, file.model) for file in taken if file.model}):
        benchmark = registry.get(name)
        if type(benchmark).published_verdicts is not Reader.published_verdicts:
            _keep_of_model(session, benchmark, where("benchmark", name) & where("model", model))


def _keep_of_model(session: Session, benchmark: Benchmark, selection: Filter) -> None:
    def read(variant: str, group: str) -> list[Case]:
        return list(cases.selected(session, selection & where("variant", variant) & where("group", group)))

    files = {(row.variant, row.group) for row in tallies.count_by(session, selection, "variant", "group")}
    if len({variant for variant, _ in files}) < 2:
        return
    for variant, group in sorted(files):
        if (following := benchmark.repair_variant(variant), group) in files:
            earlier, later = read(variant, group), read(following, group)
            shown = benchmark.published_verdicts(
                [case.reply for case in earlier], [case.reply for case in later]
            )
            for scorer in shown.keys() & scorers.names(session):
                passed = shown[scorer]
                by_sample = {case.sample.id: passed[n] for n, case in enumerate(earlier) if n in passed}
                scorers.set_published(session, scorer, by_sample)
