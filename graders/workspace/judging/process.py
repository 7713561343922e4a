"""The process that makes the requests of a judge's run. Usage: process DATABASE RUN."""

import asyncio
import time
from dataclasses import replace
from typing import Any

from graders.llm.questions import REQUEST_FAILED
from graders.llm.responses import Response
from graders.llm.server import ModelServer
from graders.model.attempt import Attempt
from graders.model.status import Status
from graders.model.verdict import Verdict
from graders.workspace.generating.request_loop import RequestLoop
from graders.workspace.judging.judge import ModelJudge, WantedVerdict
from graders.workspace.running import process_locks
from store import attempts, cases, generating, judging, runs
from store.database import Database, Session
from store.judging import Item


class JudgingLoop(RequestLoop[WantedVerdict]):
    """Asks for the verdicts that a run has in the queue. A question that has an answer is not asked again."""

    def __init__(self, database: Database, run_id: int, judge: ModelJudge) -> None:
        super().__init__(database, run_id, ModelServer(judge.settings))
        self._judge = judge
        self._waiting: dict[str, list[tuple[int, Item]]] = {}
        """For the key of each request under way, the items that its answer will settle."""
        self._undecided: dict[str, Verdict] = {}
        """The answers that gave no verdict, by key. Only a later run asks for those again."""

    def prepare(
        self, session: Session, item: int, fields: dict[str, Any]
    ) -> tuple[dict[str, Any], WantedVerdict] | None:
        place = Item(**fields)
        if (wanted := self._wanted(session, item, place)) is None:
            return None
        if isinstance(wanted.question, Verdict):
            self._record(session, item, wanted.attempt(wanted.question, self._run_id))
        elif earlier := judging.answered(session, wanted.key):
            self._record(session, item, self._repeated(earlier, wanted))
        elif wanted.key in self._undecided:
            self._give(session, item, wanted, self._undecided[wanted.key])
        elif wanted.key in self._waiting:
            self._waiting[wanted.key].append((item, place))
        else:
            self._waiting[wanted.key] = [(item, place)]
            return wanted.body, wanted
        return None

    def take(self, session: Session, item: int, asked: WantedVerdict, response: Response) -> str:
        verdict = self._judge.verdict(asked, response)
        if verdict.status is Status.UNGRADED:
            self._undecided[asked.key] = verdict
        self._settle(session, asked, verdict)
        return ""

    def fail(self, session: Session, item: int, asked: WantedVerdict, reason: str) -> None:
        self._settle(session, asked, Verdict(Status.UNGRADED, REQUEST_FAILED, reason))

    def _settle(self, session: Session, asked: WantedVerdict, verdict: Verdict) -> None:
        """Gives a verdict to each item that waits for it, unless its question has changed in the meantime."""
        for item, place in self._waiting.pop(asked.key):
            wanted = self._wanted(session, item, place)
            if wanted and wanted.key != asked.key:
                generating.withdraw(session, self._run_id, item)
            elif wanted:
                self._give(session, item, wanted, verdict)

    def _give(self, session: Session, item: int, wanted: WantedVerdict, verdict: Verdict) -> None:
        is_settled = verdict.status is not Status.UNGRADED
        attempt = wanted.attempt(verdict, self._run_id, is_settled=is_settled)
        self._record(session, item, attempt, failure="" if is_settled else attempt.summary)

    def _wanted(self, session: Session, item: int, place: Item) -> WantedVerdict | None:
        """Returns an item's verdict. If its sample is gone or needs no judge, the item leaves the queue."""
        case = cases.by_id(session, [place.sample_id]).get(place.sample_id)
        is_there = case is not None and case.sample.digest == place.digest  # a deleted sample's id is reused
        wanted = self._judge.wanted(case, place.scorer) if case and is_there else None
        if wanted is None:
            generating.withdraw(session, self._run_id, item)
        return wanted

    def _repeated(self, earlier: Attempt, wanted: WantedVerdict) -> Attempt:
        """Returns the verdict that the same question has had, as one on this sample."""
        sample = wanted.case.sample
        return replace(
            earlier,
            sample_id=sample.id,
            scorer=wanted.scorer.name,
            version=wanted.scorer.version,
            run_id=self._run_id,
            language=sample.language,
            language_source=sample.language_source,
            cached=True,
            created_at=time.time(),
        )

    def _record(self, session: Session, item: int, attempt: Attempt, failure: str = "") -> None:
        attempts.record(session, [attempt])
        generating.conclude(session, self._run_id, item, failure, attempt.status)


def _judge(database: Database, run_id: int) -> None:
    with database.read() as session:
        judge = ModelJudge.of(runs.get(session, run_id).settings)
    asyncio.run(JudgingLoop(database, run_id, judge).ask_all())


if __name__ == "__main__":
    process_locks.run_generation(_judge)
