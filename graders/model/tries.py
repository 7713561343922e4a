"""Editing a project in several tries, each of which goes on from the files as the one before left them."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from graders.model.details import Details


class Editing(Details):
    """The details of a reply to a project. They mean the same in every benchmark."""

    earlier: tuple[str, ...] = ()
    """The replies whose edits came before this one's, the earliest first."""
    edit_format: str = ""
    """The edit format that the model was asked for, if that is known."""


class TryDetails(Details):
    """The details of a verdict, in a benchmark that counts tries."""

    is_malformed: bool = False
    """Whether an edit of this try was malformed or did not apply."""


class TryResult(NamedTuple):
    """The facts about one sample that the rates are computed from."""

    passed: bool
    failed: bool
    is_malformed: bool


@dataclass
class TryRates:
    """Aider's three figures. As in every score, a problem weighs 1, and each of its n samples 1/n."""

    weight: Fraction = Fraction()
    first_passes: Fraction = Fraction()
    passes: Fraction = Fraction()
    malformed: Fraction = Fraction()
    unrepaired: int = 0
    """The number of failed first tries that have no verdict on a second."""

    def add(self, first: TryResult, second: TryResult | None, weight: Fraction) -> None:
        tries = [first, second] if second else [first]
        self.weight += weight
        self.first_passes += weight if first.passed else 0
        self.passes += weight if any(result.passed for result in tries) else 0
        self.malformed += weight if any(result.is_malformed for result in tries) else 0
        if first.failed and not (second and (second.passed or second.failed)):
            self.unrepaired += 1

    @property
    def figures(self) -> dict[str, float]:
        """Returns the shares, by their names in JSON."""
        return {
            "pass_rate_1": float(self.first_passes / self.weight),
            "pass_rate_2": float(self.passes / self.weight),
            "well_formed": float(1 - self.malformed / self.weight),
        }
