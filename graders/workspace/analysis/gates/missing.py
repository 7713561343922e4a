"""Finds what a gate expects but is missing: replies to problems, and samples that the filter names."""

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

    In a benchmark, only the groups that the entrant answers are expected. A table's datasets count in full.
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
    """Says which names in a filter select no sample or, if all do, which select none for a named model."""
    named = [term for term in selection.only(*_NAMING_KEYS).terms if not term.negated]
    models_of = {
        Term(term.key, (value,)): models
        for term in named
        for value, models in _models_by_value(session, selection, term)
    }
    unmet = [str(term) for term, models in models_of.items() if not models]
    if not unmet:
        other_terms = [term for term in models_of if term.key != "model"]
        unmet = [
            f"{term} {other_term}"
            for term in models_of
            if term.key == "model"
            for other_term in other_terms
            if models_of[term].isdisjoint(models_of[other_term])
        ]
    return [f"no sample has {terms}." for terms in unmet]


def _models_by_value(session: Session, selection: Filter, term: Term) -> Iterator[tuple[Value, set[str]]]:
    """Yields each value of a term with the models that have a selected sample of it."""
    column = "key" if term.key == "id" else FACET_KEYS[term.key][0]
    pairs = tallies.distinct(session, selection, "model", column)
    # This key also matches the name of a benchmark file, which is stored as the dataset.
    if term.key == "benchmark":
        pairs = [*pairs, *tallies.distinct(session, selection, "model", "dataset")]
    by_text: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for model, text in pairs:
        by_text[text.lower()].append((model, text))
    for value in term.values:
        candidates = pairs if value.is_pattern else by_text[value.text.lower()]
        yield value, {model for model, text in candidates if value.matches(text)}
