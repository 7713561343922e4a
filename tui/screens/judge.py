"""Asking a model for the verdicts that need a judge."""

from dataclasses import replace

from textual.app import ComposeResult
from textual.widgets import Input, Static

from graders.llm.settings import KEY_VARIABLE, MAX_CONCURRENCY, MAX_TOKENS, Generation
from graders.model.text import counted
from graders.workspace import selection
from graders.workspace.judging import rubric_files, starting
from graders.workspace.running import progress
from store.database import Session
from store.filters import Filter
from store.run import RunKind
from toolchains.errors import ExpectedError
from tui import look
from tui.screens.dialog import Dialog
from tui.widgets.filter_line import FilterLine
from tui.widgets.inputs import LineInput, PathLine, field, number_in
from tui.widgets.loader import Loader


class JudgeDialog(Dialog):
    """The form that starts a judge's run. It is filled in from the last one, and from the scorer in view."""

    def __init__(self, current: Filter) -> None:
        super().__init__("Judge", "Enter starts · ↑↓ field · Esc cancels")
        earlier = (run.settings for run in self.app.pulse.runs if run.kind == RunKind.JUDGE)
        self._last = last = Generation.of(next(earlier, {"model": ""}))
        self._server = LineInput(last.base_url, f"such as http://127.0.0.1:8000/v1, with {KEY_VARIABLE}")
        self._model = LineInput(last.model, "the judge, as the server knows it")
        self._filter = FilterLine(str(current), "every sample")
        self._scorer = LineInput(self.app.scored.scorer, "by default all that wait for a judge")
        self._rubric = PathLine("", "a text file of your own, which makes that scorer")
        self._tokens = LineInput(str(last.max_tokens or ""), "by default the server's")
        self._concurrency = LineInput(str(last.concurrency))
        self._summary, self._loader = Static(classes="note"), Loader(self)

    def body(self) -> ComposeResult:
        lines = {
            "Server": self._server,
            "Model": self._model,
            "Filter": self._filter,
            "Scorer": self._scorer,
            "Rubric": self._rubric,
            "Max tokens": self._tokens,
            "At once": self._concurrency,
        }
        yield from (field(label, line) for label, line in lines.items())
        yield self._summary

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input in (self._filter, self._scorer, self._rubric):
            self._summarise()

    def on_mount(self) -> None:
        self._summarise()

    def _summarise(self) -> None:
        try:
            chosen = selection.parse(self._filter.value)
        except ExpectedError as error:
            self._say(error)
            return
        scorer, has_rubric = self._scorer.value.strip().lower(), bool(self._rubric.value.strip())

        def summary(session: Session) -> str:
            items = starting.candidates(session.database, chosen, scorer, has_rubric=has_rubric)
            if not items:
                return "No sample matches." if has_rubric else "No verdict here waits for a judge."
            return (
                f"At most {counted(len(items), 'request')}. What this judge has answered is not asked again."
            )

        self._loader.load(summary, self._say, self._say)

    def action_submit(self) -> None:
        try:
            chosen, settings = selection.parse(self._filter.value), self._settings()
        except ExpectedError as error:
            self.show_error(error)
            return
        database, path = self.app.database, self._rubric.path if self._rubric.value.strip() else None

        def start() -> str:
            started = starting.start(database, chosen, settings, rubric_files.read(path) if path else "")
            self.app.watch_runs(started.runs)
            queued = [f"Queued {progress.waiting(started.runs)}."] if started.runs else []
            return " ".join([*queued, *started.notes])

        self.attempt(start)

    def _say(self, what: object) -> None:
        self._summary.update(look.plain(what))

    def _settings(self) -> Generation:
        """Returns the settings in the form.

        If the judge is the last run's, its other settings are kept, so that its stored answers stay valid.
        """
        model = self._model.value.strip()
        concurrency = number_in(self._concurrency, "At once", 1, MAX_CONCURRENCY) or Generation.concurrency
        return replace(
            self._last if model == self._last.model else Generation(model=model),
            base_url=self._server.value.strip(),
            scorer=self._scorer.value.strip().lower(),
            max_tokens=int(number_in(self._tokens, "Max tokens", 1, MAX_TOKENS) or 0) or None,
            concurrency=int(concurrency),
        )
