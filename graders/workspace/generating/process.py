"""The process that makes a generating run's requests. Usage: process DATABASE RUN.

It is a process of its own, started with the environment of whoever began or resumed the run, so that a key
goes only to the server that it was meant for.
"""

import asyncio
from typing import Any

from graders.benchmarks import registry
from graders.llm.requests import Request, answered
from graders.llm.responses import Response
from graders.llm.server import ModelServer
from graders.llm.settings import Generation
from graders.model.reply import Reply
from graders.workspace import table_problems
from graders.workspace.generating import planning, wanted_replies
from graders.workspace.generating.prompting import BenchmarkPrompter, GoneError, RequestWriter
from graders.workspace.generating.request_loop import RequestLoop
from graders.workspace.generating.wanted_replies import WantedReply
from graders.workspace.pairing import paired, pairer
from graders.workspace.running import process_locks
from store import generating, problems, replies, runs, sources
from store.database import Database, Session
from store.run import RunKind
from store.sources import SourceKind

SOURCE = "(generated)"

_Asked = tuple[WantedReply, Request]


class GenerationLoop(RequestLoop[_Asked]):
    """Asks for the replies that a run has in the queue, and queues the grading of each."""

    def __init__(self, database: Database, run_id: int, server: ModelServer, prompter: RequestWriter) -> None:
        super().__init__(database, run_id, server)
        self._prompter = prompter

    def prepare(
        self, session: Session, item: int, fields: dict[str, Any]
    ) -> tuple[dict[str, Any], _Asked] | None:
        wanted = WantedReply(**fields)
        if not wanted_replies.is_open(session, wanted):
            generating.conclude(session, self._run_id, item)
            return None
        try:
            request = self._prompter.request(session, wanted)
        except GoneError as error:
            generating.conclude(session, self._run_id, item, str(error))
            return None
        return request.body, (wanted, request)

    def take(self, session: Session, item: int, asked: _Asked, response: Response) -> str:
        wanted, request = asked
        if wanted_replies.is_open(session, wanted):
            provenance = request.adapted(response.adaptations).provenance
            is_build = runs.get(session, self._run_id).kind == RunKind.BUILD
            if not is_build and (objection := planning.objection(session, wanted, provenance.asked_with)):
                return objection
            wanted_replies.make_room(session, wanted)
            record = answered(request.blank, provenance, response)
            generating.feed(session, self._run_id, _store(session, wanted, record))
        generating.conclude(session, self._run_id, item)
        return ""

    def fail(self, session: Session, item: int, asked: _Asked, reason: str) -> None:
        generating.conclude(session, self._run_id, item, reason)


def _store(session: Session, wanted: WantedReply, record: Reply) -> list[int]:
    owner = {"benchmark": wanted.benchmark, "model": wanted.model, "variant": wanted.variant}
    source = sources.save(session, path=SOURCE, kind=SourceKind.REPLIES, **owner)
    benchmark, problem = registry.get(wanted.benchmark), problems.get(session, wanted.problem_id)
    if problem and benchmark is registry.TABLES:
        record = table_problems.with_own_tests(session, problem, record)
    elif not (problem and (problem.key, problem.prompt) == (wanted.key, record.prompt)):
        # The problem has changed since the request, or a repaired reply has an id of its own.
        datasets = {(problem.group, problem.language): problem.dataset} if problem else {}
        problem = pairer(session, benchmark, wanted.variant, datasets).problem(record)
    return replies.add(session, source, [record], [paired(benchmark, problem, record)])


def _generate(database: Database, run_id: int) -> None:
    with database.read() as session:
        settings = Generation.of(runs.get(session, run_id).settings)
    asyncio.run(
        GenerationLoop(database, run_id, ModelServer(settings), BenchmarkPrompter(settings)).ask_all()
    )


if __name__ == "__main__":
    process_locks.run_generation(_generate)
