"""Usage: python -m tests.checks.features [SAMPLES...]. What each feature costs, at several sizes."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

import click

import codeeval
from tests.checks.product import Product, print_table, product
from tests.checks.served import exchange, served
from tests.checks.terminal import Terminal
from tests.model_server import ModelServer
from tests.support import write_lines
from toolchains.sandbox.inside.kernel import adopt_orphans
from toolchains.sandbox.inside.processes import reaped_seconds

Row = dict[str, Any]
Feature = tuple[str, Callable[[], object]]

_MODELS, _ANSWERS = ("heron", "wren"), 5
_SAMPLES_OF_A_PROBLEM = len(_MODELS) * _ANSWERS
_PROGRAMS = 20
"""Problems take turns with so many sets of tests, so that the cache keeps grading short."""
_BODIES = ("return n + {}", "return {} + n", "return n - {} - 1", "return [][{}]", "return n + {} +")
_EXPORTS = ("csv", "jsonl", "markdown", "html", "latex", "figure", "parquet", "rows", "sft", "dpo")
_BATCH = 16
_PROSE = "The function has to add a constant to its argument, so one addition is all that it needs. " * 8
_BACK = ("", "\x1b", "Scores")
_KEYS = (
    ("first screen", "", "overall"),
    ("problems", "O", "sum-0"),
    _BACK,
    ("causes", "c", "Probably to blame"),
    _BACK,
    ("runs", "u", "done"),
    _BACK,
    ("", "v", "Compare"),
    ("compare", "\r", "shared problems"),
    _BACK,
    ("", "x", "Enter writes"),
    ("export csv", "\r", "Wrote"),
    ("samples", "a", r"Samples · 1 of \d"),
    ("a sample", "\r", "program.py"),
    ("rerun of one", "r", "No verdict changed"),
)
"""Each step through the app: the name under which it is timed, its keys, and what it draws."""


def _problem(number: int) -> Row:
    added = number % _PROGRAMS
    return {
        "id": f"sum-{number}",
        "language": "python",
        "prompt": f"Task {number}. Write a function f(n) that adds {added} to n.",
        "tests": f"assert f(1) == {1 + added}\nassert f(40) == {40 + added}",
        "reference": f"def f(n):\n    return n + {added}",
    }


def _reply(number: int, variant: int) -> str:
    body = _BODIES[variant % len(_BODIES)].format(number % _PROGRAMS)
    return f"Task {number}, try {variant}. {_PROSE}\n\n```python\ndef f(n):\n    {body}\n```\n\n{_PROSE}"


def _answer(prompt: str) -> str:
    """Answers as a model does that gets half of the problems right."""
    number = int(prompt.partition("Task ")[2].partition(".")[0])
    return _reply(number, number % 4)


def _samples(problems: int) -> Iterator[Row]:
    for number in range(problems):
        for place, model in enumerate(_MODELS, 1):
            for answer in range(_ANSWERS):
                yield _problem(number) | {"model": model, "reply": _reply(number, number + place * answer)}


def _rollouts(count: int) -> list[Row]:
    """Many answers to few problems, as a trainer sends them."""
    return [_problem(number % 2) | {"reply": _reply(number % 2, number)} for number in range(count)]


def _use_grader(rows: list[Row]) -> None:
    with codeeval.Grader() as grader:
        grader.grade_many(rows)


def _use_reward(rows: list[Row]) -> None:
    with codeeval.Grader() as grader:
        reward = codeeval.reward(grader, language="python")
        reward(completions=[row["reply"] for row in rows], tests=[row["tests"] for row in rows])


def _walk_the_app(run: Product, folder: Path) -> Iterator[tuple[str, float]]:
    """Yields the seconds from each key until its result is drawn."""
    app = Terminal(run.command, folder)
    try:
        for name, keys, until in _KEYS:
            seconds = app.seconds(keys, until)
            if name:
                yield f"app: {name}", seconds
            app.settle(0.5)
    finally:
        app.process.kill()
        app.hang_up()
        _wait_for_all_children()


def _use_service(run: Product, rows: list[Row], *flags: str) -> None:
    with served(run.command, *flags) as server, closing(server.connect()) as connection:
        for start in range(0, len(rows), _BATCH):
            status, answer = exchange(connection, "/v1/grade", {"samples": rows[start : start + _BATCH]})
            if status != 200 or answer["record_error"]:
                raise click.ClickException(f"The service answered: {answer}")


def _features(samples: int, folder: Path, model: ModelServer) -> Iterator[Feature]:
    """A model is asked half of the problems. `Grader` and the service get a fifth of the samples."""
    problems = samples // _SAMPLES_OF_A_PROBLEM
    run = partial(Product(folder / "main.db"), quiet=True)
    yield "import", partial(run, "import", write_lines(folder / "sums.jsonl", _samples(problems)))
    yield "grade", partial(run, "grade")
    for command in ("status", "results", "scores", "causes", "problems"):
        yield command, partial(run, command)
    yield "compare", partial(run, "compare", *_MODELS)
    for kind in _EXPORTS:
        out = folder / ("figure.svg" if kind == "figure" else f"out.{kind}")
        yield f"export {kind}", partial(run, "export", kind, "--out", out)
    yield "merge", partial(Product(folder / "merged.db"), "import", folder / "main.db", quiet=True)
    yield "reproduce", partial(run, "reproduce", "--where", "sample:1", "--out", folder / "case")
    merged = partial(Product(folder / "merged.db"), quiet=True)
    yield "tag", partial(merged, "tag", "seen", "--where", "status:failed")
    yield (
        "override",
        partial(merged, "override", "passed", "--where", "status:wrong_answer", "--reason", "A trial."),
    )
    yield "rename", partial(merged, "rename", "wren", "finch")
    yield "delete", partial(merged, "delete", "--yes", 1)

    asking = ("--base-url", model.url, "--model", "lark")
    dataset = write_lines(folder / "tasks.jsonl", map(_problem, range(0, problems, 2)))
    model.script = lambda asked: _answer(asked.prompt)
    other = partial(Product(folder / "asked.db"), quiet=True)
    yield "eval", partial(other, "eval", dataset, *asking)
    yield "generate", partial(other, "generate", *asking, "--samples", 2)
    yield "repair", partial(other, "repair", *asking)
    yield "check", partial(other, "check")
    yield "check --deep", partial(other, "check", "--deep")
    (rubric := folder / "rubric.txt").write_text("The reply explains its code.")
    model.script = lambda asked: "It does.\nVERDICT: PASS"
    yield "judge", partial(other, "judge", *asking, "--scorer", "explained", "--rubric", rubric)

    rows = _rollouts(samples // 5)
    yield "Grader", partial(_use_grader, rows)
    yield "reward", partial(_use_reward, rows)
    yield "serve", partial(_use_service, Product(folder / "served.db"), rows)
    yield "serve --record", partial(_use_service, Product(folder / "served.db"), rows, "--record")


def _cost(work: Callable[[], object]) -> tuple[float, float]:
    """The seconds by the clock, and the CPU seconds of the processes that it started, detached ones too."""
    started, used = time.monotonic(), reaped_seconds()
    work()
    seconds = time.monotonic() - started
    _wait_for_all_children()
    return seconds, reaped_seconds() - used


def _wait_for_all_children() -> None:
    with suppress(ChildProcessError):
        while True:
            os.wait()


@click.command()
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the files in this folder.")
@click.argument("sizes", metavar="[SAMPLES]...", nargs=-1, type=click.IntRange(_SAMPLES_OF_A_PROBLEM))
def main(keep: Path | None, sizes: tuple[int, ...]) -> None:
    """Times the commands, the app, `Grader` and the service on 100 and 10,000 made-up Python answers.

    The CPU time is that of the product's own processes, and leaves most of the sandbox's out.
    """
    sizes = tuple(dict.fromkeys(sizes or (100, 10_000)))
    adopt_orphans()
    cells: dict[str, list[str]] = {}
    with product(), tempfile.TemporaryDirectory() as name, closing(ModelServer()) as model:
        for samples in sizes:
            (folder := Path(keep or name, str(samples))).mkdir(parents=True)
            for feature, work in _features(samples, folder, model):
                seconds, cpu = _cost(work)
                click.echo(f"{feature}, {samples:,} samples: {cpu:.1f} s of CPU", err=True)
                cells.setdefault(feature, []).extend([f"{seconds:.1f} s", f"{cpu:.1f} s"])
            for feature, seconds in _walk_the_app(Product(folder / "main.db"), folder):
                cells.setdefault(feature, []).extend([f"{seconds:.2f} s", ""])
    headings = ("feature", *(heading for samples in sizes for heading in (f"{samples:,} samples", "CPU")))
    print_table(headings, *((f"`{feature}`", *row) for feature, row in cells.items()))


if __name__ == "__main__":
    main()
