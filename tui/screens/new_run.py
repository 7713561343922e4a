"""Queuing a run, a rerun, a regrading or a deep check."""

from collections import Counter
from functools import partial
from typing import NamedTuple, Protocol

from textual.app import ComposeResult
from textual.suggester import SuggestFromList
from textual.widgets import Checkbox, Input, Static

from graders.engine.settings import MAX_JOBS, MAX_SECONDS, Settings
from graders.model.status import UNDECIDED
from graders.model.text import counted
from graders.workspace import scoring, selection
from graders.workspace.running import control
from store import findings, queue, tallies
from store.database import Database, Session
from store.filter_keys import FilterError
from store.filters import OLDER, Filter, where
from store.run import Run, RunKind
from toolchains.allowance import allowed_cores
from toolchains.errors import ExpectedError
from tui import look
from tui.screens.dialog import Dialog
from tui.widgets.filter_line import FilterLine
from tui.widgets.inputs import LineInput, PathLine, field, number_in
from tui.widgets.loader import Loader
from tui.widgets.sandbox_choice import SandboxChoice


class _Queue(Protocol):
    def __call__(self, database: Database, selection: Filter, settings: Settings, /) -> list[Run]: ...


class _Purpose(NamedTuple):
    title: str
    queue: _Queue
    takes: Filter
    """Which of the selected samples the run will grade."""
    if_none: str


_ALL_TESTS = "Run all tests, for partial credit: {} (Space)"
_UNCOUNTED = where("uncounted", "yes") & where("overridden", "no")
_PURPOSES = {
    RunKind.GRADE: _Purpose(
        "New run",
        control.grade,
        where("status", *UNDECIDED) & where("overridden", "no"),
        "Nothing here is pending or ungraded. R reruns.",
    ),
    RunKind.RERUN: _Purpose("Rerun", control.rerun, Filter(), "No sample matches."),
    RunKind.REGRADE: _Purpose(
        "Regrade what older rules gave; overrides stay",
        control.regrade,
        OLDER,
        "No verdict here was given by older rules.",
    ),
    RunKind.CHECK: _Purpose(
        "Audit the tests: mutants, flaky tests, suspect answers, duplicates",
        control.check,
        Filter(),
        "No problem is left to audit.",
    ),
}


class RunDialog(Dialog):
    def __init__(self, current: Filter, kind: RunKind = RunKind.GRADE) -> None:
        self._kind, self._purpose, self._rerun = kind, _PURPOSES[kind], kind is RunKind.RERUN
        super().__init__(self._purpose.title, "Enter starts · Tab next field · Esc cancels")
        self._filter = FilterLine(str(current), "everything")
        self._language = LineInput("", "try as another language; no score changes")
        self._loader = Loader(self, follows_scorer=self._rerun)
        self._timeout = LineInput("", "CPU seconds per program; by default 10")
        self._jobs = LineInput("", f"at once; by default {allowed_cores()}, one per core")
        last = Settings.of(next((run.settings for run in self.app.pulse.runs if run.boxes), {}))
        self._cluster = LineInput(
            "", "a scheduler's HOST:PORT" + (f", last {last.cluster}" if last.cluster else "")
        )
        self._cluster.suggester = SuggestFromList([last.cluster])
        self._tls = PathLine(last.tls, "the cluster's certificates")
        self._all_tests = Checkbox(_ALL_TESTS.format("no"), compact=True)
        self._unconfined = SandboxChoice(self.show_error)
        self._summary = Static(classes="note")

    def body(self) -> ComposeResult:
        yield field("Filter", self._filter)
        yield field("Limit", self._timeout)
        if self._rerun:
            yield field("Language", self._language)
        yield field("Jobs", self._jobs)
        yield from (field("Cluster", self._cluster), field("TLS", self._tls))
        if self._kind is not RunKind.CHECK:
            yield self._all_tests
        yield self._unconfined
        yield self._summary

    def on_mount(self) -> None:
        self._summarise()
        if self._rerun:
            self._timeout.focus()

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input is self._filter:
            self._summarise()

    def on_checkbox_changed(self) -> None:
        self._all_tests.label = _ALL_TESTS.format("yes" if self._all_tests.value else "no")
        self._summarise()

    def action_submit(self) -> None:
        try:
            chosen = selection.parse(self._filter.value)
            jobs = number_in(self._jobs, "Jobs", 1, MAX_JOBS)
            settings = Settings(
                jobs=int(jobs) if jobs else None,
                timeout=number_in(self._timeout, "The limit", 0.001, MAX_SECONDS, "s"),
                cluster=(cluster := self._cluster.value.strip()),
                tls=str(self._tls.path.absolute()) if cluster and self._tls.value.strip() else "",
                all_tests=self._all_tests.value,
                deep=self._kind is RunKind.CHECK,
                no_sandbox=self._unconfined.value,
                language=control.language_name(self._language.value),
            )
        except ExpectedError as error:
            self.show_error(error)
            return
        database = self.app.scored if self._rerun else self.app.database
        otherwise = self._purpose.if_none if settings.deep else "Nothing to grade."
        self.app.start(partial(self._purpose.queue, database, chosen, settings), otherwise)
        self.dismiss()

    def _summarise(self) -> None:
        try:
            chosen = selection.parse(self._filter.value)
        except FilterError as error:
            self._summary.update(look.plain(error, look.QUIET))
            return
        if self._kind is RunKind.CHECK:
            self._loader.load(lambda session: findings.unaudited(session, chosen), self._show_problems)
            return
        parts = [chosen & self._purpose.takes]
        if self._kind is RunKind.GRADE and self._all_tests.value:
            parts.append(chosen & _UNCOUNTED)
        settings = Settings(all_tests=self._all_tests.value).given()

        def count(session: Session) -> tallies.Counts:
            rows = [row for part in parts for row in tallies.count_by(session, part, "language")]
            if not self._rerun and (versions := scoring.versions(session)):
                rows += queue.count_due(session, self._kind, chosen, settings, versions).items()
            return rows

        self._loader.load(count, self._show)

    def _show_problems(self, number: int) -> None:
        self._summary.update(
            look.plain(f"{counted(number, 'problem')} to audit" if number else self._purpose.if_none)
        )

    def _show(self, rows: tallies.Counts) -> None:
        by_language = Counter[str]()
        for language, number in rows:
            by_language[language] += number
        counts, total = by_language.most_common(), counted(by_language.total(), "sample")
        languages = ", ".join(f"{language or 'unknown'} {number:,}" for language, number in counts)
        self._summary.update(
            look.plain(f"{total} to grade: {languages}" if counts else self._purpose.if_none)
        )
