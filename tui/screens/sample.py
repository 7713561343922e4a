"""The screen that shows one sample in full."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.widgets import Static

from graders.model.attempt import Attempt
from graders.model.sample import Case
from store import attempts, cases, queries, scorers
from store.database import Session
from store.filters import Filter, where
from store.scorers import Scored
from tui import look
from tui.screens import case_actions, page, triage
from tui.widgets import case_text
from tui.widgets.lines import Lines
from tui.widgets.result_list import ResultList
from tui.widgets.text_pane import TextPane

_VIEWS = ("Code", "Prompt", "Reply", "Attempts", "Tests")
_TITLE_AND_GAP = 2


class SampleScreen(triage.TriagePage, case_actions.CaseActions):
    PLACE = "Sample"
    AUTO_FOCUS = "#main"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(
        page.BACK,
        Binding("n", "failure(1)", "Next failure", tooltip="Open the list's next failure"),
        Binding("p", "failure(-1)", "Previous", tooltip="Open the list's previous failure"),
        *(triage.RERUN, case_actions.EDIT, case_actions.COPY, triage.OVERRIDE, page.HELP),
        *page.hidden(
            Binding("J", "step(1)", tooltip="Open the list's next sample"),
            Binding("K", "step(-1)", tooltip="Open the list's previous sample"),
            *(
                Binding(str(number + 1), f"view({number})", tooltip=f"Show the {view} view")
                for number, view in enumerate(_VIEWS)
            ),
            Binding("tab", "app.focus_next", tooltip="Go to the other pane"),
            *(
                triage.RERUN_WITH,
                triage.REPAIR,
                triage.TAG,
                case_actions.SAVE,
                case_actions.ACROSS,
                case_actions.OTHERS,
            ),
        ),
    )

    def __init__(self, ids: Sequence[int], index: int, moved: Callable[[int], None] | None = None) -> None:
        super().__init__()
        self._ids, self._index, self._moved = ids, index, moved
        self._view = 0
        self._identity, self._verdict = Lines(classes="line"), Lines(classes="line")
        self._others = Static(id="verdicts")
        self._others.display = False
        self._main, self._diagnostics = TextPane(id="main"), TextPane("Diagnostics", id="diagnostics")
        self._tests = ResultList()
        self._listing = Container(self._tests, id="tests")
        self._listing.display = False

    @property
    def sample_id(self) -> int:
        return self._ids[self._index]

    @property
    def selection(self) -> Filter:
        return where("sample", self.sample_id)

    def body(self) -> ComposeResult:
        yield from (self._identity, self._verdict, self._others)
        yield Container(self._main, self._listing, self._diagnostics, id="panes")

    def reload(self) -> None:
        self.loader.load(partial(_read, self.sample_id), lambda loaded: self._show(*loaded))

    def take_target(self) -> Filter:
        return self.selection

    def copied(self, case: Case) -> str:
        """Returns the text to copy, which is that of the focused pane."""
        pane = self._diagnostics if self._diagnostics.has_focus or self._listing.display else self._main
        whole = {"Code": super().copied(case), "Reply": case.reply.text}
        return whole.get(_VIEWS[self._view], pane.text) if pane is self._main else pane.text

    def action_step(self, step: int) -> None:
        self._open(max(0, min(self._index + step, len(self._ids) - 1)))

    def action_failure(self, step: int) -> None:
        with self.app.scored.read() as session:
            index = queries.next_failure(session, self._ids, self._index + step, step)
        if index is None:
            self.app.tell(
                f"No failure comes {'after' if step > 0 else 'before'} this. J and K take every sample."
            )
        else:
            self._open(index)

    def action_view(self, view: int) -> None:
        self._view = view
        self.reload()

    def on_grid_moved(self) -> None:
        if self._listing.display:
            self._diagnostics.show(self._tests.details())

    def _open(self, index: int) -> None:
        self._index, self._tests.row = index, 0
        if self._moved:
            self._moved(self.sample_id)
        self.reload()

    def _show(self, case: Case, history: Sequence[Attempt], verdicts: Sequence[Scored], scorer: str) -> None:
        self.title_bar.show_place(f"Sample · {self._index + 1:,} of {len(self._ids):,}")
        tags = " ".join(f"#{tag}" for tag in case.annotation.tags)
        self._identity.show(look.joined(case_text.identity(case.sample), look.line(tags, look.ACCENT)))
        self._verdict.show(case_text.verdict(case.sample, scorer if len(verdicts) > 1 else None))
        others = [case_text.other_verdict(verdict) for verdict in verdicts if verdict.scorer != scorer]
        self._others.display = bool(others)
        self._others.update(look.lines(*others))
        tabs = look.tabs([f"{n} {view}" for n, view in enumerate(_VIEWS, 1)], self._view)
        self._main.border_title = self._listing.border_title = tabs
        self._show_listing(is_shown=_VIEWS[self._view] == "Tests" and _has_test_results(case))
        if self._listing.display:
            self._tests.take(case.evidence.tests)
            return
        trial = history[0] if history and history[0].trial else None
        match _VIEWS[self._view]:
            case "Code":
                self._main.show(*case_text.program(case))
            case "Prompt":
                self._main.show(case_text.prompt(case))
            case "Reply":
                self._main.show(*case_text.reply(case))
            case "Attempts":
                self._main.show(case_text.history(history))
            case "Tests":
                self._main.show(case_text.expected(case))
        self._diagnostics.show([*case_text.trial(trial), *case_text.diagnostics(case)])
        self._share_height()

    def on_resize(self) -> None:
        self.call_after_refresh(self._share_height)

    def _share_height(self) -> None:
        """Where the panes are stacked, lets the diagnostics have the lines that a short text leaves empty."""
        lines = self._main.virtual_size.height
        is_limited = lines > 0 and not self.has_class("-wide")
        self._main.styles.max_height = lines + _TITLE_AND_GAP if is_limited else None

    def _show_listing(self, *, is_shown: bool) -> None:
        """Puts the list of tests in the place of the main pane, or takes it away."""
        if is_shown != self._listing.display:
            self._listing.display, self._main.display = is_shown, not is_shown
            self._diagnostics.border_title = "The test" if is_shown else "Diagnostics"
            (self._tests if is_shown else self._main).focus()


def _read(sample_id: int, session: Session) -> tuple[Case, list[Attempt], list[Scored], str]:
    """Reads a sample with all its verdicts. The last value is the scorer in view, if the sample has it."""
    verdicts, scorer = scorers.of_sample(session, sample_id), session.database.scorer
    if scorer and scorer not in (verdict.scorer for verdict in verdicts):
        with session.database.main.read() as main:
            return _read(sample_id, main)
    return cases.get(session, sample_id), attempts.of_sample(session, sample_id), verdicts, scorer


def _has_test_results(case: Case) -> bool:
    """Says whether there are tests to list. A predicted value is shown beside its reference instead."""
    return bool(case.attempt and not case.attempt.answer and case.evidence.tests)
