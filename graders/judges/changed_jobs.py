"""Changing the jobs in which a judge runs a reply, so that the judge need not know of the change."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from graders.model.suite import Checker
from graders.model.verdict import Grading, Jobs
from toolchains import languages
from toolchains.job import Files, Job

T = TypeVar("T")


def with_changed_jobs(grading: Grading, change: Callable[[Job], Job], checker: Checker | None) -> Grading:
    """Runs a grading with `change` applied to each of its jobs, except those of the checker.

    The change also applies if the remaining tests are run later.
    """

    def unless_of_checker(job: Job) -> Job:
        return job if checker and job.files == _files_of(checker) else change(job)

    verdict = yield from changing(grading, unless_of_checker)
    if run_all := verdict.run_all:
        return replace(verdict, run_all=lambda: changing(run_all(), unless_of_checker))
    return verdict


def changing(jobs: Jobs[T], change: Callable[[Job], Job]) -> Jobs[T]:
    """Runs the jobs with `change` applied to each, and returns their result."""
    try:
        job = next(jobs)
        while True:
            job = jobs.send((yield change(job)))
    except StopIteration as end:
        result: T = end.value
        return result


def _files_of(checker: Checker) -> Files:
    language = languages.BY_NAME[checker.language]
    return language.file(language.source(checker.code.read()))
