"""Usage: python -m tests.checks.dresses. HumanEvalPack's right and buggy solutions as chat replies."""

import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from graders.benchmarks import grading, registry
from graders.benchmarks.humanevalpack import RepairDetails
from graders.languages.profiles import parse
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.status import Status
from graders.replies.continuation import function_of
from store import problems
from store.database import Database
from tests import dresses
from tests.checks.product import data_option, print_table
from tests.support import machine, take
from toolchains.job import Job, Outcome


def wardrobes(problem: Problem) -> Iterator[dresses.Wardrobe]:
    right, buggy = (
        problem.prompt + body
        for body in (problem.reference, RepairDetails.of(problem.details).buggy_solution)
    )
    name = function_of(problem.prompt, problem.language)
    for solution, other in ((right, buggy), (buggy, right)):
        source = parse(solution, problem.language)
        cut = source.declarations[-2].end if len(source.declarations) > 1 else 0
        steps = tuple(filter(None, (solution[:cut].strip(), solution[cut:].strip())))
        yield dresses.Wardrobe(
            problem.language, steps, other.strip(), f"answer = {name}(data)", "result = a + b"
        )


class Grader:
    """Grades replies to one problem, and runs no program twice."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._outcomes: dict[str, Outcome] = {}

    def status(self, text: str) -> Status:
        reply = Reply(group=self._problem.group, key=self._problem.key, text=text)
        task = grading.grade(registry.get("humanevalpack"), reply, self._problem, seconds=2)
        try:
            job = next(task)
            while True:
                job = task.send(self._outcome(job))
        except StopIteration as end:
            return end.value.verdict.status

    def _outcome(self, job: Job) -> Outcome:
        if (key := job.key("")) not in self._outcomes:
            self._outcomes[key] = machine().run(job)
        return self._outcomes[key]


@click.command()
@data_option
@click.option(
    "--sample", type=click.IntRange(1), default=164, show_default=True, help="Problems in each language."
)
@click.option("--seed", type=int, default=0, show_default=True)
def main(data: Path, sample: int, seed: int) -> None:
    """Fails if any dress gives a solution another status than one plain block does."""
    chance, replies, changed = random.Random(seed), Counter[str](), Counter[str]()
    for file in sorted(data.glob("humanevalpack/*.jsonl")):
        with TemporaryDirectory() as folder:
            database = Database(Path(folder, "check.db"))
            take(database, file)
            with database.read() as session:
                chosen = [
                    problems.get(session, number) for number in chance.sample(range(1, 165), min(sample, 164))
                ]
            for problem in filter(None, chosen):
                grader = Grader(problem)
                for wardrobe in wardrobes(problem):
                    expected = grader.status(dresses.plain(wardrobe, chance))
                    for dress in dresses.DRESSES:
                        replies[problem.language] += 1
                        if (status := grader.status(dress(wardrobe, chance))) is not expected:
                            changed[problem.language] += 1
                            click.echo(f"{problem.key}, {dress.__name__}: {status}, not {expected}", err=True)
            database.close()
    print_table(
        ("language", "replies", "changed"), *((name, count, changed[name]) for name, count in replies.items())
    )
    if changed:
        raise click.ClickException("A dress changes a verdict.")


if __name__ == "__main__":
    main()
