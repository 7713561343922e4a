"""Writing the requests that ask a model for a translation."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from graders.benchmarks.cruxeval_x import dialects
from graders.benchmarks.cruxeval_x.translation.details import ExtractedFunction, Origin
from graders.benchmarks.cruxeval_x.translation.frames import Frame
from graders.languages import names
from graders.llm.requests import Request
from graders.llm.templates import Rendered
from graders.workspace.building.ledger import ProblemState
from graders.workspace.building.stages import Stage
from graders.workspace.generating import template_files
from graders.workspace.generating.prompting import GoneError, repair
from graders.workspace.generating.wanted_replies import WantedReply
from store import cases, problems
from store.database import Session

_EXAMPLES = 2


class TranslationPrompter:
    """Writes the requests of one stage of a build, with accepted translations as examples."""

    def __init__(self, stage: Stage, examples: Sequence[ProblemState]) -> None:
        self._stage, self._settings = stage, stage.settings
        self._accepted: defaultdict[str, list[int]] = defaultdict(list)
        for state in examples:
            if state.accepted:
                self._accepted[state.problem.language].append(state.accepted.sample.id)

    def request(self, session: Session, wanted: WantedReply) -> Request:
        problem = problems.get(session, wanted.problem_id)
        failed = cases.by_id(session, [wanted.repairs]).get(wanted.repairs) if wanted.repairs else None
        if (
            problem is None
            or problem.key != wanted.key
            or (wanted.repairs and not (failed and failed.attempt))
        ):
            raise GoneError(wanted)
        frame = Frame.of(problem.details)
        rendered = self._task(session, wanted, problem.prompt, frame)
        if failed:
            rendered = repair(self._settings, rendered, failed)
        origin = Origin(signature=frame.signature, way=self._stage.way, round=self._stage.round)
        return Request.of(
            self._settings, rendered, replace(wanted.blank(problem.prompt), details=origin.stored())
        )

    def _task(self, session: Session, wanted: WantedReply, code: str, frame: Frame) -> Rendered:
        """Renders the prompt for one translation.

        The check that it shows is one of the varied ones, so that copying its value does not pass the tests.
        """
        accepted = self._accepted[wanted.fixed_language]
        chosen = Random(f"{wanted.key} {self._stage.variant_at(0)}").sample(
            accepted, min(_EXAMPLES, len(accepted))
        )
        examples = [
            {"question": case.reply.prompt, "answer": function}
            for case in cases.by_id(session, chosen).values()
            if case.attempt and (function := ExtractedFunction.of(case.attempt.details).function)
        ]
        notation = dialects.BY_LANGUAGE[wanted.fixed_language].notation
        variables = {
            "question": code,
            "language": names.title(wanted.fixed_language),
            "chat": True,
            "tag": wanted.fixed_language,
            "signature": frame.signature,
            "header": notation.header,
            "advice": notation.advice,
            "check": frame.varied[0][0].strip() if frame.varied else "",
            "examples": examples,
        }
        return template_files.render("translate", self._settings, variables)
