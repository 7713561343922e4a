"""Reads the rules and rubrics that a benchmark file gives its problems, and makes scorers of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from graders.benchmarks.declaration import BenchmarkSpec, key_error
from graders.files.entries import Entry
from graders.model.cause import Cause
from graders.model.errors import UserError
from graders.model.status import Blame, Status
from graders.model.verdict import Verdict
from graders.scorers.rubric import Rubric
from graders.scorers.rules import AnyRule, RuleScorer
from graders.scorers.scorer import Scorer, Submission, require_name

RULES, RUBRIC = "rules", "rubric"
"""The scorers' names, which are also those of the columns in which a row has its own."""

Tables = list[dict[str, Any]]


@dataclass
class _Unstated(Scorer):
    """A placeholder scorer for a row whose cell is empty, so that there is nothing to pass or fail."""

    name: str

    def grade(self, submission: Submission) -> Verdict:
        return Verdict(
            Status.UNGRADED, Cause(f"no {self.name}", Blame.DATASET), f"Its row has no {self.name}."
        )


def require_valid(declaration: BenchmarkSpec) -> None:
    """Raises BadFileError, which names the first rule or rubric of the file itself that is wrong."""
    if mistake := _mistake(declaration.rules):
        raise key_error("rules", mistake)
    for name, text in declaration.rubrics.items():
        try:
            require_name(name)
        except UserError as error:
            raise key_error("rubrics", str(error)) from error
        if name == RULES or (name == RUBRIC and declaration.columns.rubric):
            raise key_error(f"rubrics.{name}", "the file's other scorer has that name")
        if not text.strip():
            raise key_error(f"rubrics.{name}", "it is empty. Write what a reply has to do in order to pass")


def of_row(declaration: BenchmarkSpec, entry: Entry) -> dict[str, Any]:
    """Returns a row's `rules` and `rubrics`: those that the file gives all rows, and the row's own."""
    paths, fields = declaration.columns.paths(), dict[str, Any]()
    if declaration.rules or paths.get(RULES):
        row_rules = _without_nulls(entry.data(paths[RULES][0]) or []) if paths.get(RULES) else []
        listed = row_rules if isinstance(row_rules, list) else [row_rules]
        if mistake := _mistake(listed):
            raise entry.error(f"in `{paths[RULES][0]}`, {mistake}")
        fields["rules"] = [*declaration.rules, *listed]
    own_rubric = {RUBRIC: entry.text(paths[RUBRIC][0])} if paths.get(RUBRIC) else {}
    if rubrics := declaration.rubrics | own_rubric:
        fields["rubrics"] = {name: text.strip() for name, text in rubrics.items()}
    return fields


def made_of(rules: Tables | None, rubrics: Mapping[str, str]) -> list[Scorer]:
    scorers: list[Scorer] = [
        Rubric(name, text) if text else _Unstated(name) for name, text in rubrics.items()
    ]
    if rules is not None:
        scorers.insert(0, RuleScorer(RULES, _rules().validate_python(rules)) if rules else _Unstated(RULES))
    return scorers


@cache
def _rules() -> TypeAdapter[list[AnyRule]]:
    return TypeAdapter(list[AnyRule])


def _mistake(tables: Sequence[Any]) -> str:
    try:
        _rules().validate_python(tables)
    except ValidationError as error:
        first = error.errors()[0]
        number, *inside = first["loc"]
        where = f", at `{inside[-1]}`" if inside else ""
        reason = "there is no such key" if first["type"] == "extra_forbidden" else first["msg"]
        return f"rule {int(number) + 1}{where}: {reason.removeprefix('Value error, ').replace('Input', 'it')}"
    return ""


def _without_nulls(value: Any) -> Any:
    """Removes the keys whose values are null.

    Parquet gives every rule the keys of all the others, with nulls.
    """
    if isinstance(value, dict):
        return {key: _without_nulls(inner) for key, inner in value.items() if inner is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value
