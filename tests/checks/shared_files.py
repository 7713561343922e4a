"""Usage: python -m tests.checks.shared_files. Every published file imports, or the cause is named."""

import tempfile
from collections import Counter
from pathlib import Path

import click

from graders.benchmarks.reader_types import ImportOptions
from graders.files.walking import walk
from graders.workspace.importing.importer import import_locations, import_paths
from store.database import Database
from tests.checks.product import data_option, print_table

FOLDERS = (
    "bigcodebench",
    "chat",
    "codeapex",
    "cruxeval",
    "cruxeval-x",
    "evalplus",
    "humanevalpack",
    "livecodebench",
    "logs",
    "mbpp",
    "multicodeif",
    "multipl-e",
    "training",
)
"""The data folder may also hold files for which there is no reader."""
TRUE_CAUSES = (
    "holds only scores",
    "is no known code benchmark",
    "list of texts without ids",
    "holds no letters",
    "second copy of its few-shot examples",
)


@click.command()
@data_option
def main(data: Path) -> None:
    """Imports each folder whole, and then names each file that was left, as a user would."""
    rows, unexplained = [], []
    for folder in (data / name for name in FOLDERS):
        with tempfile.TemporaryDirectory() as scratch:
            database = Database(Path(scratch, "check.db"))
            datasets = [each for each in walk(data / "multipl-e/datasets/qwen") if folder.name == "logs"]
            import_locations(database, datasets, ImportOptions(), lambda done, total: None)
            whole = import_paths(database, [folder], ImportOptions())
            named = import_paths(database, map(Path, whole.left), ImportOptions(model="named"))
            database.close()
        refused = whole.errors | named.errors
        unexplained += [
            f"{path}: {why}" for path, why in refused.items() if not any(map(why.count, TRUE_CAUSES))
        ]
        unexplained += [f"{each.path}: taken for {each.benchmark}" for each in named.taken]
        models = Counter(each.model for each in whole.taken if each.model)
        rows.append((folder.name, len(whole.taken), len(refused), len(whole.warnings()), ", ".join(models)))
    print_table(("folder", "taken", "refused", "warnings", "models"), *rows)
    if unexplained:
        raise click.ClickException("\n".join(unexplained))


if __name__ == "__main__":
    main()
