"""The service's Prometheus metrics."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from graders.model.attempt import Attempt
from toolchains import languages

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)


class ServiceMetrics:
    """The service's counters and timings.

    No label takes its value from a request, so their number is bounded.
    """

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.queued = Gauge("codeeval_queued", "Samples and programs waiting or running", registry=registry)
        self.unrecorded = Counter(
            "codeeval_unrecorded", "Verdicts that could not be stored", registry=registry
        )
        self._requests = Counter("codeeval_requests", "Requests", ["route", "code"], registry=registry)
        self._seconds = Histogram(
            "codeeval_request_seconds",
            "Time to answer a request",
            ["route"],
            buckets=_SECONDS,
            registry=registry,
        )
        self._verdicts = Counter("codeeval_verdicts", "Verdicts", ["language", "status"], registry=registry)
        self._programs = Counter(
            "codeeval_programs", "Programs run", ["language", "status"], registry=registry
        )

    def count_request(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def count_verdict(self, attempt: Attempt) -> None:
        language = attempt.language if attempt.language in languages.BY_NAME else "other"
        self._verdicts.labels(language, attempt.status).inc()

    def count_program(self, language: str, status: str) -> None:
        self._programs.labels(language, status).inc()
