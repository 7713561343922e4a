"""A problem's findings with their evidence, as text."""

from collections.abc import Sequence

from rich.text import Text

from graders.model.finding import Finding, FindingKind
from graders.model.problem_results import ProblemResults
from graders.model.text import counted
from graders.workspace.analysis import problem_list
from tui import look
from tui.widgets.text_pane import Paragraph, prepared, prose

_DIFF_STYLES = {"+": look.GOOD, "-": look.BAD, "@": look.QUIET}


def strength(problem: ProblemResults) -> str:
    if not problem.mutants:
        return "" if problem.mutants is None else "no mutant could be tried"
    return f"its tests catch {problem.mutants_caught} of {counted(problem.mutants, 'mutant')}"


def identity(problem: ProblemResults) -> Text:
    return look.joined(look.line(problem.key, "bold"), problem_list.place(problem), strength(problem))


def paragraphs(flaw: str, findings: Sequence[Finding], prompt: str) -> list[Paragraph]:
    """Returns the flaw, each finding with its evidence, and then the prompt."""
    shown = [*prose(f"Flawed: {flaw}.", look.BAD), *prose("")] if flaw else []
    for finding in sorted(findings, key=lambda finding: list(FindingKind).index(finding.kind)):
        heading = Text.assemble((finding.kind.capitalize(), f"bold {look.WARNING}"), ": ")
        shown += prose(heading + look.plain(finding.summary, "bold"))
        is_diff = finding.kind.has_diff
        for line in prepared(finding.evidence).rstrip().split("\n") if finding.evidence else ():
            shown.append((Text("  "), Text(line, _DIFF_STYLES.get(line[:1], "") if is_diff else "")))
        shown += prose("")
    if not shown:
        shown = [*prose("No check has found anything here.", look.QUIET), *prose("")]
    return [*shown, *prose("Prompt", f"bold {look.ACCENT}"), *prose(prompt.strip("\n"))]
