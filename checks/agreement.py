"""Usage: python -m checks.agreement. Our lenient verdicts against those that CRUXEval-X publishes."""

import random
from collections import defaultdict
from pathlib import Path
from typing import Any

import click

from checks.product import data_option, database_option, print_table, product
from store.status import SUCCEEDED, UNDECIDED

OVERALL = 0.995
EACH_LANGUAGE = 0.98

Row = dict[str, Any]


@click.command()
@data_option
@database_option
@click.option("--sample", type=click.IntRange(1), help="Only this many passes and failures of each language.")
def main(data: Path, db: Path | None, sample: int | None) -> None:
    """Fails under 99.5% overall or 98% in a language, problems with a flaw aside."""
    with product(db) as run:
        run(
            "import",
            data / "cruxeval-x/datasets/cruxeval_preprocessed",
            data / "cruxeval-x/infer_results/phi-1",
        )
        chosen = "published:yes,no"
        if sample:
            chosen = "sample:" + ",".join(
                str(row["sample"]) for row in _some(run.rows("results", "--where", chosen), sample)
            )
        run("grade", "--where", chosen)
        run("check", "--where", f"{chosen} disagree:yes")
        rows = run.rows("results", "--where", chosen)

    by_language: defaultdict[str, list[Row]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row["language"]):
        by_language[row["language"]].append(row)
    table, missed = [], []
    for name, members in {**by_language, "all": rows}.items():
        differing = [row for row in members if _differs(row)]
        aside = sum(bool(row["flaw"]) for row in differing)
        share = 1 - (len(differing) - aside) / (len(members) - aside)
        table.append((name, f"{len(members):,}", len(differing), aside, f"{share:.2%}"))
        missed += [name] * (share < (OVERALL if members is rows else EACH_LANGUAGE))
    print_table(("language", "verdicts", "differ", "of those on flawed problems", "agreement"), *table)
    for row in filter(_differs, rows):
        ours = f"{row['status']} ({row['flaw'] or row['cause']})"
        click.echo(f"{row['language']} {row['group']} {row['id']}: published {row['published']}, ours {ours}")
    if missed:
        raise click.ClickException(f"Too little agreement in: {', '.join(missed)}")


def _differs(row: Row) -> bool:
    return bool(row["status"] in UNDECIDED or (row["status"] in SUCCEEDED) != row["published"])


def _some(rows: list[Row], count: int) -> list[Row]:
    kinds: defaultdict[tuple[str, bool], list[Row]] = defaultdict(list)
    for row in rows:
        kinds[row["language"], row["published"]].append(row)
    seeded = random.Random(0)
    return [row for members in kinds.values() for row in seeded.sample(members, min(count, len(members)))]


if __name__ == "__main__":
    main()
