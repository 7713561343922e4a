"""Usage: python -m tests.checks.equivalence. The fast paths' verdicts against those of `--cold`."""

from pathlib import Path

import click

from graders.model.status import Status
from tests.checks import sampling
from tests.checks.product import Product, data_option, print_table, product
from tests.checks.sampling import Row


@click.command()
@data_option
@click.option("--benchmark", type=click.Choice(list(sampling.FILES)), default="cruxeval-x", show_default=True)
@click.option("--sample", type=click.IntRange(2), default=200, show_default=True, help="Of each language.")
@click.option(
    "--cold-db", type=click.Path(path_type=Path), help="Keep the cold side here, and resume from it."
)
@click.option("--fast-db", type=click.Path(path_type=Path), help="The same for the fast side.")
@click.argument("names", nargs=-1, metavar="[LANGUAGE]...")
def main(
    data: Path,
    benchmark: str,
    sample: int,
    cold_db: Path | None,
    fast_db: Path | None,
    names: tuple[str, ...],
) -> None:
    """Fails if any status differs."""

    def graded(run: Product, *flags: str) -> list[Row]:
        run("import", *sampling.paths(data, benchmark))
        rows = [row for row in run.rows("results") if not names or row["language"] in names]
        chosen = sampling.selecting(sampling.mixed(rows, sample))
        run("grade", "--where", chosen, *flags)
        return run.rows("results", "--where", chosen)

    with product(cold_db) as cold, product(fast_db) as fast:
        pairs = list(zip(graded(cold, "--cold"), graded(fast), strict=True))
    table = []
    for language in sorted({a["language"] for a, _ in pairs}):
        own = [(a, b) for a, b in pairs if a["language"] == language]
        passes = sum(a["status"] == Status.PASSED for a, _ in own)
        table.append(
            (
                language,
                len(own),
                passes,
                *(sum(a[key] != b[key] for a, b in own) for key in ("status", "cause")),
            )
        )
    print_table(("language", "programs", "passes", "other status", "other cause"), *table)
    for a, b in pairs:
        if (a["status"], a["cause"]) != (b["status"], b["cause"]):
            place = " ".join(a[key] for key in ("model", "language", "group", "id"))
            click.echo(f"{place}: cold {a['status']} ({a['cause']}), fast {b['status']} ({b['cause']})")
    if any(a["status"] != b["status"] for a, b in pairs):
        raise click.ClickException("The fast paths changed a verdict.")


if __name__ == "__main__":
    main()
