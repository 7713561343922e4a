"""Pairing replies with problems, when either arrives."""

from collections.abc import Callable
from functools import cache

from sqlmodel import Session

from graders.benchmarks.benchmark import Benchmark
from store import imports
from store.records import Pairing, ReplyRecord
from store.tables import Problem


def pairer(session: Session, benchmark: Benchmark) -> Callable[[str, ReplyRecord], Pairing]:
    @cache
    def matcher(variant: str, group: str, language: str) -> Callable[[ReplyRecord], Problem | None]:
        return benchmark.matcher(imports.problems(session, benchmark.name, group, language), variant)

    def pair(variant: str, record: ReplyRecord) -> Pairing:
        return paired(benchmark, matcher(variant, record.group, record.fixed_language)(record), record)

    return pair


def paired(benchmark: Benchmark, problem: Problem | None, record: ReplyRecord) -> Pairing:
    resolution = benchmark.language(record, problem)
    return Pairing(
        problem.id if problem else None,
        resolution.language,
        resolution.decider,
        problem.dataset if problem else "",
        problem.level if problem else "",
        benchmark.needs_problem(record),
    )


def pair_again(
    session: Session, benchmark: Benchmark, arrived: set[tuple[str, str]], changed: set[int]
) -> None:
    groups = imports.groups(session, benchmark.name)
    for source in imports.reply_sources(session, benchmark.name) if benchmark.group_of else ():
        group = benchmark.group_of and benchmark.group_of(source.path, source.variant, groups)
        if group and (group, "") in arrived:
            imports.regroup(session, source, group)
    pair = pairer(session, benchmark)
    for group, language in arrived:
        imports.pair_again(
            session,
            benchmark.name,
            group,
            language,
            lambda sample, record: pair(sample.variant, record),
            changed,
        )
