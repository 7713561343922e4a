"""Compares our verdicts with the published ones that came with the replies."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from graders.model import fingerprint
from graders.model.score import PRIVATE, PUBLIC, Cell
from graders.model.status import UNDECIDED, Status
from store import judging, tallies
from store.database import Session
from store.filters import CELL, Filter, where

HEADINGS = ("model", "group", "samples", "published", "ours", "agree", "undecided")
DIFFERENCE_HEADINGS = ("samples", "published", "ours", "cause")
JUDGE_HEADINGS = ("judge", "against", "verdicts", "agree", "kappa", "passes more", "fails more")
PUBLISHED, OVERRIDES = "published", "overrides"
NONE = "No selected sample has a published verdict. Import a benchmark's file of results."


class Disagreement(NamedTuple):
    """The way in which some samples' verdicts differ from the published ones."""

    published: bool
    status: str
    cause: str
    public_only: bool
    """Whether they pass on public tests alone, while the publisher ran private ones too."""
    scorer: str = ""

    @property
    def reason(self) -> str:
        if self.status != Status.PASSED:
            return self.cause
        if self.scorer:
            return f"{self.scorer} finds no fault here"
        return "only the public tests are imported" if self.public_only else "no test fails here"


class JudgeCheck(NamedTuple):
    """A judge, and the verdicts that it is compared with: PUBLISHED or OVERRIDES."""

    judge: str
    against: str

    def selection(self) -> Filter:
        judged = where("graded_by", "judge")
        return judged & (
            where("overridden", "yes")
            if self.against == OVERRIDES
            else where("published", "passed", "failed")
        )


@dataclass
class JudgeAgreement:
    """How a judge's verdicts compare with others on the same samples."""

    pairs: Counter[tuple[bool, bool]] = field(default_factory=Counter)
    """The number of samples, by whether the judge passes them and whether the other side does."""

    @property
    def verdicts(self) -> int:
        return self.pairs.total()

    @property
    def passes_more(self) -> int:
        return self.pairs[True, False]

    @property
    def fails_more(self) -> int:
        return self.pairs[False, True]

    @property
    def share(self) -> float:
        return (self.verdicts - self.passes_more - self.fails_more) / self.verdicts

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa, which is 1 for full agreement and 0 for chance.

        It is None if all verdicts are alike.
        """
        judge_rate, other_rate = (
            (self.pairs[True, True] + more) / self.verdicts for more in (self.passes_more, self.fails_more)
        )
        chance = judge_rate * other_rate + (1 - judge_rate) * (1 - other_rate)
        return (self.share - chance) / (1 - chance) if chance < 1 else None

    def texts(self) -> tuple[str, ...]:
        """Returns its figures, in the order of JUDGE_HEADINGS."""
        kappa = "-" if self.kappa is None else f"{self.kappa:z.2f}"
        return (
            f"{self.verdicts:,}",
            f"{self.share:.1%}",
            kappa,
            f"{self.passes_more:,}",
            f"{self.fails_more:,}",
        )


@dataclass
class Agreement:
    """The samples of one cell that have a published verdict, or an override of a judge's verdict.

    The scores leave the undecided samples out, and weigh problems equally. Our score counts a pass where the
    benchmark's own harness would.
    """

    cell: Cell
    samples: int = 0
    problems: Fraction = Fraction()
    published_weight: Fraction = Fraction()
    our_weight: Fraction = Fraction()
    undecided: int = 0
    differences: Counter[Disagreement] = field(default_factory=Counter)
    judges: defaultdict[JudgeCheck, JudgeAgreement] = field(
        default_factory=lambda: defaultdict(JudgeAgreement)
    )

    @property
    def has_published(self) -> bool:
        return bool(self.samples or self.undecided)

    @property
    def shares(self) -> tuple[float | None, ...]:
        """The published score, ours, and the share of the samples on which the two agree."""
        if not self.samples:
            return None, None, None
        scores = (float(weight / self.problems) for weight in (self.published_weight, self.our_weight))
        return *scores, (self.samples - self.differences.total()) / self.samples

    def texts(self) -> tuple[str, ...]:
        """Returns its row, in the order of HEADINGS."""
        cell, shares = self.cell, ("-" if share is None else f"{share:.1%}" for share in self.shares)
        return (
            f"{cell.model} {cell.variant}".strip(),
            f"{cell.group} {cell.fixed_language}".strip(),
            f"{self.samples:,}",
            *shares,
            f"{self.undecided:,}",
        )

    def difference_texts(self) -> list[tuple[str, ...]]:
        """Returns a row for each difference, the commonest first, in the order of DIFFERENCE_HEADINGS."""
        return [
            (
                f"{count:,}",
                "passed" if difference.published else "failed",
                difference.status,
                difference.reason,
            )
            for difference, count in self.differences.most_common()
        ]

    def selection(self, difference: Disagreement | None = None) -> Filter:
        """Returns the filter for its samples, or for those with one difference."""
        cell = self.cell
        chosen = where("benchmark", cell.benchmark) & where("model", cell.model)
        chosen &= where("variant", cell.variant) & where("group", cell.group)
        chosen &= where("lang", cell.fixed_language) if cell.fixed_language else Filter()
        if difference is None:
            return chosen & where("published", "passed", "failed")
        chosen &= where("published", "passed" if difference.published else "failed") & where(
            "status", difference.status
        )
        return chosen & where("cause", difference.cause) if difference.cause else chosen


def agreements(session: Session, selection: Filter) -> list[Agreement]:
    by_cell: dict[Cell, Agreement] = {}
    having = selection & where("published", "passed", "failed")
    for *place, samples in tallies.count_by(session, having & where("status", *UNDECIDED), *CELL):
        by_cell[Cell(*place)] = Agreement(Cell(*place), undecided=samples)
    for row in tallies.for_agreements(session, having & where("status", Status.PASSED, "failed")):
        cell = Cell(*row[: len(CELL)])
        agreement, weight = by_cell.setdefault(cell, Agreement(cell)), Fraction(row.samples, row.tries)
        agreement.samples += row.samples
        agreement.problems += weight
        agreement.published_weight += weight if row.published else 0
        agreement.our_weight += weight if row.harness_pass else 0
        if row.harness_pass != row.published:
            suites = json.loads(row.suites or "{}")
            public_only = row.status == Status.PASSED and PUBLIC in suites and PRIVATE not in suites
            difference = Disagreement(
                row.published, row.status, row.cause, public_only, session.database.scorer
            )
            agreement.differences[difference] += row.samples
    for count in judging.counts(session, selection) if session.database.scorer else ():
        cell, judge = Cell(*count.cell), fingerprint.decoded(count.graded_with)[fingerprint.JUDGE]
        override = None if count.override in (None, *UNDECIDED) else count.override == Status.PASSED
        for against, passed in ((PUBLISHED, count.published), (OVERRIDES, override)):
            if passed is not None:
                judged = by_cell.setdefault(cell, Agreement(cell)).judges[JudgeCheck(judge, against)]
                judged.pairs[count.passed, passed] += count.samples
    return [by_cell[cell] for cell in sorted(by_cell)]


def of_judges(cells: Iterable[Agreement]) -> dict[JudgeCheck, JudgeAgreement]:
    """Sums up each judge's agreement over some cells."""
    summed: defaultdict[JudgeCheck, JudgeAgreement] = defaultdict(JudgeAgreement)
    for cell in cells:
        for check, agreement in cell.judges.items():
            summed[check].pairs += agreement.pairs
    return dict(sorted(summed.items()))
