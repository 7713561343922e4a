"""A field for a filter, which completes keys and values."""

from dataclasses import dataclass
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.message import Message

from graders.workspace.analysis.completion import FilterCompletion, complete
from tui.widgets.inputs import LineInput
from tui.widgets.loader import Loader


class FilterLine(LineInput):
    """A text field for a filter, in which Tab cycles through the completions.

    If there is nothing to complete, Tab moves to the next field.
    """

    BINDINGS: ClassVar[list[BindingType]] = [Binding("tab", "complete", "Complete")]

    @dataclass
    class Offered(Message):
        words: list[str]

    def __init__(self, value: str, placeholder: str, *, names: bool = False, in_form: bool = True) -> None:
        super().__init__(value, placeholder)
        self._names, self._in_form = names, in_form
        self._loader, self._completer = Loader(self), Loader(self, holds_keys=True)
        self._offer, self._taken = FilterCompletion("", []), -1

    def on_input_changed(self) -> None:
        if not self._is_cycling():
            self._look_up(take=False)

    def action_complete(self) -> None:
        if self._is_cycling() and len(self._offer.words) > 1:
            self._take(self._taken + 1)
        else:
            self._look_up(take=True)

    def _is_cycling(self) -> bool:
        offer = self._offer
        return (
            self._taken >= 0
            and self.value == offer.kept + offer.words[self._taken]
            and not self.value.endswith(":")
        )

    def _look_up(self, *, take: bool) -> None:
        text = self.value

        def show(offer: FilterCompletion) -> None:
            self._offer, self._taken = offer, -1
            self.post_message(self.Offered(offer.words))
            is_whole = text[len(offer.kept) :] in offer.words or (self._in_form and not text[-1:].strip())
            if take and offer.words and not is_whole:
                self._take(0)
            elif take and self._in_form:
                self.screen.focus_next()

        self._loader.abandon()
        (self._completer if take else self._loader).load(
            lambda session: complete(session, text, names=self._names), show
        )

    def _take(self, index: int) -> None:
        self._taken = index % len(self._offer.words)
        self.set(self._offer.kept + self._offer.words[self._taken])
