"""Finds the benchmarks that replies may answer when their only clue is a problem number."""

from collections.abc import Iterable
from dataclasses import replace

from graders.benchmarks import samples
from graders.benchmarks.benchmark import Benchmark
from graders.benchmarks.programs import ProgramBenchmark
from graders.benchmarks.reader_types import ImportOptions
from graders.benchmarks.recognising import best_fits
from graders.files import chats
from graders.files.columns import ROLES
from graders.files.inputs import InputFile
from graders.workspace.joining import may_agree
from store import problems
from store.database import Session


def of_numbers(
    session: Session, file: InputFile, benchmarks: Iterable[Benchmark], options: ImportOptions
) -> list[Benchmark]:
    """Returns the benchmarks of programs that have a problem for every row, and can read the file."""
    asked = _asked(file)
    keys = {key for key, _ in asked}

    def is_holder(benchmark: Benchmark) -> bool:
        stored_prompts = problems.prompts_by_key(session, benchmark.name, keys)
        has_all = all(
            any(may_agree(held_prompt, prompt) for held_prompt in stored_prompts.get(key, ()))
            for key, prompt in asked
        )
        return has_all and any(best_fits(file, [benchmark], replace(options, benchmark=benchmark.name)))

    return [
        benchmark
        for benchmark in benchmarks
        if asked and isinstance(benchmark, ProgramBenchmark) and is_holder(benchmark)
    ]


def _asked(file: InputFile) -> set[tuple[str, str]]:
    """Returns each row's number and prompt.

    It returns nothing if the rows bring tests or a language, since they are then a plain table.
    """
    column = next((name for name in ROLES["id"] if file.has(name)), "")
    is_table = samples.has_tests(file) or file.count(*ROLES["language"])
    keys = list(samples.ids(file, column)) if column and samples.reply_column(file) and not is_table else []
    if len(keys) != len(file.known_by) or not all(map(str.isdecimal, keys)):
        return set()
    return set(zip(keys, map(_prompt_in, file.known_by), strict=True))


def _prompt_in(row: dict[str, object]) -> str:
    prompt = next((row[name] for name in ROLES["prompt"] if row.get(name)), "")
    return chats.question_in(prompt) if chats.is_chat(prompt) else str(prompt)
