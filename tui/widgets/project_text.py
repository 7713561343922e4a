"""A graded project as text: what the reply has changed, and then the tests."""

from collections.abc import Collection, Mapping

from rich.text import Text

from graders.model.attempt import Attempt
from graders.model.suite import Project
from graders.workspace.analysis.differences import unified
from graders.workspace.analysis.lines import failing_lines
from tui import look
from tui.widgets.text_pane import Paragraph, code, prepared, prose

_SHOWN_CHARACTERS = 60_000
"""How much of the test files is shown in all. A repository may have hundreds, so the rest are only named."""
_COLOURS = {"+": look.GOOD, "-": look.BAD, " ": ""}


def files(attempt: Attempt, project: Project) -> tuple[list[Paragraph], int]:
    """Returns the paragraphs, and the index of the first failing line."""
    failing, paragraphs, tests = failing_lines(attempt), list[Paragraph](), dict[str, str]()
    for name, text in attempt.evidence.files.items():
        before = project.files[name].read_text() if name in project.files else None
        if name in project.test_files:
            tests[name] = text
        elif text != before:
            paragraphs += _heading(name, "new" if before is None else "changed")
            paragraphs += _changes(before or "", text, failing.get(name, ()))
    paragraphs = paragraphs[1:] or prose("The reply changes no source file.", look.QUIET)
    paragraphs += _tests(tests, attempt.language, failing)
    return paragraphs, next((index for index, (gutter, _) in enumerate(paragraphs) if "▶" in gutter), 0)


def _heading(name: str, note: str) -> list[Paragraph]:
    return [*prose(""), *prose(look.joined(look.line(name, f"bold {look.ACCENT}"), Text(note, look.QUIET)))]


def _changes(before: str, after: str, failing: Collection[int]) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    digits = len(str(after.count("\n") + 1))
    for line in unified(before, after, failing):
        if line is None:
            paragraphs += prose("⋯".rjust(digits), look.QUIET)
            continue
        has_failed = line.number in failing
        gutter = f"{line.number or '':>{digits}}{'▶' if has_failed else ' '}{line.sign} "
        text = Text(prepared(line.text).replace("\n", " "), _COLOURS[line.sign])
        paragraphs.append((Text(gutter, look.BAD if has_failed else look.QUIET), text))
    return paragraphs


def _tests(tests: Mapping[str, str], language: str, failing: Mapping[str, set[int]]) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    shown = 0
    for name, text in tests.items():
        is_shown = shown < _SHOWN_CHARACTERS or name in failing
        paragraphs += _heading(name, "tests" if is_shown else "tests, not shown")
        paragraphs += code(text, language, failing.get(name, ())) if is_shown else ()
        shown += len(text)
    return paragraphs
