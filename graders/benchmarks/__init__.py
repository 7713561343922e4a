"""The benchmarks. A new one is one module here and one line below."""

from graders.benchmarks import multicodeif
from graders.benchmarks.benchmark import Benchmark

ALL: tuple[Benchmark, ...] = (multicodeif,)
BY_NAME = {benchmark.NAME: benchmark for benchmark in ALL}
