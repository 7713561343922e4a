"""One sample as text for the panes."""

import shlex
from collections.abc import Sequence
from datetime import datetime

from rich.text import Text

from graders.benchmarks import registry
from graders.benchmarks.benchmark import Section
from graders.model.attempt import Action, Attempt
from graders.model.graded_by import GradedBy
from graders.model.kind import Kind
from graders.model.rules import is_older
from graders.model.sample import MAIN_SCORER, Case, Sample
from graders.model.status import Blame, Status
from graders.workspace.analysis.causes import BLAMES
from graders.workspace.analysis.lines import failing_lines, graded_lines
from store.scorers import Scored
from tui import look
from tui.widgets import project_text
from tui.widgets.text_pane import Paragraph, code, labelled, marked, prose

_OVERVIEW_LINES = 14


def identity(sample: Sample) -> Text:
    return look.joined(
        sample.model,
        sample.variant,
        "" if sample.group == sample.model else sample.group,
        f"id {sample.key}" + (f" #{sample.n + 1}" if sample.n else ""),
    )


def verdict(sample: Sample, scorer: str | None = None) -> Text:
    """Describes a sample's verdict in one line, after its scorer's name if that is given."""
    language = f"{sample.language} (by {sample.language_source})" if sample.language else ""
    whose = (
        Text(BLAMES[sample.blame], look.WARNING)
        if sample.blame not in ("", Blame.MODEL, Blame.DEPENDENCY)
        else ""
    )
    overridden = Text("overridden" if sample.overridden else "", look.ACCENT)
    says_more = sample.status == Status.COMPILE_ERROR and sample.kind not in (sample.cause, Kind.OTHER)
    kind = sample.kind if says_more else ""
    cause = "" if sample.cause == overridden.plain else sample.cause
    status, tests = look.status(sample.status), _test_counts(sample)
    name = "" if scorer is None else Text(scorer or MAIN_SCORER, "bold")
    lookup = Text("lookup" if sample.lookup else "", look.WARNING)
    return look.joined(name, status, overridden, lookup, tests, whose, kind, sample.name, cause, language)


def other_verdict(scored: Scored) -> Text:
    """Describes another scorer's verdict in one line."""
    waits = (
        "waits for a judge" if (scored.status, scored.graded_by) == (Status.PENDING, GradedBy.JUDGE) else ""
    )
    name = Text(scored.scorer or MAIN_SCORER, look.QUIET)
    return look.joined(name, look.status(scored.status), waits, scored.summary or scored.cause)


def _test_counts(sample: Sample) -> str:
    """Says how many tests have passed, or nothing if grading stopped before it had counted them all."""
    if sample.uncounted or not (sample.tests_total > 1 or sample.tests_skipped):
        return ""
    skipped = f", {sample.tests_skipped:,} skipped" if sample.tests_skipped else ""
    noun = "rules" if sample.graded_by == GradedBy.RULE else "tests"
    return f"{sample.tests_passed:,}/{sample.tests_total:,} {noun}{skipped}"


def program(case: Case) -> tuple[list[Paragraph], int]:
    """Returns the graded files as paragraphs, and the index of the first failing line."""
    attempt = case.attempt
    if attempt is None or not case.evidence.code:
        return [
            *prose("No code has been graded. This is the reply:\n", look.QUIET),
            *prose(case.reply.text),
        ], 0
    return project_text.files(attempt, case.project) if case.project else files(attempt)


def files(attempt: Attempt) -> tuple[list[Paragraph], int]:
    failing = failing_lines(attempt)
    paragraphs: list[Paragraph] = []
    firsts = []
    for name, text in attempt.evidence.files.items():
        if len(attempt.evidence.files) > 1:
            paragraphs += prose(("\n" if paragraphs else "") + name, f"bold {look.ACCENT}")
        if name in failing:
            firsts.append(len(paragraphs) + min(*failing[name], text.count("\n")) - 1)
        paragraphs += code(text, attempt.language, failing.get(name, ()))
    return paragraphs, min(firsts, default=0)


def reply(case: Case) -> tuple[list[Paragraph], int]:
    """Returns the reply as it arrived, with the graded lines marked, and the index of the first of them."""
    graded = graded_lines(case.reply.text, case.attempt) if case.attempt else set()
    paragraphs = marked(case.reply.text, graded)
    if (made := case.reply.provenance) and made.reasoning:
        paragraphs = [
            *paragraphs,
            *prose("\nThe model's reasoning", "bold"),
            *prose(made.reasoning, look.QUIET),
        ]
    return paragraphs, min(graded, default=1) - 1


def diagnostics(case: Case) -> list[Paragraph]:
    note = prose(f"Note: {case.annotation.note}", look.ACCENT) if case.annotation.note else []
    if case.attempt is None:
        how = "It waits for a judge." if case.sample.graded_by == GradedBy.JUDGE else "Press r to grade it."
        return [*note, *prose(case.override_note or f"Not graded yet. {how}", look.QUIET)]
    if is_older(case.sample.rules):
        note += prose("Older rules gave this verdict. r grades it again.", look.WARNING)
    if case.sample.status == case.attempt.status == Status.PASSED and case.attempt.scorer:
        note += prose(f"Passed {case.attempt.scorer}, graded by {case.sample.graded_by}.", look.GOOD)
    elif case.sample.status == case.attempt.status == Status.PASSED:
        means = case.attempt.toolchain or "the answer key"
        note += prose(f"Passed with {means}, graded by {case.sample.graded_by}.", look.GOOD)
    elif (
        case.sample.status == Status.WRONG_ANSWER
        and case.attempt.answer
        and case.attempt.answer.reference is not None
    ):
        note += expected(case)
    if case.sample.lookup:
        note += prose("Its code looks up the tests' own inputs, so the pass says little.", look.WARNING)
    if case.sample.published is not None:
        note += prose(
            f"The published verdict: {'passed' if case.sample.published else 'failed'}.", look.QUIET
        )
    is_cut_short = case.sample.uncounted and case.attempt.status != Status.PASSED
    advice = "\nGrading stopped at this failure. R can run all tests."
    return [*note, *prose(case.message), *(prose(advice, look.QUIET) if is_cut_short else ())]


def trial(attempt: Attempt | None) -> list[Paragraph]:
    if attempt is None:
        return []
    heading = look.joined(
        Text(_tried(attempt), "bold"), look.status(attempt.status), "no score changes; 4 shows it"
    )
    return [*prose(heading), *prose(attempt.message)[:_OVERVIEW_LINES], *prose("The verdict itself:", "bold")]


def _tried(attempt: Attempt) -> str:
    return "Edited code" if attempt.edited else f"Tried as {attempt.language}"


def expected(case: Case) -> list[Paragraph]:
    if case.attempt and (answer := case.attempt.answer):
        reference = labelled("Reference", answer.reference or "(unknown)", look.GOOD)
        return [*reference, *labelled("Answer", answer.given, "")]
    return prose(_why_no_values(case), look.QUIET)


def _why_no_values(case: Case) -> str:
    match case.attempt.status if case.attempt else Status.PENDING:
        case Status.PENDING:
            return "Not graded yet."
        case Status.NO_CODE:
            return "The reply has no code, so nothing was compared."
        case Status.COMPILE_ERROR:
            return "The code did not compile, so nothing was compared."
        case Status.INVALID_ANSWER if case.sample.kind == Kind.BAD_EDIT:
            return "The reply's edit does not apply, so no test was run."
        case Status.UNGRADED | Status.INVALID_ANSWER:
            return "Nothing was compared. The diagnostics say why."
        case Status.PASSED if case.sample.graded_by in (GradedBy.SYNTAX, GradedBy.COMPILE):
            return "This sample has no tests, so nothing was compared."
        case Status.PASSED:
            return (
                "It passed. R can run all tests, which lists them."
                if case.sample.uncounted
                else "It passed every test."
            )
        case _:
            return "It ran, but no test has shown its values. The diagnostics say how it failed."


def overview(case: Case) -> list[Paragraph]:
    """Returns the start of the diagnostics, and the code from just before its first error."""
    paragraphs, first = program(case)
    return [*diagnostics(case)[:_OVERVIEW_LINES], *prose(""), *paragraphs[max(0, first - 12) :][:200]]


def prompt(case: Case) -> list[Paragraph]:
    if (made := case.reply.provenance) and made.prompt:
        settings = (f"{name} {value}" for name, value in made.sampling.items())
        tokens = f"{made.prompt_tokens:,} tokens in, {made.reply_tokens:,} out"
        how = look.joined(made.model, f"template {made.template}", *settings, tokens)
        return [*prose(f"{how.plain}\n", look.QUIET), *prose(f"{made.system}\n{made.prompt}".strip())]
    benchmark = registry.get(case.sample.benchmark)
    if case.problem is None and not benchmark.has_problems:
        return prose(case.reply.prompt or "Its file held no prompt.")
    if case.problem is None:
        return [
            *prose("No imported problem matches. The recorded prompt:\n", look.WARNING),
            *prose(case.reply.prompt),
        ]
    sections = [*benchmark.sections(case.problem), Section("The dataset's answer", case.problem.reference)]
    more = (
        paragraph
        for title, text in sections
        if text
        for paragraph in (*prose(f"\n{title}", "bold"), *prose(text))
    )
    return [*prose(case.prompt or "Its file held no prompt."), *more]


def history(attempts: Sequence[Attempt]) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for attempt in attempts:
        when = datetime.fromtimestamp(attempt.created_at).strftime("%Y-%m-%d %H:%M:%S")
        if attempt.action != Action.GRADE:
            what = Text("override" if attempt.action == Action.OVERRIDE else "override undone", look.ACCENT)
            paragraphs += prose(look.joined(look.status(attempt.status), when, what, attempt.blame))
            paragraphs += [*(prose(attempt.message) if attempt.message else ()), *prose("")]
            continue
        paragraphs += prose(
            look.joined(
                look.status(attempt.status),
                when,
                f"run {attempt.run_id}",
                _tried(attempt) if attempt.trial else "",
                "older rules" if is_older(attempt.rules) else "",
                attempt.cause,
            )
        )
        sandbox = attempt.sandbox and f"sandbox: {attempt.sandbox}"
        libraries = ", ".join(f"{name} {version}" for name, version in sorted(attempt.libraries.items()))
        facts = look.joined(
            attempt.toolchain, libraries, sandbox, attempt.host, "from the cache" if attempt.cached else ""
        )
        paragraphs += prose(facts or look.line(attempt.summary))
        for step in attempt.evidence.steps:
            seconds = f"{step.cpu_seconds:.2f} of {step.limits.cpu_seconds:g} s"
            paragraphs += prose(f"$ {shlex.join(step.command)}", look.QUIET)
            paragraphs += prose(f"{step.ending} {step.code}, {seconds}, {step.memory_mb:.0f} MB")
        if attempt.trial:
            paragraphs += [*files(attempt)[0], *prose(attempt.message)]
        paragraphs += prose("")
    return paragraphs or prose("No attempts yet.", look.QUIET)
