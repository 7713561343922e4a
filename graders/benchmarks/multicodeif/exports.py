"""The two exports in the shape of MultiCodeIF's own script."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from graders import variants
from graders.analysis.scores import Entrant, Score, Scores
from graders.exporting.atomic import path_segment
from store.queries import Case
from store.status import Status


def aggregate(scores: Scores) -> dict[str, dict[str, dict[str, Any]]]:
    return {
        "/".join(place): {
            **{cell.group: _entry(score) for cell, score in scores.of(entrant).items()},
            "overall": _entry(scores.overall[entrant]),
        }
        for entrant, place in _places(scores.overall).items()
    }


def details(
    cases: Iterable[Case], scores: Scores, folder: Path
) -> Iterator[tuple[Path, list[dict[str, Any]]]]:
    places = _places(scores.overall)
    for (entrant, group), members in groupby(cases, _file_of):
        path = folder.joinpath(*map(path_segment, (*places[entrant], f"{group}_compilation.json")))
        yield path, [_detail(case) for case in members]


def _file_of(case: Case) -> tuple[Entrant, str]:
    return Entrant(case.sample.benchmark, case.sample.variant, case.sample.model), case.sample.group


def _places(entrants: Iterable[Entrant]) -> dict[Entrant, tuple[str, ...]]:
    """A round always stands before the model's name, and another variant where the model has two."""
    entrants = list(entrants)
    plain = Counter(entrant.model for entrant in entrants if not variants.is_round(entrant.variant))
    return {
        e: (e.variant, e.model)
        if variants.is_round(e.variant) or (e.variant and plain[e.model] > 1)
        else (e.model,)
        for e in entrants
    }


def _entry(score: Score) -> dict[str, Any]:
    beside = {
        "ungraded": score.ungraded,
        "pending": score.pending,
        "unpaired": score.unpaired,
        "coverage": score.coverage,
    }
    return {"total": score.total, "matched": score.passed, "score": score.score} | {
        name: value for name, value in beside.items() if value
    }


def _detail(case: Case) -> dict[str, Any]:
    problem, attempt = case.problem, case.attempt
    passed = case.sample.status == Status.PASSED
    code = "\n".join([attempt.code, *attempt.other_files.values()]).rstrip("\n") if attempt else ""
    return {
        "id": case.sample.position,
        "category": problem.details["category"] if problem else "",
        "constraint": problem.details["constraint"] if problem else "",
        "prompt": problem.prompt if problem else case.reply.prompt,
        "answer": problem.reference if problem else "",
        "generated_code": code,
        "is_matched": passed,
        "error_message": "" if passed else attempt.message if attempt else "Not graded yet",
    }
