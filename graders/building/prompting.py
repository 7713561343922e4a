"""What is sent for a translation."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from sqlmodel import Session

from graders.benchmarks.cruxeval_x import dialects
from graders.benchmarks.translation.frames import Frame
from graders.building.ledger import Standing
from graders.generation import requests, templates
from graders.generation.requests import GoneError, Request
from graders.generation.settings import Generation
from graders.generation.slots import Slot
from graders.generation.templates import Rendered
from graders.replies import names
from store import queries
from store.tables import Problem

_EXAMPLES = 2


class Prompter:
    def __init__(self, settings: Generation, examples: Sequence[Standing]) -> None:
        self._settings = settings
        self._accepted: defaultdict[str, list[int]] = defaultdict(list)
        for standing in examples:
            if standing.accepted:
                self._accepted[standing.problem.language].append(standing.accepted.id)

    def request(self, session: Session, slot: Slot) -> Request:
        problem = session.get(Problem, slot.problem_id)
        failed = queries.cases_by_id(session, [slot.repairs]).get(slot.repairs) if slot.repairs else None
        if problem is None or problem.key != slot.key or (slot.repairs and not (failed and failed.attempt)):
            raise GoneError(slot)
        frame = Frame(**problem.details)
        rendered = self._task(session, slot, problem.prompt, frame)
        if failed:
            rendered = requests.repair(self._settings, rendered, failed)
        return requests.composed(self._settings, rendered, slot, problem.prompt, signature=frame.signature)

    def _task(self, session: Session, slot: Slot, code: str, frame: Frame) -> Rendered:
        """The check that it shows is a varied one, so that copying its value passes nothing."""
        accepted = self._accepted[slot.fixed_language]
        chosen = Random(f"{slot.key} {slot.variant.partition('_')[0]}").sample(
            accepted, min(_EXAMPLES, len(accepted))
        )
        examples = [
            {"question": case.reply.prompt, "answer": case.attempt.details["function"]}
            for case in queries.cases_by_id(session, chosen).values()
            if case.attempt and "function" in case.attempt.details
        ]
        notation = dialects.BY_LANGUAGE[slot.fixed_language].notation
        variables = {
            "question": code,
            "language": names.title(slot.fixed_language),
            "chat": True,
            "tag": slot.fixed_language,
            "signature": frame.signature,
            "header": notation.header,
            "advice": notation.advice,
            "check": frame.varied[0][0].strip() if frame.varied else "",
            "examples": examples,
        }
        return templates.render("translate", self._settings.templates, variables)
