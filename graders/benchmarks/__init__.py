"""The benchmarks. A new one is one module here and one line below."""

from graders.benchmarks import (
    codeapex,
    cruxeval_x,
    custom,
    function,
    human_eval,
    multicodeif,
    multipl_e,
    translation,
)
from graders.benchmarks.benchmark import Benchmark

# A file goes to the first that recognises it.
_READ: tuple[Benchmark, ...] = (
    human_eval.BENCHMARK,
    multipl_e.BENCHMARK,
    cruxeval_x.BENCHMARK,
    codeapex.BENCHMARK,
    multicodeif.BENCHMARK,
    custom.BENCHMARK,
)
ALL = (function.BENCHMARK, translation.BENCHMARK, *_READ)
IMPORTED = {benchmark.name: benchmark for benchmark in _READ}
BY_NAME = {benchmark.name: benchmark for benchmark in ALL}
