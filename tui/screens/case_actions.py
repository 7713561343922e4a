"""What can be done with one sample, from a list or from its own screen."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from textual.binding import Binding

from graders.model.errors import UserError
from graders.model.sample import Case
from graders.workspace.exporting import reproduction
from graders.workspace.running import control
from store import attempts, cases
from store.filters import where
from tui import terminal
from tui.screens import page
from tui.screens.prompts import PathDialog

EDIT = Binding("e", "edit", "Edit", tooltip="Edit the code in $EDITOR and try it; no score changes")
COPY = Binding("y", "copy", "Copy", tooltip="Copy to your own clipboard, through SSH")
SAVE = Binding("w", "save", "Save", tooltip="Save the source with a script that reproduces the verdict")
ACROSS = Binding("a", "across('lang')", "Languages", tooltip="List this problem in all its languages")
OTHERS = Binding("m", "across('model')", "Models", tooltip="List every model's reply to this problem")


class CaseActions(page.Page):
    @property
    def sample_id(self) -> int | None:
        raise NotImplementedError

    def copied(self, case: Case) -> str:
        return case.evidence.code or case.reply.text

    def action_edit(self) -> None:
        self._with_case(self._edit)

    def action_copy(self) -> None:
        self._with_case(lambda case: terminal.copy(self.app, self.copied(case)))

    def action_save(self) -> None:
        def ask(case: Case) -> None:
            save = partial(reproduction.save, self.app.database, case)
            self.app.push_screen(PathDialog("Save a reproduction", reproduction.default_name(case), save))

        self._with_case(ask)

    def action_across(self, key: str) -> None:
        def show(case: Case) -> None:
            sample = case.sample
            same = (
                where("benchmark", sample.benchmark) & where("group", sample.group) & where("id", sample.key)
            )
            if key == "lang":
                same &= where("model", sample.model)
            elif sample.fixed_language:
                same &= where("lang", sample.fixed_language)
            self.app.list_samples(same)

        self._with_case(show)

    def _with_case(self, act: Callable[[Case], object]) -> None:
        if self.sample_id is None:
            return
        try:
            with self.app.scored.read() as session:
                case = cases.get(session, self.sample_id)
            act(case)
        except UserError as error:
            self.app.complain(error)

    def _edit(self, case: Case) -> None:
        if self.app.scored.scorer:
            raise UserError("Edited code is tried for the main verdict only. z turns back to it.")
        with self.app.database.read() as session:
            edits = [a for a in attempts.of_sample(session, case.sample.id) if a.edited]
        start = edits[0].evidence if edits else case.evidence
        if not start.code:
            raise UserError("No code has been graded for this sample, so there is none to edit.")
        code = terminal.edit(self.app, start.code, Path(start.file_name).suffix)
        if code == start.code:
            self.app.tell("Nothing was changed.")
        else:
            self.app.start(partial(control.try_code, self.app.database, case.sample.id, code))
