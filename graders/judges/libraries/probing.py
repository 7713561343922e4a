"""Finding out which imports fail on this machine, with a program that does nothing but try them."""

import re
from collections.abc import Sequence

from graders.languages.libraries import Probe
from graders.languages.profiles import libraries_of
from graders.model.verdict import Jobs
from toolchains.job import Job, ProgramRun
from toolchains.language import Language

_BATCH_SIZE = 20
_NAME = re.compile(r"[\w@][\w./@+-]*", re.ASCII)


def missing_among(language: Language, names: Sequence[str]) -> Jobs[list[str]]:
    """Returns the names that cannot be imported here. It returns none if the language has no way to probe."""
    probe = libraries_of(language.name).probe
    if probe is None:
        return []
    names = sorted(filter(_NAME.fullmatch, set(names)))
    missing: list[str] = []
    # Names are tried in batches, since compilers stop after a number of errors.
    for start in range(0, len(names), _BATCH_SIZE):
        missing += yield from _failing(language, probe, names[start : start + _BATCH_SIZE])
    return missing


def _failing(language: Language, probe: Probe, names: Sequence[str]) -> Jobs[list[str]]:
    statements = (
        probe.statement.format(name=name, root=name.partition(".")[0], number=number)
        for number, name in enumerate(names)
    )
    files = language.file(f"{probe.opening}\n{''.join(statements)}")
    outcome = yield Job(language.name, files, runs=(ProgramRun(),) if probe.is_run else ())
    if probe.is_run:
        return [name for run in outcome.runs for name in names if name in run.stdout.split()]
    errors = language.diagnostics.errors(outcome.compile.output) if outcome.compile else []
    failing = {(error.line - 2) // probe.statement.count("\n") for error in errors}
    return [name for number, name in enumerate(names) if number in failing]
