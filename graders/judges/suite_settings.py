"""Running a solution under its suite's own prelude and memory limit, whichever judge it gets."""

from collections.abc import Callable
from dataclasses import replace

from graders.judges.changed_jobs import with_changed_jobs
from graders.languages.profiles import profile_of
from graders.model.suite import NEXT_PIECE, Suite
from graders.model.verdict import Grading
from toolchains.job import Job, ProgramRun


def graded_under(suite: Suite, code: str, language: str, grade: Callable[[str], Grading]) -> Grading:
    """Grades code with the suite's prelude and memory limit.

    A harness gets the prelude as a separate file, so that the reply's lines keep their numbers.
    """
    harness = profile_of(language).harness
    preludes = harness.preludes(suite, code) if harness else ()
    grading = grade(f"{suite.prelude}\n{code}" if suite.prelude and not harness else code)

    def limited(run: ProgramRun) -> ProgramRun:
        return replace(run, limits=replace(run.limits, memory_mb=suite.memory_mb)) if suite.memory_mb else run

    def change(job: Job) -> Job:
        return (
            replace(job, files=(*job.files, *preludes), runs=tuple(map(limited, job.runs)))
            if job.runs
            else job
        )

    return with_changed_jobs(grading, change, suite.checker) if preludes or suite.memory_mb else grading


def test_code_of(suite: Suite, language: str) -> str:
    """Returns a suite's test code.

    A harness runs the tests apart from the solution, so the prelude is then put before them too.
    """
    tests = suite.code.read() if suite.code else ""
    if not (suite.prelude and profile_of(language).harness):
        return tests
    return NEXT_PIECE.join(f"{suite.prelude}\n{piece}" for piece in tests.split(NEXT_PIECE))
