"""What did not pass, grouped by cause."""

from collections import Counter
from dataclasses import dataclass, field

from sqlmodel import Session

from store import tallies
from store.filters import Filter, where
from store.status import Blame, Status

NOT_PASSED = where("status", "failed", Status.UNGRADED)
BLAMES = {
    Blame.MODEL: "the model's",
    Blame.EXTRACTION: "extraction's",
    Blame.DEPENDENCY: "a missing dependency",
    Blame.MACHINE: "this machine's",
    Blame.DATASET: "the dataset's",
}


@dataclass
class Cause:
    text: str
    count: int = 0
    blames: Counter[str] = field(default_factory=Counter)
    statuses: Counter[str] = field(default_factory=Counter)
    models: Counter[str] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)

    @property
    def blame(self) -> Blame:
        return Blame(max(self.blames, key=self.blames.__getitem__))

    @property
    def status(self) -> Status:
        return Status(max(self.statuses, key=self.statuses.__getitem__))

    @property
    def selection(self) -> Filter:
        return where("cause", self.text)


def causes(session: Session, selection: Filter) -> list[Cause]:
    """Largest first."""
    found: dict[str, Cause] = {}
    counts = tallies.count_by(
        session, selection & NOT_PASSED, "cause", "blame", "status", "model", "language"
    )
    for text, blame, status, model, language, samples in counts:
        cause = found.get(text) or found.setdefault(text, Cause(text))
        cause.count += samples
        cause.blames[blame] += samples
        cause.statuses[status] += samples
        cause.models[model] += samples
        cause.languages[language] += samples
    return sorted(found.values(), key=lambda cause: (-cause.count, cause.text))


def spread(counts: Counter[str], most: int = 6) -> str:
    parts = [f"{name or 'unknown'} {count:,}" for name, count in counts.most_common(most)]
    return ", ".join(parts + ["…"] * (len(counts) > most))


HEADINGS = ("samples", "cause", "blame", "models", "languages")


def texts(cause: Cause) -> tuple[str, ...]:
    """Under HEADINGS."""
    return f"{cause.count:,}", cause.text, cause.blame, spread(cause.models), spread(cause.languages)
