"""Runs a benchmark's jobs with its own library set."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from shlex import quote
from typing import TypeVar

from graders.judges.changed_jobs import changing
from graders.model.verdict import Jobs, Verdict
from toolchains.libraries import catalogue
from toolchains.libraries.library import Ecosystem

T = TypeVar("T")


def with_set_of(owner: str, jobs: Jobs[T]) -> Jobs[T]:
    """Passes on each job with this owner's libraries, which then come before the shared ones."""
    return changing(jobs, lambda job: replace(job, library_owner=owner))


def names_in(library_set: Iterable[str]) -> set[str]:
    """Returns the catalogue's names for a benchmark's libraries, such as `sklearn` for scikit-learn."""
    return {
        known.name if (known := catalogue.named(Ecosystem.PYTHON, name)) else name for name in library_set
    }


def naming_the_set(verdict: Verdict, owner: str, library_set: Collection[str]) -> Verdict:
    """Adds to a verdict how to install the benchmark's own version of a library that the program lacks."""
    missing = {library.name for library in verdict.missing if library.language == Ecosystem.PYTHON}
    if not (missing and (lacking := sorted(missing & names_in(library_set)))):
        return verdict
    advice = f"`codeeval-tui libraries add --for {quote(owner)}` installs the versions that {owner} asks for."
    summary = f"This machine lacks {', '.join(lacking)}. {advice}"
    return replace(verdict, summary=summary, message=f"{verdict.message}\n\n{advice}")
