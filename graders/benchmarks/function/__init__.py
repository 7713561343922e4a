"""A user's Python function, from which `build` makes problems. It passes if it is fit for that."""

from graders.benchmarks.benchmark import Benchmark
from graders.benchmarks.function import grading
from graders.replies.language import Decider, Resolution

NAME = "function"

BENCHMARK = Benchmark(
    name=NAME,
    has_problems=False,
    language=lambda reply, problem: Resolution("python", Decider.DATASET),
    grade=lambda case, language, seconds: grading.observe(case.reply.text, case.reply.details, seconds),
    try_code=lambda case, language, code, seconds: grading.observe(
        code.replace(grading.TRAILER, ""), case.reply.details, seconds
    ),
    needs_problem=lambda reply: False,
)
