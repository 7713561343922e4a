"""Usage: python -m tests.checks.audit. Whether mutants tell HumanEval's weak tests from its strong ones."""

import gzip
import json
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import fmean, quantiles
from typing import NamedTuple

import click

from graders.model.finding import Strength
from store import findings, problems
from store.database import Database
from store.filters import Filter
from tests.checks.evalplus import GRADED_WITH
from tests.checks.product import Product, data_option, print_table, product

_ORIGINAL_COLUMNS = ("task_id", "prompt", "entry_point", "canonical_solution", "test")
_LEAST_AUC = 0.65
_RESAMPLES = 2000


class _Ranking(NamedTuple):
    """The shares of mutants caught where a wrong answer passes, against those elsewhere."""

    mean: float
    mean_where_missed: float
    mean_elsewhere: float
    auc: float
    interval: tuple[float, float]
    """The AUC's 95% bootstrap interval."""

    @property
    def cells(self) -> list[str]:
        *figures, (low, high) = self
        return [*(f"{figure:.3f}" for figure in figures), f"{low:.2f} to {high:.2f}"]


@click.command()
@data_option
@click.option("--base-only", is_flag=True, help="Leave out the plus tests, which take several times as long.")
def main(data: Path, base_only: bool) -> None:
    """Fails unless the base tests are the weaker, and rank lower where they let a wrong answer pass."""
    dataset = data / "evalplus" / "datasets" / GRADED_WITH[0]
    missed = _missed_by_base_tests(data / "evalplus" / "outputs")
    with product() as run:
        original = _audit(run, _original(dataset, run.database.with_name("HumanEval.jsonl")))
    shares = {"HumanEval's test code": _shares(original)}
    if not base_only:
        with product() as run:
            both = _audit(run, dataset)
        shares |= {part: _shares(both, part) for part in ("base", "plus")}
        shares["base, of those that plus catches"] = _shares_without_equivalents(both)
    rankings = {name: _ranking(by_key, missed) for name, by_key in shares.items()}
    headings = ("mean share caught", f"where {len(missed)} wrong answers pass", "others", "AUC")
    print_table(
        ("tests", "problems", *headings, "its 95% interval"),
        *((name, len(shares[name]), *ranking.cells) for name, ranking in rankings.items()),
    )
    if any(ranking.auc < _LEAST_AUC for name, ranking in rankings.items() if name != "plus"):
        raise click.ClickException("The tests that let a wrong answer pass do not rank clearly weaker.")
    if not base_only and rankings["base"].mean >= rankings["plus"].mean:
        raise click.ClickException("The base tests are not weaker than the plus tests.")


def _original(dataset: Path, path: Path) -> Path:
    """Writes the problems with HumanEval's own test code, and without EvalPlus's inputs."""
    rows = map(json.loads, gzip.decompress(dataset.read_bytes()).splitlines())
    path.write_text(
        "".join(json.dumps({name: row[name] for name in _ORIGINAL_COLUMNS}) + "\n" for row in rows)
    )
    return path


def _missed_by_base_tests(outputs: Path) -> set[str]:
    """The problems on which, by EvalPlus's verdicts, an answer passes the base tests and no more."""
    return {
        key
        for file in outputs.glob("*/humaneval/*_results.json")
        for key, answers in json.loads(file.read_text())["eval"].items()
        if any(each["base_status"] == "pass" and each["plus_status"] != "pass" for each in answers)
    }


def _audit(run: Product, dataset: Path) -> dict[str, Strength]:
    run("import", dataset)
    started = time.monotonic()
    click.echo(run("check", "--deep"), nl=False)
    click.echo(f"The audit of {dataset.name} took {time.monotonic() - started:.0f} s.")
    with closing(Database(run.database)) as database, database.read() as session:
        strengths = findings.strengths(session, Filter())
        return {problems.get(session, number).key: own for number, own in strengths.items() if own.mutants}


def _shares(strengths: Mapping[str, Strength], part: str = "") -> dict[str, float]:
    return {
        key: (strength.caught_by_part[part] if part else strength.caught) / strength.mutants
        for key, strength in strengths.items()
    }


def _shares_without_equivalents(strengths: Mapping[str, Strength]) -> dict[str, float]:
    """Counts only the mutants that the plus tests catch, since those are surely not equivalent."""
    counts = {key: strength.caught_by_part for key, strength in strengths.items()}
    return {key: caught["base"] / caught["plus"] for key, caught in counts.items() if caught["plus"]}


def _ranking(shares: Mapping[str, float], missed: set[str]) -> _Ranking:
    weak = [share for key, share in shares.items() if key in missed]
    others = [share for key, share in shares.items() if key not in missed]
    draw = Random(0).choices
    resampled = [_auc(draw(weak, k=len(weak)), draw(others, k=len(others))) for _ in range(_RESAMPLES)]
    low, *_, high = quantiles(resampled, n=40)
    return _Ranking(fmean(shares.values()), fmean(weak), fmean(others), _auc(weak, others), (low, high))


def _auc(lower: Sequence[float], higher: Sequence[float]) -> float:
    """The chance that one of the first is below one of the second. A tie counts half."""
    return fmean((one < other) + (one == other) / 2 for one in lower for other in higher)


if __name__ == "__main__":
    main()
