"""Usage: python -m tests.checks.rules. The checks that `build` writes for CRUXEval's 800 functions."""

import json
import random
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

import click

from graders.benchmarks.cruxeval_x import dialects, programs
from graders.benchmarks.cruxeval_x.dialect import Dialect, Direction
from graders.benchmarks.cruxeval_x.translation.frames import Frame
from graders.benchmarks.cruxeval_x.translation.grading import DIFFERS, grade_reply
from graders.engine.cache import Cache
from graders.engine.pool import Postponed
from graders.engine.runner import Runner, machine_for
from graders.engine.settings import Settings
from graders.model.cause import CHECK_FAILED, Cause
from graders.model.status import Status
from graders.workspace.building import framing, ledger, originals
from graders.workspace.building.framing import PYTHON, Framing
from store.database import Database
from store.outcomes import Outcomes
from tests.checks.product import data_option, database_option, print_table, product
from toolchains.allowance import allowed_cores

_RETURNS = {"bash": "printf %s {}", "racket": "{}", "r": "{}", "scala": "{}"}


def returning(value: str, dialect: Dialect) -> str:
    """A function's body."""
    return _RETURNS.get(dialect.language, "return {};").format(value)


def _mistakes(runner: Runner, each: Framing) -> Iterator[str]:
    frame, dialect = each.frame, each.dialect
    assert frame
    tails = (frame.tail(dialect, [check]) for check in (frame.check, *(check for check, _ in frame.varied)))
    right, *others = (tail[programs.slots(tail, dialect)[Direction.OUTPUT]] for tail in tails)
    example = each.original.typed.example if each.original.typed else None
    wrong = [
        value
        for value, (_, in_python) in zip(others, frame.varied, strict=True)
        if value != right and example and not in_python.endswith(f"== {example.result!r}")
    ]
    trials: list[tuple[str, str, Frame, Status, Cause | None]] = [
        ("the right value", right, frame.model_copy(update={"varied": ()}), Status.PASSED, None)
    ]
    if wrong:
        trials += [
            ("a wrong value", wrong[0], frame, Status.WRONG_ANSWER, CHECK_FAILED),
            ("a constant", right, frame, Status.WRONG_ANSWER, DIFFERS),
        ]
    for what, value, own, *expected in trials:
        reply = f"```\n{returning(value, dialect)}\n```"
        verdict = runner.drive(grade_reply(reply, own, dialect, None))
        while isinstance(verdict, Postponed):
            verdict.until.exception()
            verdict = verdict.rest()
        if [verdict.status, verdict.cause] != expected:
            said = f"{verdict.status}, {verdict.cause}: {verdict.message[:400]}"
            yield f"{dialect.language} {each.original.key}, {what}: {said}"


def _sample(framings: Sequence[Framing], count: int) -> list[Framing]:
    """No two have the same types."""
    by_types = {
        (frozenset(type_ for _, type_ in typed.parameters), typed.result): each
        for each in framings
        if (typed := each.original.typed)
    }
    return random.Random(0).sample(list(by_types.values()), min(count, len(by_types)))


@click.command()
@data_option
@database_option
@click.option("--sample", type=click.IntRange(0), default=30, show_default=True, help="Of each language.")
@click.option("--language", "only", multiple=True, help="Sample only this one.")
def main(data: Path, db: Path | None, sample: int, only: Sequence[str]) -> None:
    """Fails if a language has fewer checks than the published dataset, or a sampled one misjudges a body."""
    datasets, table, mistakes = data / "cruxeval-x/datasets", [], []
    with product(db) as run:
        out = run.database.with_name("rules")
        flags = ("--out", out, "--steps", "1-3", "--languages", PYTHON)
        run("build", datasets / "cruxeval.jsonl", *flags, quiet=True)
        database = Database(run.database)
        with database.read() as session:
            functions = originals.load(session, out.name)
            in_python = [s for s in ledger.read(session, out.name) if s.problem.language == PYTHON]
        machine, outcomes = machine_for(Settings()), Outcomes(database)
        runner = Runner(machine, Cache(outcomes, Settings()))
        with ThreadPoolExecutor(allowed_cores()) as pool:
            for dialect in dialects.ALL:
                framed = [each for each in framing.frame_all(functions, {dialect.language}) if each.frame]
                if dialect.language == PYTHON:  # step 3 has tried each original, also with a wrong value
                    tried = len(in_python)
                    found = [
                        f"python {each.problem.key} is refused" for each in in_python if not each.accepted
                    ]
                else:
                    chosen = _sample(framed, sample if not only or dialect.language in only else 0)
                    judged = pool.map(lambda each: list(_mistakes(runner, each)), chosen)
                    tried, found = len(chosen), list(chain.from_iterable(judged))
                outcomes.flush()
                lines = (datasets / f"cruxeval_preprocessed/{dialect.short_name}.jsonl").read_bytes()
                published = sum("code" in json.loads(line) for line in lines.splitlines())
                table.append((dialect.short_name, published, len(framed), tried, len(found)))
                mistakes += found + (
                    [f"{dialect.language} has too few checks"] if len(framed) < published else []
                )
        runner.stop()
    print_table(("language", "published", "checks", "sampled", "misjudged"), *table)
    typed = [each.typed for each in functions if each.typed]
    fit, telling = sum(bool(each.observation) for each in functions), sum(t.tells_a_constant for t in typed)
    click.echo(f"{fit} are fit and {len(typed)} typed. A varied input tells {telling} from a constant.")
    if mistakes:
        raise click.ClickException("\n".join(mistakes))


if __name__ == "__main__":
    main()
