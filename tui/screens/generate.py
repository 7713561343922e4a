"""Asking a model for replies, or to repair its failures."""

from dataclasses import replace

from textual.app import ComposeResult
from textual.widgets import Input, Static

from graders.engine.settings import Settings
from graders.llm.settings import (
    EDIT_FORMATS,
    KEY_VARIABLE,
    MAX_CONCURRENCY,
    MAX_SAMPLES,
    MAX_TOKENS,
    STYLES,
    Generation,
)
from graders.model.errors import UserError
from graders.model.text import counted
from graders.workspace import selection
from graders.workspace.generating import batches, planning, starting, template_files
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


class GenerateDialog(Dialog):
    """The form that starts a generation or a repair. It is filled in from the last such run."""

    def __init__(self, current: Filter, *, repair: bool = False) -> None:
        super().__init__("Self-repair" if repair else "Generate", "Enter starts · ↑↓ field · Esc cancels")
        self._scorer = self.app.scored.scorer if repair else ""
        earlier = (run.settings for run in self.app.pulse.runs if run.kind == RunKind.GENERATE)
        self._last = last = replace(Generation.of(next(earlier, {"model": ""})), repair=repair, name="")
        self._server = LineInput(last.base_url, f"such as http://127.0.0.1:8000/v1, with {KEY_VARIABLE}")
        self._model = LineInput(last.model, "as the server knows it")
        self._filter = FilterLine(str(current), "its failures" if repair else "every imported problem")
        self._samples = LineInput("", "replies to each problem; by default 1")
        self._style = LineInput(last.style, " or ".join(STYLES))
        self._edits = LineInput(last.edit_format, f"for a project: {' or '.join(EDIT_FORMATS)}")
        self._temperature = LineInput("", "by default 0, and 0.8 for several samples")
        self._tokens = LineInput(
            str(last.max_tokens or ""), "by default the server's; raise it to redo cut-off replies"
        )
        self._concurrency = LineInput(str(last.concurrency))
        self._templates = PathLine("", "a folder with your own wording")
        self._batch = PathLine("", "ask no server: write an OpenAI Batch file")
        self._summary, self._loader = Static(classes="note"), Loader(self, follows_scorer=False)

    def body(self) -> ComposeResult:
        lines = {
            "Server": self._server,
            "Model": self._model,
            "Filter": self._filter,
            "Samples": self._samples,
            "Style": self._style,
            "Edits": self._edits,
            "Temperature": self._temperature,
            "Max tokens": self._tokens,
            "At once": self._concurrency,
            "Templates": self._templates,
            "Batch file": self._batch,
        }
        unused = (self._samples, self._batch) if self._last.repair else ()
        yield from (field(label, line) for label, line in lines.items() if line not in unused)
        yield self._summary

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input not in (
            self._model,
            self._filter,
            self._samples,
            self._style,
            self._temperature,
            self._tokens,
        ):
            return
        try:
            chosen, settings = selection.parse(self._filter.value), self._settings()
        except ExpectedError as error:
            self._say(error)
            return

        def summary(session: Session) -> str:
            plan = planning.plan(session, chosen, settings)
            warnings = starting.warnings(session, chosen, settings)
            whose = f", for the failures by {settings.scorer}" if settings.scorer else ""
            return " ".join(
                [f"{counted(len(plan.wanted), 'request')} to make{whose}.", *plan.notes, *warnings]
            )

        self._loader.load(summary, self._say, self._say)

    def action_submit(self) -> None:
        path = self._batch.path.absolute() if self._batch.value.strip() else None
        try:
            chosen, settings = selection.parse(self._filter.value), self._settings()
            if self._templates.value.strip():
                settings = replace(settings, templates=template_files.read_own(self._templates.path))
        except ExpectedError as error:
            self.show_error(error)
            return
        database = self.app.database

        def start() -> str:
            started = starting.generate(database, chosen, settings, Settings())
            self.app.watch_runs(started.runs)
            queued = [f"Queued {progress.waiting(started.runs)}."] if started.runs else []
            return " ".join([*queued, *started.notes])

        if path is None:
            self.attempt(start)
        elif self.may_write(path):
            self.attempt(lambda: batches.write_requests(database, chosen, settings, path))

    def _say(self, what: object) -> None:
        self._summary.update(look.plain(what))

    def _settings(self) -> Generation:
        if (style := self._style.value.strip().lower()) not in STYLES:
            raise UserError(f"The style is {' or '.join(STYLES)}.")
        if (edit_format := self._edits.value.strip().lower()) not in ("", *EDIT_FORMATS):
            raise UserError(f"The edits are {' or '.join(EDIT_FORMATS)}.")
        return Generation(
            base_url=self._server.value.strip(),
            model=self._model.value.strip(),
            repair=self._last.repair,
            scorer=self._scorer,
            samples=int(number_in(self._samples, "Samples", 1, MAX_SAMPLES) or 1),
            style=style,
            edit_format=edit_format,
            temperature=number_in(self._temperature, "The temperature", 0, 100),
            max_tokens=int(number_in(self._tokens, "Max tokens", 1, MAX_TOKENS) or 0) or None,
            concurrency=int(
                number_in(self._concurrency, "At once", 1, MAX_CONCURRENCY) or Generation.concurrency
            ),
        )
