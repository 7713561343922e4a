"""Steps 4 to 6: what is asked for, and in which order.

A stage asks only for what has no reply yet. A resumed build therefore needs no record of where it stopped,
and simply goes through all the stages again.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from graders.benchmarks.cruxeval_x.translation import Translation
from graders.benchmarks.cruxeval_x.translation.details import Way
from graders.llm.settings import Generation
from graders.model.errors import UserError
from graders.model.status import FAILED, Status
from graders.workspace.building.framing import PYTHON
from graders.workspace.building.ledger import ProblemState
from graders.workspace.building.settings import Build, BuildStep
from graders.workspace.generating.wanted_replies import WantedReply

Ledger = Callable[[], Sequence[ProblemState]]

_MOST_MISSING = 2
_NEAREST_FIRST = (Status.WRONG_ANSWER, Status.RUNTIME_ERROR, Status.COMPILE_ERROR)


@dataclass(frozen=True)
class Stage:
    """One pass of requests over a build's problems, such as a first try or a round of repairs."""

    title: str
    settings: Generation
    way: Way = Way.TRANSLATED
    round: int = 0
    turn: int = 0
    """How many times the failed translations have been sent back for repair."""
    n: int = 0
    with_examples: bool = False
    takes: Callable[[ProblemState], bool] = lambda state: True

    def variant_at(self, turn: int) -> str:
        """Returns the variant that its samples have after that many repairs, such as round2_R1."""
        series = {Way.ROUNDS: f"round{self.round}", Way.STRONG: "strong"}.get(self.way, "")
        return f"{series}_R{turn}".lstrip("_") if turn else series


def stages(build: Build, ledger: Ledger) -> Iterator[Stage]:
    """Yields a build's stages in order. Each stage's replies must be graded before the next is taken."""
    first = Stage("step 4", build.cool)
    if BuildStep.TRANSLATE in build.steps:
        yield from (replace(first, title=f"step 4, try {n + 1}", n=n) for n in range(build.tries))
    elif {BuildStep.REPAIR, BuildStep.ESCALATE} & set(build.steps) and not _replies(ledger()):
        raise UserError("Nothing has been translated yet. Run step 4 first.")
    if BuildStep.REPAIR in build.steps:
        yield from _repairs(replace(first, title="step 5", way=Way.REPAIRED), build.repairs)
        yield from _rounds(build, ledger)
    if BuildStep.ESCALATE in build.steps and build.strong_model:
        missing = Counter(state.problem.key for state in ledger() if _is_missing(state, build))
        strong = Stage(
            "step 6",
            build.strong,
            Way.STRONG,
            with_examples=True,
            takes=lambda state: missing[state.problem.key] <= _MOST_MISSING,
        )
        yield from (strong, *_repairs(strong, build.strong_turns))


def _repairs(stage: Stage, turns: int) -> Iterator[Stage]:
    for turn in range(1, turns + 1):
        yield replace(stage, title=f"{stage.title}, repair {turn}", turn=turn)


def _rounds(build: Build, ledger: Ledger) -> Iterator[Stage]:
    """Yields the stages of the extra rounds.

    A language drops out after a round in which no new translation passes.
    """
    gaining = set(build.languages)
    for number in range(1, build.rounds + 1):
        stage = Stage(
            f"step 5, round {number}",
            build.hot,
            Way.ROUNDS,
            number,
            with_examples=True,
            takes=lambda state: state.problem.language in gaining,
        )
        yield from (stage, *_repairs(stage, min(1, build.repairs)))
        gaining.intersection_update(
            state.problem.language
            for state in ledger()
            if state.accepted and state.accepted.origin.round == number
        )
        if not gaining:
            break


def wanted_replies(stage: Stage, build: Build, states: Sequence[ProblemState]) -> list[WantedReply]:
    """Returns the replies that a stage still has to ask for, within the budget.

    If the budget is too small, it is spent on the earliest problems, so that these get all their languages.
    The replies stay ordered by language, which keeps the warm compilers busy.
    """
    every = [
        wanted
        for state in states
        if _is_missing(state, build) and not state.is_undecided and stage.takes(state)
        if (wanted := _wanted(stage, state))
    ]
    if build.budget is None or stage.way is Way.STRONG:
        return every
    affordable = set(sorted(every, key=lambda wanted: wanted.problem_id or 0)[: budget_left(build, states)])
    return [wanted for wanted in every if wanted in affordable]


def budget_left(build: Build, states: Sequence[ProblemState]) -> int | None:
    return None if build.budget is None else max(0, build.budget - _replies(states))


def _replies(states: Sequence[ProblemState]) -> int:
    """Counts the replies received in steps 4 and 5, which are those that the budget covers."""
    tries = (translation for state in states for translation in state.tries)
    return sum(sample.language != PYTHON and origin.way is not Way.STRONG for sample, origin in tries)


def _is_missing(state: ProblemState, build: Build) -> bool:
    language = state.problem.language
    return not state.accepted and language != PYTHON and language in build.languages


def _wanted(stage: Stage, state: ProblemState) -> WantedReply | None:
    problem, model = state.problem, stage.settings.stored_name
    by_model = [sample for sample, _ in state.tries if sample.model == model]
    variant, repaired = stage.variant_at(stage.turn), stage.variant_at(stage.turn - 1) if stage.turn else None
    failed = sorted(
        (sample for sample in by_model if sample.variant == repaired and sample.status in FAILED),
        key=lambda sample: (*_NEAREST_FIRST, sample.status).index(sample.status),
    )
    if any((s.variant, s.n) == (variant, stage.n) for s in by_model) or not (failed or repaired is None):
        return None
    place = (problem.group, problem.language, problem.key, stage.n, problem.position, problem.id)
    return WantedReply(Translation.name, model, variant, *place, failed[0].id if failed else None)
