"""Usage: python -m tests.checks.speed. The product against the plain way, on the same cores and programs."""

import os
import tempfile
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import click

from graders.benchmarks import grading, registry
from store import attempts, cases, problems
from store.database import Database
from store.filters import where
from tests.checks import load, plain, sampling
from tests.checks.product import Product, data_option, print_table, product
from tests.checks.sampling import Row
from toolchains import languages
from toolchains.allowance import allowed_cores
from toolchains.job import Job
from toolchains.language import Language
from toolchains.machine import Machine, config
from toolchains.sandbox.launch import Sandbox


@dataclass(frozen=True)
class Timing:
    """In seconds of one core."""

    language: str
    programs: int
    plain: float
    fast: float
    warming: float
    """What the product spent once, beyond `fast` for each program."""

    @property
    def whole(self) -> tuple[float, float]:
        return self.plain * self.programs, self.fast * self.programs + self.warming


def _job(database: Database, row: Row) -> Job | None:
    with database.read() as session:
        case = cases.get(session, row["sample"])
    job = next(grading.grade(registry.get(case.sample.benchmark), case.reply, case.problem), None)
    return job if job and plain.supports(job) else None


def _cache_filler(language: Language, like: Job) -> Job:
    code = (
        language.execution.test.replace("EXPECTED", "12")
        if like.runs and language.execution
        else language.valid
    )
    return Job(language.name, language.file(code), runs=like.runs)


def _plain_seconds(jobs: Sequence[Job]) -> float:
    """The CPU time of the commands alone."""
    machine, language, cores = (
        Machine(Sandbox(), config.load()),
        languages.BY_NAME[jobs[0].language],
        allowed_cores(),
    )
    first = _cache_filler(language, jobs[0])
    shares = [[first, *jobs[core::cores]] for core in range(min(cores, len(jobs)))]
    with ThreadPoolExecutor(cores) as pool:
        done = pool.map(
            machine.sandbox.run, (plain.request(language, machine.toolchain(language), s) for s in shares)
        )
        return sum(step.cpu_seconds for steps in done for step in steps[1:]) / len(jobs)


def _fast_seconds(run: Product, database: Database, rows: list[Row], timed: int) -> tuple[float, float]:
    """All that the cores did, so with the sandbox, the worker, the database and the kernel."""
    with load.recording() as busy_at:
        run("grade", "--where", sampling.selecting(rows))
    with database.read() as session:
        ends = sorted(each.created_at for row in rows for each in attempts.of_sample(session, row["sample"]))
    each = (busy_at(ends[-1]) - busy_at(ends[-timed - 1])) / timed
    return each, max(0, busy_at(ends[-1]) - each * len(rows))


def _run_seconds(run: Product, rows: Sequence[Row], command: str = "grade") -> float:
    """All that the cores did for one command, with its start and any warming."""
    before = load.busy_seconds()
    run(command, "--where", sampling.selecting(rows))
    return load.busy_seconds() - before


def _batched_seconds(run: Product, timed: list[Row], others: list[Row]) -> tuple[float, float]:
    """A batch is built long before its last verdict, so only whole runs show what its programs cost.

    A first run does the warming. What a run of one program takes is left out of the timed one, as its start.
    """
    single, *first = others
    warming, start = _run_seconds(run, first), _run_seconds(run, [single])
    each = (_run_seconds(run, timed) - start) / (len(timed) - 1)
    return each, max(0, warming - each * len(first))


def _is_batched(language: str) -> bool:
    execution = languages.BY_NAME[language].execution
    return bool(execution and execution.batching)


def _compare_short_runs(run: Product, database: Database, by_language: Sequence[list[Row]]) -> None:
    """Grades all the languages in one command, first on a new machine and then on one that is prepared."""
    slow = 0.0
    for rows in by_language:
        jobs = list(filter(None, (_job(database, row) for row in rows)))
        slow += _plain_seconds(jobs) * len(jobs)
    everything = [row for rows in by_language for row in rows]
    runs = {"the first": _run_seconds(run, everything), "a later one": _run_seconds(run, everything, "rerun")}
    print_table(
        ("run", "programs", "plain", "product", "speed-up"),
        *(
            (name, len(everything), f"{slow:.0f}", f"{fast:.0f}", f"{slow / fast:.1f}×")
            for name, fast in runs.items()
        ),
    )


@click.command()
@data_option
@click.option(
    "--benchmark", type=click.Choice(["cruxeval-x", "multicodeif"]), default="cruxeval-x", show_default=True
)
@click.option(
    "--sample", type=click.IntRange(2), default=20, show_default=True, help="Timed, of each language."
)
@click.option("--warming", type=click.IntRange(1), default=40, show_default=True, help="Graded before those.")
@click.option("--whole", is_flag=True, help="The product grades all, and only the plain way takes a sample.")
@click.option(
    "--batched",
    type=click.IntRange(2),
    default=128,
    show_default=True,
    help="Timed, where there are batches.",
)
@click.option("--short", is_flag=True, help="Time one whole run of the sample, with all its start-up.")
@click.argument("names", nargs=-1, metavar="[LANGUAGE]...")
def main(
    data: Path,
    benchmark: str,
    sample: int,
    warming: int,
    whole: bool,
    batched: int,
    short: bool,
    names: tuple[str, ...],
) -> None:
    timings = []
    with product() as run, tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache  # so that what is prepared once is paid for here
        run("import", *sampling.paths(data, benchmark))
        database = Database(run.database)
        with (
            database.read() as session
        ):  # published verdicts cover half of CRUXEval-X, and a model answers all
            full = Counter(
                each.language for each in problems.outlines(session, where("benchmark", benchmark))
            )
        found = sampling.by_language(run.rows("results"))
        found = {language: rows for language, rows in found.items() if not names or language in names}
        if short:
            _compare_short_runs(run, database, [rows[:sample] for rows in found.values()])
            return
        for language, rows in found.items():
            is_batched = benchmark == "cruxeval-x" and _is_batched(language)
            # The queue goes by id, so the last ones are those that run warm.
            chosen = sorted(rows[: warming + sample], key=lambda row: row["sample"])
            timed = rows[:sample] if whole or is_batched else chosen[-min(sample, len(chosen) // 2) :]
            jobs = list(filter(None, (_job(database, row) for row in timed)))
            if not jobs or len(chosen) < 2:
                continue
            slow = _plain_seconds(jobs)
            if whole:
                fast, once = _run_seconds(run, rows) / len(rows), 0.0
            elif is_batched:
                fast, once = _batched_seconds(run, rows[:batched], rows[batched:][: warming + 1])
            else:
                fast, once = _fast_seconds(run, database, chosen, len(timed))
            timings.append(Timing(language, full.get(language, len(rows)), slow, fast, once))
    table = [
        (
            t.language,
            f"{t.programs:,}",
            f"{t.plain:.3f}",
            f"{t.fast:.3f}",
            f"{t.warming:.0f}",
            f"{t.whole[0] / t.whole[1]:.1f}×",
        )
        for t in timings
    ]
    slow, fast = (sum(timing.whole[side] for timing in timings) for side in (0, 1))
    total = (
        "**all**",
        f"{sum(t.programs for t in timings):,}",
        f"{slow:,.0f} in all",
        f"{fast:,.0f} in all",
        "",
        f"**{slow / fast:.1f}×**",
    )
    print_table(("language", "programs", "plain", "product", "warming", "speed-up"), *table, total)


if __name__ == "__main__":
    main()
