"""Any table with a column of replies: compiled, or executed where it has tests."""

from graders.benchmarks.benchmark import Benchmark, Prompt
from graders.benchmarks.custom import grading, reading
from graders.replies.language import Decider, Resolution, resolve
from store.records import ReplyRecord
from store.tables import Problem

NAME = "custom"


def language(reply: ReplyRecord, problem: Problem | None) -> Resolution:
    if reply.fixed_language:
        return Resolution(reply.fixed_language, Decider.LABEL)
    return resolve(reply.text, prompt=reply.prompt)


BENCHMARK = Benchmark(
    name=NAME,
    has_problems=False,
    read_replies=reading.read_replies,
    language=language,
    grade=grading.grade,
    try_code=grading.try_code,
    needs_problem=lambda reply: False,
    prompt=lambda problem, supplements: Prompt(NAME),
    any_language=True,
)
