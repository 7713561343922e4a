"""Usage: python -m tests.checks.kodcode. Our verdicts on KodCode's trials against the published ones."""

from collections import Counter
from pathlib import Path

import click

from tests.checks.product import data_option, database_option, print_table, product

LEAST_AGREEMENT = 0.97


def is_same(row: dict) -> bool:
    """The publishers fail a trial whose tests cannot run, which is `ungraded` here. Neither is a pass."""
    if row["status"] == "ungraded":
        return row["cause"] in ("unusable tests", "tests lack a library") and not row["published"]
    return (row["status"] == "passed") == row["published"]


@click.command()
@data_option
@database_option
def main(data: Path, db: Path | None) -> None:
    """Fails if too few verdicts agree, or if a published pass does not pass."""
    with product(db) as run:
        run("import", *data.glob("training/KodCode_*.json"), quiet=True)
        run("grade", quiet=True)
        rows = run.rows("results")
    kinds = Counter(
        (row["published"], row["cause"] if row["status"] == "ungraded" else row["status"]) for row in rows
    )
    print_table(("published pass", "here", "trials"), *((*kind, n) for kind, n in kinds.most_common()))
    differing = [row for row in rows if not is_same(row)]
    for row in differing:
        click.echo(f"{row['id']}, trial {row['n']}: {row['status']} {row['cause']}", err=True)
    share = 1 - len(differing) / len(rows)
    click.echo(f"{len(rows) - len(differing)} of {len(rows)} agree, or {share:.1%}.")
    if share < LEAST_AGREEMENT or any(row["published"] for row in differing):
        raise click.ClickException("The target is missed.")


if __name__ == "__main__":
    main()
