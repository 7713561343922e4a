"""The replies that are wanted, each named by the sample that it will become."""

from dataclasses import dataclass

from sqlmodel import Session

from graders import benchmarks, variants
from graders.errors import UserError
from graders.generation.settings import Generation
from store import imports, queries
from store.filter_keys import PROBLEM_COLUMNS
from store.filters import Filter, where
from store.tallies import AnyRow

MAX_REQUESTS = 2_000_000


@dataclass(frozen=True)
class Slot:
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
    """The sample that failed."""

    @classmethod
    def of(cls, problem: AnyRow, model: str, n: int) -> "Slot":
        """Given a row of `imports.catalogue`."""
        place = (variants.of_folder(problem.dataset), problem.group, problem.language, problem.key)
        return cls(problem.benchmark, model, *place, n, problem.position, problem.id)

    @property
    def identity(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in imports.IDENTITY}


def require_model(settings: Generation) -> None:
    if not settings.model.strip() or not (settings.model + settings.name).isprintable():
        raise UserError("Name the model, as the server knows it.")


def wanted(session: Session, selection: Filter, settings: Generation) -> list[Slot]:
    """Those that have no reply yet."""
    require_model(settings)
    askable = where("benchmark", *(benchmark.name for benchmark in benchmarks.ALL if benchmark.prompt))
    slots = (_repairs if settings.repair else _firsts)(session, selection & askable, settings)
    stored = {
        identity
        for model in {slot.model for slot in slots}
        for identity in imports.identities(session, model=model)
    }
    distinct = {tuple(slot.identity.values()): slot for slot in slots}
    return [slot for identity, slot in distinct.items() if identity not in stored]


def _firsts(session: Session, selection: Filter, settings: Generation) -> list[Slot]:
    problems = imports.catalogue(session, selection)
    if not problems:
        keys = ", ".join(filter(None, PROBLEM_COLUMNS))
        raise UserError(f"No imported problem matches. Import a dataset, and select its problems by {keys}.")
    if len(problems) * settings.samples > MAX_REQUESTS:
        raise UserError(f"That is more than {MAX_REQUESTS:,} requests. Select fewer problems.")
    return [
        Slot.of(problem, settings.stored_name, n) for problem in problems for n in range(settings.samples)
    ]


def _repairs(session: Session, selection: Filter, settings: Generation) -> list[Slot]:
    """The model's own failures, unless the filter says whose."""
    whose = Filter() if selection.mentions("model", "sample") else where("model", settings.stored_name)
    failed = (case.sample for case in queries.cases(session, selection & whose & where("status", "failed")))
    return [
        Slot(
            *(s.benchmark, s.model, variants.next_round(s.variant), s.group, s.fixed_language),
            *(s.key, s.n, s.position, s.problem_id, s.id),
        )
        for s in failed
    ]
