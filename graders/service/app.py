"""The service's routes."""

import json
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import pydantic
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from graders.model.errors import UserError
from graders.service import sandbox_fusion
from graders.service.gate import Capacity, Gate
from graders.service.grade import GradeRequest, GradeResponse, VerdictResponse, grade_batch
from graders.service.limits import ServiceLimits
from graders.service.metrics import ServiceMetrics
from graders.service.sandbox_fusion import RunCodeRequest, RunCodeResponse
from graders.standalone.executors import Executor

if TYPE_CHECKING:
    from graders.service.recorder import Recorder

_REFUSALS: dict[int | str, dict[str, Any]] = {
    401: {"description": "The token is missing or wrong"},
    403: {"description": "The request comes from a web page, or without a token from another user"},
    413: {"description": "The body or the batch is too large"},
    429: {"description": "The queue is full"},
}
_MOST_ERRORS, _LONGEST_INPUT = 20, 200


@dataclass(frozen=True)
class Service:
    """The executor, the recorder and the settings that the routes work with."""

    executor: Executor
    recorder: "Recorder | None" = None
    token: str = ""
    limits: ServiceLimits = field(default_factory=ServiceLimits)
    seconds: float | None = None
    """The time limit of a batch that names none."""


def create(service: Service) -> Gate:
    """Makes the ASGI application."""
    executor, recorder, limits, metrics = service.executor, service.recorder, service.limits, ServiceMetrics()
    queue = Capacity(limits.queue, f"The queue is full: it takes {limits.queue:,} samples.")
    metrics.queued.set_function(lambda: queue.held)
    release = version("codeeval-tui")
    app = FastAPI(
        title="codeeval-tui",
        version=release,
        docs_url=None,
        redoc_url=None,
        exception_handlers={RequestValidationError: _invalid},
    )

    @app.post("/v1/grade", responses=_REFUSALS)
    async def grade(request: GradeRequest) -> GradeResponse:
        """Grades a batch of replies, each against its own tests."""
        if len(request.samples) > (most := min(limits.batch, limits.queue)):
            raise HTTPException(413, f"A batch may hold at most {most:,} samples.")
        if request.record and not recorder:
            raise HTTPException(409, "This service records nothing. Start it with --record.")
        keeper = None if request.record is False else recorder
        with queue.holding(len(request.samples)):
            rows = await grade_batch(executor, request, service.seconds, keeps_evidence=bool(keeper))
            failure = await keeper.record(request.model, request.step, rows) if keeper else ""
        for row in rows:
            metrics.count_verdict(row.attempt)
        metrics.unrecorded.inc(len(rows) if failure else 0)
        return GradeResponse(verdicts=[VerdictResponse.of(row) for row in rows], record_error=failure)

    @app.post("/run_code", responses=_REFUSALS)
    async def run_code(request: RunCodeRequest) -> RunCodeResponse:
        """Runs one program on one input, as SandboxFusion does."""
        try:
            with queue.holding(1):
                response = await sandbox_fusion.run_code(executor, request)
        except UserError as error:
            mistake = {"type": "value_error", "loc": ("body", "files"), "msg": str(error)}
            raise RequestValidationError([mistake]) from error
        metrics.count_program(request.language, response.status)
        return response

    @app.get("/v1/ping")
    async def ping() -> str:
        """Answers "pong", as SandboxFusion does."""
        return "pong"

    @app.get("/health")
    async def health() -> dict[str, Any]:
        """Says where jobs run, how full the queue is, and what the limits are."""
        return {
            "status": "ok",
            "version": release,
            "sandbox": executor.place,
            "jobs": executor.width,
            "queued": queue.held,
            "recording": recorder is not None,
            "limits": asdict(limits),
        }

    @app.get("/metrics", response_class=Response)
    async def prometheus() -> Response:
        """The metrics, in Prometheus's text format."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    return Gate(app, service.token, limits, metrics)


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    """Lists a body's mistakes in FastAPI's usual form, without sending large or unprintable values back."""
    documentation = f"https://errors.pydantic.dev/{pydantic.version.version_short()}/v"
    mistakes = [
        mistake | {"input": _short(mistake.get("input")), "url": f"{documentation}/{mistake['type']}"}
        for mistake in error.errors()[:_MOST_ERRORS]
    ]
    return Response(json.dumps({"detail": mistakes}, default=str), 422, media_type="application/json")


def _short(value: object) -> str | None:
    return value[:_LONGEST_INPUT] if isinstance(value, str) else None
