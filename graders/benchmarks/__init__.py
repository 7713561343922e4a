"""The benchmarks. A new one is one module here and one line below."""

from graders.benchmarks import codeapex, cruxeval_x, custom, human_eval, multicodeif, multipl_e
from graders.benchmarks.benchmark import Benchmark

# A file goes to the first that recognises it.
ALL: tuple[Benchmark, ...] = (
    human_eval.BENCHMARK,
    multipl_e.BENCHMARK,
    cruxeval_x.BENCHMARK,
    codeapex.BENCHMARK,
    multicodeif.BENCHMARK,
    custom.BENCHMARK,
)
BY_NAME = {benchmark.name: benchmark for benchmark in ALL}
