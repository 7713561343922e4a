"""Grades a solution to the audited problem, or a changed copy of it, by the benchmark's own rules."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from graders.benchmarks import grading
from graders.benchmarks.benchmark import Benchmark
from graders.model.problem import Problem, Supplement
from graders.model.reply import Reply
from graders.model.suite import Suite
from graders.model.verdict import Jobs, Verdict
from toolchains.job import Files, Job, Step

NONCE = "audit"
"""The nonce of an audit's jobs. It keeps them out of the cache."""


class TrialResult(NamedTuple):
    """The verdict of one grading, with the programs and the runs that it took."""

    verdict: Verdict
    language: str
    programs: frozenset[Files]
    """The files of each of the grading's jobs."""
    runs: Sequence[Step]
    """The runs of the grading, without their output."""


@dataclass(frozen=True)
class Solution:
    """The reference or a model's reply, with all that its grading needs."""

    benchmark: Benchmark
    problem: Problem
    reply: Reply
    sample_id: int | None = None
    """The id of the sample that holds the reply, or None for the reference."""
    supplements: Sequence[Supplement] = ()
    seconds: float | None = None
    """The time limit, if it is not the benchmark's own."""

    @property
    def name(self) -> str:
        return "the reference" if self.sample_id is None else f"sample {self.sample_id}"

    @property
    def suite(self) -> Suite:
        return self.reply.suite or self.problem.suite or Suite()

    def with_text(self, text: str) -> "Solution":
        return replace(self, reply=replace(self.reply, text=text))

    def grade(
        self, change: Callable[[Job], Job], edited: Mapping[str, str] | None = None, language: str = ""
    ) -> Jobs[TrialResult]:
        """Grades the solution, or the `edited` files in its place.

        Each job goes through `change` before it runs.
        """
        jobs = grading.grade(
            self.benchmark,
            self.reply,
            self.problem,
            supplements=self.supplements,
            seconds=self.seconds,
            language=language,
            edited=edited,
        )
        programs, runs = set[Files](), list[Step]()
        try:
            job = next(jobs)
            while True:
                outcome = yield job if job.is_reference else change(job)
                programs.add(job.files)
                if not job.is_reference:
                    runs += (replace(run, stdout="", stderr="", fetched=()) for run in outcome.runs)
                job = jobs.send(outcome)
        except StopIteration as end:
            verdict, resolution = end.value
        return TrialResult(verdict, resolution.language, frozenset(programs), runs)
