"""MultiCodeIF: does the reply compile?"""

from graders import compilation
from graders.benchmarks.benchmark import Benchmark, Prompt
from graders.benchmarks.multicodeif import pairing, reading
from graders.replies.language import Resolution, resolve
from store.records import ReplyRecord
from store.tables import Problem

NAME = "multicodeif"


def language(reply: ReplyRecord, problem: Problem | None) -> Resolution:
    if problem is None:
        return resolve(reply.text, prompt=reply.prompt)
    label = problem.reference.partition(";")[0]
    return resolve(reply.text, label=label, reference=problem.reference, prompt=problem.prompt)


BENCHMARK = Benchmark(
    name=NAME,
    read_problems=reading.read_problems,
    read_replies=reading.read_replies,
    group_of=reading.group_of,
    matcher=pairing.matcher,
    language=language,
    grade=lambda case, language, seconds: compilation.grade(case.reply.text, language, seconds),
    try_code=compilation.try_code,
    prompt=lambda problem, supplements: Prompt(NAME),
    any_language=True,
    needs_problem=lambda reply: False,
)
