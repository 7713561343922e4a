"""Decides which benchmark's reader gets a file: one that is sure of it, or else one that it may fit."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from graders.benchmarks.benchmark import Benchmark, Reader
from graders.benchmarks.reader_types import Claim, Fit, ImportOptions
from graders.files.errors import BadFileError, UnclearBenchmarkError
from graders.files.inputs import InputFile
from toolchains.errors import ExpectedError


class Candidate(NamedTuple):
    benchmark: Benchmark
    fit: Fit
    holds_problems: bool
    clues: int
    """The number of clues that a plug-in counted, or of marks that a built-in reader found.

    Only plug-ins are ranked by it.
    """


def best_fits(
    file: InputFile, benchmarks: Sequence[Benchmark], options: ImportOptions
) -> Iterator[Candidate]:
    """Yields the readers that fit, best first. The caller asks for the next if one finds nothing to read.

    Raises UnclearBenchmarkError if several fit equally.
    """
    claims: dict[Benchmark, Claim] = {}
    plug_ins = []
    for benchmark in benchmarks:
        with reading_as(benchmark):
            if claim := benchmark.recognise(file, options):
                claims[benchmark] = claim
            elif (counted := _counted(benchmark, file, options)).clues > 0:
                plug_ins.append(counted)
    turns = _candidates_by_rank(claims)
    for plug_in in plug_ins:
        stronger = [turn for turn in turns if turn[0].clues > plug_in.clues]
        equal = [candidate for turn in turns if turn[0].clues == plug_in.clues for candidate in turn]
        weaker = [turn for turn in turns if turn[0].clues < plug_in.clues]
        turns = [*stronger, [*equal, plug_in], *weaker]
    for turn in turns:
        if len(turn) > 1:
            raise UnclearBenchmarkError([candidate.benchmark.name for candidate in turn])
        yield turn[0]


def _candidates_by_rank(claims: dict[Benchmark, Claim]) -> list[list[Candidate]]:
    """Returns the candidates in the order of their turns: the sure ones, the possible ones, each fallback.

    The last fallback reads any table. A sure reader is left out if another has found all of its marks and
    more, as TACO's reader does compared with APPS's.
    """
    sure_marks = [set(claim.marks) for claim in claims.values() if claim.fit is Fit.SURE]
    by_fit: dict[Fit, list[Candidate]] = {fit: [] for fit in Fit}
    for benchmark, (fit, marks, holds_problems) in claims.items():
        if fit is not Fit.SURE or not any(set(marks) < rival_marks for rival_marks in sure_marks):
            by_fit[fit].append(Candidate(benchmark, fit, holds_problems, len(marks)))
    turns = [by_fit[Fit.SURE], by_fit[Fit.POSSIBLE], *([fallback] for fallback in by_fit[Fit.FALLBACK])]
    return [turn for turn in turns if turn]


def _counted(plug_in: Benchmark, file: InputFile, options: ImportOptions) -> Candidate:
    as_problems, as_replies = plug_in.fit_problems(file), plug_in.fit_replies(file, options)
    if options.columns.get("reply") and as_replies:
        as_problems = 0
    return Candidate(plug_in, Fit.SURE, as_problems >= as_replies, max(as_problems, as_replies))


@contextmanager
def reading_as(benchmark: Reader) -> Iterator[None]:
    """Turns a bug in a reader into an error of this one file, so that the import goes on."""
    try:
        yield
    except ExpectedError:
        raise
    except Exception as error:
        raise BadFileError(f"the reader of {benchmark.name} failed on it: {error!r}") from error
