"""The two exports in the shape of MultiCodeIF's own script."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from graders.benchmarks.exports import Export, ExportSource
from graders.benchmarks.multicodeif.reading import Constraint
from graders.files.atomic import Content, path_segment
from graders.files.formats import json_document
from graders.model.rounds import is_round
from graders.model.sample import Case
from graders.model.score import Entrant, Score
from graders.model.status import Status


def _aggregate(source: ExportSource) -> Iterator[tuple[Path, Content]]:
    scores = source.scores
    document = {
        "/".join(place): {
            **{cell.group: _entry(score) for cell, score in scores.of(entrant).items()},
            "overall": _entry(scores.overall[entrant]),
        }
        for entrant, place in _places(scores.overall).items()
    }
    yield source.path, json_document(document)


def _details(source: ExportSource) -> Iterator[tuple[Path, Content]]:
    places = _places(source.scores.overall)
    for (entrant, group), members in groupby(source.cases, _file_of):
        path = source.path.joinpath(*map(path_segment, (*places[entrant], f"{group}_compilation.json")))
        yield path, json_document([_detail(case) for case in members])


AGGREGATE = Export(
    "aggregate", "MultiCodeIF's scores by model and constraint", "compilation_results.json", _aggregate
)
DETAILS = Export("details", "MultiCodeIF's folder of per-reply results", "compilation_details", _details)


def _file_of(case: Case) -> tuple[Entrant, str]:
    return Entrant(case.sample.benchmark, case.sample.variant, case.sample.model), case.sample.group


def _places(entrants: Iterable[Entrant]) -> dict[Entrant, tuple[str, ...]]:
    """Returns the parts of each entrant's name in an export: its model, perhaps after its variant.

    A round is always included. Another variant is included only if the model has several.
    """
    entrants = list(entrants)
    plain = Counter(entrant.model for entrant in entrants if not is_round(entrant.variant))
    return {
        entrant: (entrant.variant, entrant.model)
        if is_round(entrant.variant) or (entrant.variant and plain[entrant.model] > 1)
        else (entrant.model,)
        for entrant in entrants
    }


def _entry(score: Score) -> dict[str, Any]:
    beside = {
        "ungraded": score.ungraded,
        "pending": score.pending,
        "unpaired": score.unpaired,
        "coverage": score.coverage,
        "overridden": score.overridden,
    }
    return {"total": score.total, "matched": score.passed, "score": score.passed / score.total} | {
        name: value for name, value in beside.items() if value
    }


def _detail(case: Case) -> dict[str, Any]:
    problem, is_pending = case.problem, case.sample.status == Status.PENDING
    passed = case.sample.status == Status.PASSED
    code = "\n".join(case.evidence.files.values()).rstrip("\n")
    asked = Constraint.of(problem.details) if problem else Constraint(category="", constraint="")
    return {
        "id": case.sample.position,
        "category": asked.category,
        "constraint": asked.constraint,
        "prompt": problem.prompt if problem else case.reply.prompt,
        "answer": problem.reference if problem else "",
        "generated_code": code,
        "is_matched": passed,
        "error_message": "" if passed else "Not graded yet" if is_pending else case.diagnosis,
        **({"overridden": True} if case.sample.overridden else {}),
    }
