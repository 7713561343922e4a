"""Usage: python -m tests.checks.constraints. Holds the scorer `constraint` to MultiCodeIF's own verdicts.

It needs no database. With --draw it prints a seeded draw of other models' verdicts, for someone to read.
"""

import json
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import click

from graders.benchmarks.multicodeif import MultiCodeIF, rubrics
from graders.benchmarks.multicodeif.constraint import ConstraintScorer
from graders.benchmarks.multicodeif.reading import problems_in
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.status import FAILED, Status
from graders.model.verdict import Verdict
from graders.scorers.scorer import Submission
from tests.checks.product import data_option, print_table
from tests.support import drive

PUBLISHED = "gpt-4o"
"""The one model whose verdicts its publishers show, in the files of its self-repair."""
BY_TOOLS = ("syntax_language_type", "syntax_language_version")
"""The publishers decide these with a detector and with compilers, and not by a rule."""
LEAST_AGREEMENT = 0.95


@dataclass(frozen=True)
class Answered:
    model: str
    problem: Problem
    reply: Reply

    def verdict(self) -> Verdict:
        language = MultiCodeIF().language(self.reply, self.problem).language
        started = ConstraintScorer().grade(Submission(self.reply, self.problem, language))
        verdict: Verdict = started if isinstance(started, Verdict) else drive(started)
        return verdict

    def __str__(self) -> str:
        return f"{self.model} {self.problem.group} {self.problem.key} ({self.problem.reference})"


def answered(root: Path, variant: str) -> Iterator[Answered]:
    """The published replies to the problems that rules decide."""
    for file in sorted((root / "dataset/instructions" / variant).glob("*.json")):
        problems = problems_in(json.loads(file.read_bytes()), variant, file.stem)
        if rubrics.needs_judge(problems[0]):
            continue
        matcher = MultiCodeIF().matcher(problems, variant)
        for path in sorted((root / "results" / variant).glob(f"*/{file.stem}_*.json")):
            for reply in _replies(path, file.stem):
                if problem := matcher(reply):
                    yield Answered(path.parent.name, problem, reply)


def _replies(path: Path, group: str) -> Iterator[Reply]:
    for position, entry in enumerate(json.loads(path.read_bytes())):
        prompt, text = entry["response"][0]
        yield Reply(group=group, key=str(entry["id"]), position=position, prompt=prompt, text=text or "")


def published_passes(root: Path) -> Iterator[Answered]:
    """A reply has passed if the next round has no request to repair it."""
    rounds: dict[str, list[Reply]] = {}
    for each in answered(root, "single_level"):
        group = each.problem.group
        if each.model == PUBLISHED and group not in BY_TOOLS:
            if group not in rounds:
                (path,) = (root / "results/self_repair/R1" / PUBLISHED).glob(f"{group}_*.json")
                rounds[group] = list(_replies(path, group))
            if "You were asked" not in rounds[group][each.reply.position].prompt[:200]:
                yield each


def _compare(root: Path) -> None:
    statuses = Counter[str]()
    for each in published_passes(root):
        verdict = each.verdict()
        statuses[verdict.status] += 1
        if verdict.status is not Status.PASSED:
            click.echo(f"{each}: {verdict.status}: {verdict.message}", err=True)
    print_table(("published passes", *statuses), (statuses.total(), *statuses.values()))
    if statuses[Status.PASSED] < LEAST_AGREEMENT * statuses.total():
        raise click.ClickException(f"Fewer than {LEAST_AGREEMENT:.0%} of the published passes pass here.")


def _draw(root: Path, seed: int, failures: int, passes: int) -> None:
    every = [*answered(root, "single_level"), *answered(root, "multi_level")]
    others = [each for each in every if each.model != PUBLISHED]
    random.Random(seed).shuffle(others)
    wanted = {"failure": failures, "pass": passes}
    for each in others:
        verdict = each.verdict()
        sort = "pass" if verdict.status is Status.PASSED else "failure" if verdict.status in FAILED else ""
        if wanted.get(sort):
            wanted[sort] -= 1
            code = "".join(file.text for file in verdict.files) or each.reply.text
            row = {
                "sort": sort,
                "sample": str(each),
                "prompt": each.problem.prompt,
                "message": verdict.message,
            }
            click.echo(json.dumps(row | {"code": code, "reply": each.reply.text}))
        if not any(wanted.values()):
            break


@click.command()
@data_option
@click.option("--draw", "seed", type=int, help="Print the draw with this seed, as JSON Lines.")
@click.option("--failures", default=100, help="How many failures to draw.")
@click.option("--passes", default=60, help="How many passes to draw.")
def main(data: Path, seed: int | None, failures: int, passes: int) -> None:
    """Fails unless 95% of the replies that the publishers' rules pass also pass here."""
    if seed is None:
        _compare(data / "multicodeif")
    else:
        _draw(data / "multicodeif", seed, failures, passes)


if __name__ == "__main__":
    main()
