"""Finds the exports that are possible with the selected data."""

from graders.workspace.exporting.exports import Offer, offers
from store import tallies
from store.database import Session
from store.filters import Filter


def available(session: Session, selection: Filter) -> dict[str, Offer]:
    """Returns the exports that can hold at least one of the selected samples, or an audit's results."""
    present = tallies.count_by(session, selection, "benchmark", "group")
    return {
        name: offer
        for name, offer in offers().items()
        if any(
            offer.benchmark in ("", row.benchmark) and row.group in (offer.export.groups or [row.group])
            for row in present
        )
        or offer.writes_problems(session, selection)
    }
