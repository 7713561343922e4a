"""Finds benchmarks by name: the built-in ones, and those that plug-ins offer through an entry point.

Each is loaded when it is first used.
"""

import re
from collections.abc import Iterable
from functools import cache, partial
from importlib.metadata import EntryPoint, entry_points
from pkgutil import resolve_name

from graders.benchmarks import complaints
from graders.benchmarks.benchmark import Benchmark, GradingContext
from graders.benchmarks.custom import Custom
from graders.benchmarks.plug_in import FAILURES, PlugIn, PlugInError, describe
from graders.model.cause import NOT_INSTALLED
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.status import Status
from graders.model.verdict import Verdict
from toolchains.on_demand import OnDemand

ENTRY_POINT = "codeeval.benchmarks"
TABLES = Custom()
"""The benchmark that takes the replies that belong to no other benchmark."""

_CLASSES = {
    "multicodeif": "multicodeif:MultiCodeIF",
    "codeapex": "codeapex:CodeApex",
    "cruxeval-x": "cruxeval_x:CruxevalX",
    "human-eval": "human_eval:HumanEval",
    "livecodebench": "livecodebench:LiveCodeBench",
    "multipl-e": "multipl_e:MultiplE",
    "cruxeval": "cruxeval:Cruxeval",
    "mbpp": "mbpp:Mbpp",
    "bigcodebench": "bigcodebench:BigCodeBench",
    "humanevalpack": "humanevalpack:HumanEvalPack",
    "humaneval-infilling": "humaneval_infilling:HumanEvalInfilling",
    "ds-1000": "ds_1000:Ds1000",
    "apps": "contests:Apps",
    "taco": "contests:Taco",
    "codecontests": "contests:CodeContests",
    "aider-polyglot": "aider_polyglot:AiderPolyglot",
    "custom": "custom:Custom",
    "translation": "cruxeval_x.translation:Translation",
    "function": "cruxeval_x.function:Function",
}
"""Where each built-in benchmark is defined, in the order in which the app shows them."""
_OF_BUILDS = ("translation", "function")
_NAME = re.compile(r"[a-z0-9][a-z0-9_.+-]{0,63}")
_RESERVED = {
    *(f"the export {name}" for name in ("csv", "jsonl", "markdown", "html", "latex", "figure", "parquet")),
    *(f"the export {name}" for name in ("rows", "sft", "dpo")),
    "the template repair",
    "the template edit",
    "the template infill",
    "the template judge",
}
"""The names that no plug-in may take, since they belong to features that serve every benchmark."""


def _made(place: str) -> Benchmark:
    benchmark: Benchmark = resolve_name(f"graders.benchmarks.{place}")()
    return benchmark


_OURS = OnDemand({name: partial(_made, place) for name, place in _CLASSES.items()})
_OURS[TABLES.name] = TABLES


class _Missing(Benchmark):
    """Stands in for a benchmark whose samples are in the database, and whose plug-in is gone."""

    has_problems = False

    def __init__(self, name: str) -> None:
        self.name = name

    def needs_problem(self, reply: Reply) -> bool:
        """Returns True. Otherwise a verdict could outlive the deleted tests that gave it."""
        return True

    def can_do_without_problem(self, reply: Reply) -> bool:
        return True

    def grade(self, reply: Reply, problem: Problem | None, context: GradingContext) -> Verdict:
        missing = f"The plug-in for the benchmark '{self.name}' is not installed."
        message = " ".join([missing, *complaints.every()])
        return Verdict(Status.UNGRADED, NOT_INSTALLED, message)


def names() -> list[str]:
    """Returns the names of all benchmarks, without loading the built-in ones."""
    return [*_OURS, *_installed()]


def every() -> list[Benchmark]:
    """Returns the benchmarks in the order in which the app shows them."""
    return [*_OURS.values(), *_installed().values()]


def importable() -> dict[str, Benchmark]:
    """Returns the benchmarks that have files to import, by name."""
    return {name: get(name) for name in names() if name not in _OF_BUILDS}


def get(name: str) -> Benchmark:
    """Returns the benchmark of this name, or a stand-in, so that a database outlasts its plug-in."""
    if name in _OURS:
        return _OURS[name]
    return _installed().get(name) or _Missing(name)


@cache
def _installed() -> dict[str, Benchmark]:
    """Returns the plug-ins' benchmarks."""
    installed: dict[str, Benchmark] = {}
    for point in sorted(entry_points(group=ENTRY_POINT), key=lambda point: point.name):
        try:
            benchmark = _load(point, [*_OURS.values(), *installed.values()])
        except FAILURES as error:
            reason = str(error) if isinstance(error, PlugInError) else describe(error)
            complaints.add(point.value, f"The plug-in {point.value} cannot be used: {reason}")
        else:
            installed[benchmark.name] = benchmark
    return installed


def _load(point: EntryPoint, earlier_benchmarks: Iterable[Benchmark]) -> Benchmark:
    loaded = point.load()
    if Benchmark not in getattr(loaded, "__mro__", ()):
        raise PlugInError("it is not a subclass of codeeval.Benchmark.")
    benchmark = PlugIn(loaded())
    for name in (benchmark.name, *(export.name for export in benchmark.exports)):
        if not _NAME.fullmatch(name):
            raise PlugInError(f"the name '{name}' is not one word in lower case.")
    owners = {"codeeval-tui": _RESERVED, **{earlier.name: _names(earlier) for earlier in earlier_benchmarks}}
    for owner, names in owners.items():
        if taken := _names(benchmark) & names:
            raise PlugInError(f"{min(taken)} is taken, by {owner}.")
    return benchmark


def _names(benchmark: Benchmark) -> set[str]:
    return {
        f"the name {benchmark.name}",
        *(f"the export {export.name}" for export in benchmark.exports),
        *(f"the template {name}" for name in benchmark.templates()),
    }
