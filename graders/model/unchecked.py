"""The result of a dataset check that this machine cannot decide, together with the reason."""

from typing import NamedTuple


class UncheckedError(Exception):
    """Raised by a check that cannot be decided here, with a reason such as "its reference needs rand"."""


class Unchecked(NamedTuple):
    """The result of a dataset check that could not be decided here."""

    reason: str
