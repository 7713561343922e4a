"""MultiPL-E: completions that come with their prompt and tests. CRUXEval-X's checks descend from its own."""

from graders import compilation, execution
from graders.benchmarks.benchmark import Benchmark, ReplyFile, Setting
from graders.benchmarks.cruxeval_x import dialects, programs
from graders.importing.entries import Numbering, entries
from graders.importing.files import InputFile
from graders.replies import names
from graders.replies.blocks import Block
from graders.replies.language import Decider, Resolution
from graders.verdict import Grading, Verdict
from store.queries import Case
from store.records import ReplyRecord
from store.status import Status
from toolchains import languages


def read_replies(file: InputFile, setting: Setting) -> ReplyFile | None:
    if not file.has("name", "language", "prompt", "tests", "completions"):
        return None
    numbering, records = Numbering(), list[ReplyRecord]()
    for entry in entries(file.records):
        key, word = entry.key("name"), entry.key("language").lower().removesuffix("_test.go")
        language = names.canonical(word) or word
        for text in entry.texts("completions") if entry.require("completions") else ():
            record = ReplyRecord(
                group=key.partition("_")[0],
                fixed_language=language,
                key=key,
                n=numbering.next(entry, key, language),
                position=entry.position,
                prompt=entry.text("prompt"),
                text=text,
                details={"tests": entry.as_text(entry.require("tests"), "tests")},
            )
            records.append(record)
    return ReplyFile(next(iter(file.location.folders), file.location.stem), "", records, numbering.notes)


def grade(case: Case, language: str, seconds: float | None) -> Grading:
    if not case.reply.text.strip():
        return Verdict(Status.NO_CODE, "no code", "The completion is empty.")
    program = f"{case.reply.prompt}{case.reply.text}\n{case.reply.details['tests']}"
    return (yield from run(case, language, program, seconds))


def run(case: Case, name: str, code: str, seconds: float | None) -> Grading:
    if (dialect := dialects.BY_LANGUAGE.get(name)) is None:
        return compilation.without_language(name, Block(code))
    language, code = languages.BY_NAME[name], programs.without_proof(code, dialect)
    program = programs.proved(code, dialect) or programs.Proved(code, "")
    return (
        yield from execution.run(
            language, language.file(program.code), seconds, program.token, dialect.failed
        )
    )


BENCHMARK = Benchmark(
    name="multipl-e",
    has_problems=False,
    read_replies=read_replies,
    language=lambda reply, problem: Resolution(reply.fixed_language, Decider.DATASET),
    grade=grade,
    try_code=run,
    needs_problem=lambda reply: False,
)
