"""Usage: python -m tests.checks.duplicates. The duplicates in published datasets, and planted copies."""

import gzip
import json
import random
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import click

from graders.workspace.auditing.comparing import find_suspects_and_duplicates
from store import findings, problem_results
from store.database import Database
from store.filters import Filter
from tests.checks.product import data_option, print_table, product

DATASETS = (
    "evalplus/datasets/HumanEvalPlus.jsonl.gz",
    "mbpp/MBPP.jsonl",
    "livecodebench/datasets/release_v1-public-only.jsonl",
    "training/KodCode_prefill_200_1741214325.json",
    "training/verl/apps-test.parquet",
    "training/verl/mbpp-test.parquet",
)
REPLACED = (0, 5, 10, 20, 30)
"""The percentages of the words that are replaced in the planted copies."""
LEAST_FOUND = 0.9
"""Of the copies in which up to a tenth of the words are replaced."""


@click.command()
@data_option
def main(data: Path) -> None:
    """Plants reworded copies of HumanEval's problems among TACO's prompts, and counts what is found."""
    with gzip.open(data / DATASETS[0], "rt", encoding="utf-8") as file:
        originals = [json.loads(line)["prompt"] for line in file]
    taco = json.loads((data / "training/taco_generation_example.json").read_text(encoding="utf-8"))
    prompts = {f"taco-{row['task_id']}": row["prompt"] for row in taco}
    for number, prompt in enumerate(originals):
        percent = REPLACED[number % len(REPLACED)]
        prompts[f"planted-{percent}-{number}"] = f"QUESTION:\n{_reworded(prompt, percent)}\nANSWER:"
    rows = ({"id": key, "prompt": text, "tests": f"assert f({key!r})"} for key, text in prompts.items())
    with product() as run, tempfile.TemporaryDirectory() as folder:
        Path(folder, "train.jsonl").write_text("\n".join(map(json.dumps, rows)))
        run("import", *(data / name for name in DATASETS), Path(folder, "train.jsonl"), quiet=True)
        with closing(Database(run.database)) as database:
            find_suspects_and_duplicates(database, Filter())
            with database.read() as session:
                problems = problem_results.read(session, problem_results.ids(session, Filter()), Filter())
                found = findings.by_problem(session, Filter())
    pairs, planted, recovered = Counter[tuple[str, str]](), Counter[int](), Counter[int]()
    for problem in problems.values():
        others = [problems[finding.other_id] for finding in found.get(problem.id, ()) if finding.other_id]
        if problem.key.startswith("planted"):
            percent, number = map(int, problem.key.split("-")[1:])
            planted[percent] += 1
            recovered[percent] += any(other.key == f"HumanEval/{number}" for other in others)
        else:
            groups = {other.group for other in others if not other.key.startswith("planted")}
            pairs.update((problem.group, group) for group in groups)
    sizes = Counter(problem.group for problem in problems.values() if not problem.key.startswith("planted"))
    counts = ((own, sizes[own], other, count) for (own, other), count in sorted(pairs.items()))
    print_table(("group", "problems", "has a duplicate in", "problems"), *counts)
    click.echo()
    print_table(
        ("words replaced", "copies", "found"), *((f"{n}%", planted[n], recovered[n]) for n in REPLACED)
    )
    if any(recovered[percent] < LEAST_FOUND * planted[percent] for percent in REPLACED if percent <= 10):
        raise click.ClickException("Too few of the planted copies were found.")


def _reworded(prompt: str, percent: int) -> str:
    words, chance = prompt.split(), random.Random(prompt)
    for place in chance.sample(range(len(words)), len(words) * percent // 100):
        words[place] = f"word{chance.randrange(10_000)}"
    return " ".join(words)


if __name__ == "__main__":
    main()
