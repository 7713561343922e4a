"""Usage: python -m tests.checks.linearity. Looks for text that is read in more than linear time."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise

import click

from graders.benchmarks.codeapex import choices, splicing
from graders.benchmarks.cruxeval_x import answers, dialects
from graders.benchmarks.cruxeval_x.dialect import Dialect, Direction
from graders.benchmarks.cruxeval_x.translation import extraction, frames
from graders.judges import compilation, execution, suites
from graders.judges.language_versions import why_compiler_too_old
from graders.judges.libraries import manifests
from graders.judges.libraries.interface import Interface
from graders.judges.normalising import normalise
from graders.languages import names
from graders.languages.profiles import parse
from graders.model.suite import StdinTest, Suite
from graders.model.text import printable
from graders.replies.demos import without_demo
from graders.replies.harness_errors import is_harness_error
from graders.replies.language import resolve
from graders.replies.parsed import parse_reply
from graders.replies.program import find_program
from graders.syntax.budget import Budget, OverBudgetError
from tests.checks.product import print_table
from toolchains import languages
from toolchains.blob import Blob
from toolchains.job import Ending, Limits, Outcome, SourceFile, Step
from toolchains.language import Diagnostics, Language
from toolchains.libraries import imports
from toolchains.libraries.library import Ecosystem

_PIECES = (
    *"`~<>()[]{}\"'\\/*#-=?:;,.$@%&| \t\naA1_‘",
    *(
        "```",
        "```c\n",
        "\n```\n",
        "<think>",
        "</think>",
        "<answer>",
        "<code ",
        "[ANSWER]",
        "[/ANSWER]",
        "????",
        "/*",
    ),
    *(
        '"""',
        "[[",
        'R"(',
        ' r#"',
        '\\"',
        "\\'",
        "\\`",
        "> ",
        "- ",
        "    ",
        "class A",
        "import a",
        "package ",
        "#include ",
        "int f(",
        "def ",
        "fn ",
        "answer",
    ),
    *(
        "error: ",
        "a.c:1: error: ",
        "Error",
        "Error in ",
        " at ",
        " line 1",
        "// a.c\n",
        "using ",
        "candidate(",
    ),
)
_SIZES = (1_250, 5_000, 20_000, 80_000)
_SUSPECT_SECONDS, _SUSPECT_RATIO = 0.25, 9

_TEST = StdinTest.of("4", "12")

Reader = Callable[[str], object]


_SYNTAX_ERROR = """main.c:1:1: error: syntax error
error: syntax error
main.cs(1,1): error CS1002: ; expected
main.d(1): Error: syntax error
luac: main.lua:1: syntax error
main.sh: line 1: syntax error
main.rb:1: syntax error
Parse error: syntax error in main.php on line 1
syntax error at main.pl line 1"""


def _program(language: Language, reply: str) -> None:
    """The text is the reply and the prompt's code at once, and every layout of it is rejected."""
    is_harness_error(reply)
    resolve(reply, label=language.name, reference=reply, prompt="Go on.")
    rejection = Outcome(Step((), Limits(), Ending.EXITED, 1, _SYNTAX_ERROR, "", 0, 0))
    grading = compilation.grade(reply, language.name, prompt=f"```\n{reply}\n```")
    with suppress(StopIteration):
        next(grading)
        while True:
            grading.send(rejection)


def _with_tests(language: Language, reply: str) -> None:
    for suite in (Suite(Blob(language.execution.test if language.execution else "f")), Suite(None, (_TEST,))):
        next(suites.grade_reply(f"```{language.name}\n{reply}\n```", language.name, suite), None)
    find_program(parse_reply(reply), language.name, {"f"})
    without_demo(parse(reply, language.name), {"f"})


def _cause(language: Language, output: str) -> None:
    step = Step((), Limits(), Ending.EXITED, 1, output, "", 0, 0)
    execution.failure(language, step)
    language.diagnostics.needs_newer(output)
    if language.diagnostics.errors(output):
        compilation.judge(language, (), Outcome(step))


def _version(language: Language, text: str) -> None:
    """The text is the prompt, the code and the message at once."""
    gcc_like = replace(language, diagnostics=Diagnostics())
    for message in (text, "syntax error"):
        step = Step((), Limits(), Ending.EXITED, 1, f"main:1: error: {message}.", "", 0, 0)
        why_compiler_too_old(gcc_like, Outcome(step, version=(1,)), language.file(text), text)


def _answer(dialect: Dialect, reply: str) -> None:
    for task in Direction:
        answers.extract(reply, f"assert {dialect.call} == (1);", task, dialect)
        answers.dodge(reply, task, dialect)
    dialect.convention.check_failed(1, reply)


def _translation(dialect: Dialect, reply: str) -> None:
    if found := extraction.extract(f"```\n{reply}\n```", "", dialect):
        frames.head(found.imports, found.code, dialect)


def _function(reply: str) -> None:
    if found := find_program(parse_reply(reply), "cpp", {"f"}):
        splicing.splice("// function start\n// function end\n", found.code)


def _libraries(ecosystem: Ecosystem, code: str) -> None:
    imports.of_code(ecosystem, code)
    language = next(each for each in languages.ALL if each.ecosystem is ecosystem)
    Interface(language.name, ["a"], (SourceFile("main", code),)).has_type_in(code, frozenset())
    list(manifests.versions_asked(code, ["a"]))
    manifests.features_asked(code, "a")


def _readers() -> Iterator[tuple[str, Reader]]:
    yield from (("choice", choices.letter), ("prose", names.in_prose), ("function", _function))
    yield from (("sanitiser", printable), ("normalising", normalise))
    for language in languages.ALL:
        yield f"program in {language.name}", partial(_program, language)
        yield f"tested program in {language.name}", partial(_with_tests, language)
        yield f"cause in {language.name}", partial(_cause, language)
        yield f"version in {language.name}", partial(_version, language)
    for ecosystem in Ecosystem:
        yield f"libraries in {ecosystem}", partial(_libraries, ecosystem)
    for dialect in dialects.ALL:
        yield f"answer in {dialect.language}", partial(_answer, dialect)
        yield f"translation into {dialect.language}", partial(_translation, dialect)


def _seconds(read: Reader, start: str, unit: str, size: int) -> float:
    text, started = start + unit * (size // len(unit)) + "!", time.process_time()
    read(text)
    return time.process_time() - started


def _best_seconds(read: Reader, start: str, unit: str, size: int) -> float:
    """The best of three tries. Each text is a little longer than the last, so that no cache has it."""
    return min(_seconds(read, start, unit, size + extra * len(unit)) for extra in (1, 2, 3))


def _steep_growth(read: Reader, start: str, unit: str) -> tuple[int, float, float] | None:
    """A length with its seconds and those at four times the length, if they grow much more than fourfold."""
    seconds = _seconds(read, start, unit, _SIZES[0])
    for shorter, longer in pairwise(_SIZES):
        before, seconds = seconds, _seconds(read, start, unit, longer)
        if seconds > max(_SUSPECT_SECONDS, _SUSPECT_RATIO * before):
            short, long = (_best_seconds(read, start, unit, size) for size in (shorter, longer))
            if long > _SUSPECT_RATIO * short:
                return shorter, short, long
        if longer == _SIZES[-2] and seconds < _SUSPECT_SECONDS / 16:
            break  # even quadratic time would stay under the threshold
    return None


@click.command()
@click.option("--texts", type=click.IntRange(1), default=200, show_default=True, help="For each reader.")
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--parsing", default=5.0, show_default=True, help="The parser's seconds for each text.")
def main(texts: int, seed: int, parsing: float) -> None:
    """Each text repeats a few pieces, and is timed at several lengths. The parser has limits of its own."""
    chance, slow = random.Random(seed), []
    for name, read in _readers():
        for _ in range(texts):
            start, unit = (
                chance.choice(("", *_PIECES)),
                "".join(chance.choices(_PIECES, k=chance.randint(1, 2))),
            )
            growth = None
            with suppress(OverBudgetError), Budget(parsing).applied():
                growth = _steep_growth(read, start, unit)
            if growth:
                length, short, long = growth
                slow.append((name, repr(start), repr(unit), str(length), f"{short:.2f}", f"{long:.2f}"))
                break
    if slow:
        print_table(("reader", "start", "repeated", "length", "seconds", "at 4 times the length"), *slow)
        raise click.ClickException("Some text takes more than linear time.")


if __name__ == "__main__":
    main()
