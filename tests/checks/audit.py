"""Usage: python -m tests.checks.audit. Whether mutants tell HumanEval's weak tests from its strong ones."""

import gzip
import json
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from statistics import mean

import click

from graders.model.finding import Strength
from store import findings, problems
from store.database import Database
from store.filters import Filter
from tests.checks.evalplus import GRADED_WITH
from tests.checks.product import Product, data_option, print_table, product

_ORIGINAL_COLUMNS = ("task_id", "prompt", "entry_point", "canonical_solution", "test")
_LEAST_AUC = 0.65


@click.command()
@data_option
@click.option("--base-only", is_flag=True, help="Leave out the plus tests, which take several times as long.")
def main(data: Path, base_only: bool) -> None:
    """Fails unless the base tests are the weaker, and rank lower where they let a wrong answer pass."""
    dataset = data / "evalplus" / "datasets" / GRADED_WITH[0]
    missed = _missed_by_base_tests(data / "evalplus" / "outputs")
    with product() as run:
        original = _audit(run, _original(dataset, run.database.with_name("HumanEval.jsonl")))
    shares = {"HumanEval's test code": {key: own.caught / own.mutants for key, own in original.items()}}
    if not base_only:
        with product() as run:
            both = _audit(run, dataset)
        for part in ("base", "plus"):
            shares[part] = {key: own.caught_by_part[part] / own.mutants for key, own in both.items()}
    rows = {name: _figures(own, missed) for name, own in shares.items()}
    print_table(
        (
            "tests",
            "problems",
            "mean share caught",
            f"where {len(missed)} wrong answers pass",
            "others",
            "AUC",
        ),
        *((name, len(shares[name]), *(f"{figure:.3f}" for figure in row)) for name, row in rows.items()),
    )
    if any(row[-1] < _LEAST_AUC for name, row in rows.items() if name != "plus"):
        raise click.ClickException("The tests that let a wrong answer pass do not rank clearly weaker.")
    if not base_only and rows["base"][0] >= rows["plus"][0]:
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


def _figures(shares: Mapping[str, float], missed: set[str]) -> tuple[float, ...]:
    weak = [share for key, share in shares.items() if key in missed]
    others = [share for key, share in shares.items() if key not in missed]
    return mean(shares.values()), mean(weak), mean(others), _auc(weak, others)


def _auc(lower: Sequence[float], higher: Sequence[float]) -> float:
    """The chance that one of the first is below one of the second. A tie counts half."""
    return mean((one < other) + (one == other) / 2 for one in lower for other in higher)


if __name__ == "__main__":
    main()
