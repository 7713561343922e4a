"""One sample as text for the panes."""

import shlex
from collections.abc import Sequence
from datetime import datetime

from rich.text import Text

from graders.analysis.lines import failing_lines
from store.queries import Case
from store.status import Status
from store.tables import Attempt, Sample
from tui import look
from tui.widgets.text_pane import Paragraph, code, prose

_OVERVIEW_LINES = 14


def identity(sample: Sample) -> Text:
    return look.joined(
        sample.model, sample.variant, sample.group, f"id {sample.key}" + f" #{sample.n + 1}" * bool(sample.n)
    )


def verdict(sample: Sample) -> Text:
    language = f"{sample.language} (by {sample.language_source})" if sample.language else ""
    return look.joined(look.status(sample.status), language, sample.cause)


def program(case: Case) -> tuple[list[Paragraph], int]:
    """The graded files, and the index of the first failing line."""
    attempt = case.attempt
    if attempt is None or not attempt.code:
        return [
            *prose("No code has been graded. This is the reply:\n", look.QUIET),
            *prose(case.reply.text),
        ], 0
    failing = failing_lines(attempt)
    paragraphs: list[Paragraph] = []
    firsts = []
    for name, text in {attempt.file_name: attempt.code, **attempt.other_files}.items():
        if attempt.other_files:
            paragraphs += prose("\n" * bool(paragraphs) + name, f"bold {look.ACCENT}")
        if name in failing:
            firsts.append(len(paragraphs) + min(*failing[name], text.count("\n")) - 1)
        paragraphs += code(text, attempt.language, failing.get(name, ()))
    return paragraphs, min(firsts, default=0)


def diagnostics(case: Case) -> list[Paragraph]:
    if case.attempt is None:
        return prose("Not graded yet. Press r to grade it.", look.QUIET)
    if case.sample.status == Status.PASSED and not case.attempt.message:
        return prose(f"Passed with {case.attempt.toolchain}.", look.GOOD)
    return prose(case.attempt.message)


def overview(case: Case) -> list[Paragraph]:
    """The start of the diagnostics, and the code from just before its first error."""
    paragraphs, first = program(case)
    return [*diagnostics(case)[:_OVERVIEW_LINES], *prose(""), *paragraphs[max(0, first - 12) :][:200]]


def prompt(case: Case) -> list[Paragraph]:
    if case.problem is None:
        return [
            *prose("No imported problem matches. The recorded prompt:\n", look.WARNING),
            *prose(case.reply.prompt),
        ]
    return [
        *prose(case.problem.prompt),
        *prose("\nThe dataset's answer", "bold"),
        *prose(case.problem.reference),
    ]


def history(attempts: Sequence[Attempt]) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for attempt in attempts:
        when = datetime.fromtimestamp(attempt.created_at).strftime("%Y-%m-%d %H:%M:%S")
        paragraphs += prose(
            look.joined(look.status(attempt.status), when, f"run {attempt.run_id}", attempt.cause)
        )
        sandbox = attempt.sandbox and f"sandbox: {attempt.sandbox}"
        facts = look.joined(attempt.toolchain, sandbox, attempt.host, "from the cache" * attempt.cached)
        paragraphs += prose(facts or look.line(attempt.summary))
        for step in attempt.steps:
            seconds = f"{step['cpu_seconds']:.2f} of {step['limits']['cpu_seconds']:g} s"
            paragraphs += prose(f"$ {shlex.join(step['command'])}", look.QUIET)
            paragraphs += prose(f"{step['ending']} {step['code']}, {seconds}, {step['memory_mb']:.0f} MB")
        paragraphs += prose("")
    return paragraphs or prose("No attempts yet.", look.QUIET)
