"""What a gate expects and does not find: replies to problems, and samples of what the filter names."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from operator import attrgetter

from graders.benchmarks.registry import TABLES
from graders.model.score import Cell, Entrant
from graders.workspace.analysis.coverage import Coverage
from graders.workspace.analysis.gates.evidence import GateEvidence
from store import queries, tallies
from store.database import Session
from store.filter_keys import FACET_KEYS, Value
from store.filters import CELL, Filter, Term
from store.queries import ExpectedProblem

_NAMING_KEYS = ("model", "benchmark", "variant", "group", "dataset", "lang", "level", "id")
_cell_of = attrgetter(*CELL)


def unanswered(
    session: Session, selection: Filter, evidence: Mapping[Entrant, GateEvidence], coverage: Coverage
) -> dict[Entrant, set[int]]:
    """Returns the ids of the selected problems that each entrant has no reply to.

    A benchmark's are those of the groups that the entrant answers. A table's datasets count in full.
    """
    asked: defaultdict[tuple[str, str], list[ExpectedProblem]] = defaultdict(list)
    for problem in queries.asked(session, selection, {entrant.benchmark for entrant in evidence}):
        asked[problem.benchmark, problem.dataset].append(problem)
    missing: dict[Entrant, set[int]] = {}
    for entrant, seen in evidence.items():
        cells: defaultdict[str, list[Cell]] = defaultdict(list)
        for place, dataset in {(_cell_of(sample), sample.dataset) for sample in (*seen.shown, *seen.hidden)}:
            if dataset in coverage.whole_datasets(cell := Cell(*place)):
                cells[dataset].append(cell)
        expected = set[int]()
        for dataset, answering in cells.items():
            problems = asked[entrant.benchmark, dataset]
            if entrant.benchmark == TABLES.name:
                # The filter names the samples' groups, which need not be those of their problems.
                by_group = all(coverage.shares_groups(cell, dataset) for cell in answering)
                expected.update(problem.id for problem in problems if problem.in_groups or not by_group)
            else:
                places = {(cell.group, cell.fixed_language) for cell in answering}
                expected.update(
                    problem.id for problem in problems if (problem.group, problem.language) in places
                )
        missing[entrant] = expected - {
            sample.problem_id for sample in (*seen.shown, *seen.hidden, *seen.set_aside)
        }
    return missing


def unmet_names(session: Session, selection: Filter) -> list[str]:
    """Says which names in a filter, or else which pairings of one with a named model, select nothing."""
    named = [term for term in selection.only(*_NAMING_KEYS).terms if not term.negated]
    holders = {
        Term(term.key, (value,)): models
        for term in named
        for value, models in _holders(session, selection, term)
    }
    unmet = [str(term) for term, models in holders.items() if not models]
    if not unmet:
        others = [term for term in holders if term.key != "model"]
        unmet = [
            f"{term} {other}"
            for term in holders
            if term.key == "model"
            for other in others
            if holders[term].isdisjoint(holders[other])
        ]
    return [f"no sample has {terms}." for terms in unmet]


def _holders(session: Session, selection: Filter, term: Term) -> Iterator[tuple[Value, set[str]]]:
    """Yields each value of a term with the models that have a selected sample of it."""
    column = "key" if term.key == "id" else FACET_KEYS[term.key][0]
    pairs = tallies.distinct(session, selection, "model", column)
    if term.key == "benchmark":  # which also takes the name of a benchmark file
        pairs = [*pairs, *tallies.distinct(session, selection, "model", "dataset")]
    by_text: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for model, text in pairs:
        by_text[text.lower()].append((model, text))
    for value in term.values:
        candidates = pairs if value.is_pattern else by_text[value.text.lower()]
        yield value, {model for model, text in candidates if value.matches(text)}
