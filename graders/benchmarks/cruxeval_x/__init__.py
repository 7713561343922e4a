"""CRUXEval-X: predict a function's input or output, in 19 languages."""

from graders.benchmarks.benchmark import Benchmark
from graders.benchmarks.cruxeval_x import dialects, examples, grading, reading
from graders.replies.language import Decider, Resolution

NAME = "cruxeval-x"

BENCHMARK = Benchmark(
    name=NAME,
    read_problems=reading.read_problems,
    read_replies=reading.read_replies,
    language=lambda reply, problem: Resolution(reply.fixed_language, Decider.DATASET),
    grade=grading.grade,
    try_code=grading.try_code,
    needs_problem=lambda reply: not reply.prompt,
    prompt=examples.prompt,
    check=grading.check,
    languages=len(dialects.ALL),
)
