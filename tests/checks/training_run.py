"""Loads exports as a trainer would. It runs in an environment that has `datasets` and `trl`."""

import sys
from importlib import import_module
from importlib.metadata import version


def main(paths: list[str]) -> None:
    datasets, trl = import_module("datasets"), import_module("trl.data_utils")
    datasets.disable_progress_bars()
    print(f"datasets {version('datasets')}, trl {version('trl')}")
    for path in paths:
        kind = "parquet" if path.endswith(".parquet") else "json"
        rows = datasets.load_dataset(kind, data_files=path, split="train")
        # TRL looks at only one of a row's keys, so each is shown to it alone.
        keys = ("prompt", "chosen", "rejected") if "chosen" in rows.column_names else ("messages",)
        accepted = sum(all(trl.is_conversational({key: row[key]}) for key in keys) for row in rows)
        print(f"{path}: {accepted} of {len(rows)} rows are conversational")
        if not 0 < accepted == len(rows):
            sys.exit(1)


if __name__ == "__main__":
    main(sys.argv[1:])
