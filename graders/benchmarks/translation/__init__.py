"""A function in another language, as `build` asks for it. It passes if it may become a problem."""

from graders.benchmarks import cruxeval_x
from graders.benchmarks.benchmark import Benchmark
from graders.benchmarks.translation import grading
from graders.replies.language import Decider, Resolution

NAME = "translation"

BENCHMARK = Benchmark(
    name=NAME,
    language=lambda reply, problem: Resolution(reply.fixed_language, Decider.DATASET),
    grade=grading.grade,
    try_code=cruxeval_x.BENCHMARK.try_code,
    needs_problem=lambda reply: True,
)
