"""Lists the replies to ask for, each named by the sample that it will become."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace

from graders.benchmarks import registry
from graders.llm.settings import Generation
from graders.model.errors import UserError
from graders.model.problem import RIVAL_MARK, TABLES, ProblemOutline
from graders.model.reply import Reply
from graders.model.score import Entrant
from store import cases, problems, replies
from store.database import Session
from store.filter_keys import PROBLEM_KEYS
from store.filters import Filter, where

MAX_REQUESTS = 2_000_000


@dataclass(frozen=True)
class WantedReply:
    """A reply to ask for, named by the sample that it will become."""

    benchmark: str
    model: str
    variant: str
    group: str
    fixed_language: str
    key: str
    n: int
    position: int
    problem_id: int | None
    repairs: int | None = None
    """The id of the failed sample that this reply is to repair, if any."""
    replaces: int | None = None
    """The id of the cut-off or outdated sample whose place it takes, if any."""
    scorer: str = ""
    """The scorer by whose verdict the sample to repair has failed, unless it is the main one."""

    @classmethod
    def of(cls, problem: ProblemOutline, model: str, n: int) -> "WantedReply":
        """Returns the wanted reply of a model to a problem.

        Replies to a rival dataset, which has the same ids as another, go into a variant with its name.
        """
        dataset, _, rival = problem.dataset.partition(RIVAL_MARK)
        first = registry.get(problem.benchmark).first_variant(dataset)
        place = (
            "_".join(filter(None, (first, "" if problem.benchmark == TABLES else rival))),
            problem.group,
            problem.language,
            problem.key,
        )
        return cls(problem.benchmark, model, *place, n, problem.position, problem.id)

    def blank(self, question: str) -> Reply:
        """Returns the reply that this will become, with an empty text."""
        return Reply(
            group=self.group,
            fixed_language=self.fixed_language,
            key=self.key,
            n=self.n,
            position=self.position,
            prompt=question,
            text="",
        )

    @property
    def entrant(self) -> Entrant:
        return Entrant(self.benchmark, self.variant, self.model)

    @property
    def identity(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in replies.IDENTITY}


def through(session: Session, scorer: str) -> AbstractContextManager[Session]:
    """Returns a session for reading a scorer's verdicts. For the main ones, it is the same session."""
    return session.database.through(scorer).read() if scorer else nullcontext(session)


def require_model(settings: Generation) -> None:
    if not settings.model.strip() or not (settings.model + settings.name).isprintable():
        raise UserError("Name the model, as the server knows it.")


def every(session: Session, selection: Filter, settings: Generation) -> list[WantedReply]:
    """Returns the replies that the selection calls for, whether or not the database has them."""
    require_model(settings)
    askable = where(
        "benchmark", *(benchmark.name for benchmark in registry.every() if benchmark.can_generate)
    )
    listed = (_repairs if settings.repair else _firsts)(session, selection & askable, settings)
    return list({tuple(wanted.identity.values()): wanted for wanted in listed}.values())


def lacking(session: Session, replies_wanted: Sequence[WantedReply]) -> list[WantedReply]:
    models = {wanted.model for wanted in replies_wanted}
    stored = {identity for model in models for identity in replies.identities(session, model=model)}
    # A table's rows may answer a problem under another id or group than its own.
    answered = {model: replies.by_problem(session, TABLES, model, variant="") for model in models}
    return [
        wanted
        for wanted in replies_wanted
        if tuple(wanted.identity.values()) not in stored
        and (wanted.repairs or wanted.n >= answered[wanted.model].get(wanted.problem_id, 0))
    ]


def is_open(session: Session, wanted: WantedReply) -> bool:
    """Says whether no other run or import has supplied this reply in the meantime."""
    return replies.id_of(session, **wanted.identity) in (None, wanted.replaces)


def make_room(session: Session, wanted: WantedReply) -> None:
    """Supersedes the sample that a reply replaces, with the later rounds that have repaired it."""
    while wanted.replaces and (sample_id := replies.id_of(session, **wanted.identity)):
        replies.supersede(session, [sample_id])
        wanted = replace(wanted, variant=registry.get(wanted.benchmark).repair_variant(wanted.variant))


def _firsts(session: Session, selection: Filter, settings: Generation) -> list[WantedReply]:
    is_chosen = selection.mentions("group", "dataset", "model")
    outlines = problems.outlines(session, selection, only_declared=not is_chosen)
    outlines = outlines or problems.outlines(session, selection)
    if not outlines:
        keys = ", ".join(filter(None, PROBLEM_KEYS))
        raise UserError(f"No imported problem matches. Import a dataset, and select its problems by {keys}.")
    if len(outlines) * settings.samples > MAX_REQUESTS:
        raise UserError(f"That is more than {MAX_REQUESTS:,} requests. Select fewer problems.")
    return [
        WantedReply.of(problem, settings.stored_name, n)
        for problem in outlines
        for n in range(settings.samples)
    ]


def _repairs(session: Session, selection: Filter, settings: Generation) -> list[WantedReply]:
    """Returns a wanted reply for each selected failure.

    Only this model's failures are taken, unless the filter names models or samples.
    """
    whose = Filter() if selection.mentions("model", "sample") else where("model", settings.stored_name)
    with through(session, settings.scorer) as view:
        failed = [case.sample for case in cases.selected(view, selection & whose & where("status", "failed"))]
    return [
        WantedReply(
            *(
                s.benchmark,
                s.model,
                registry.get(s.benchmark).repair_variant(s.variant),
                s.group,
                s.fixed_language,
            ),
            *(s.key, s.n, s.position, s.problem_id, s.id),
            scorer=settings.scorer,
        )
        for s in failed
    ]
