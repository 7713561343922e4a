"""Plain values that the store is handed. They cost a small part of what a table's objects do."""

import hashlib
import json
import time
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any


@dataclass(frozen=True, kw_only=True)
class ProblemRecord:
    dataset: str = ""
    group: str
    language: str = ""
    key: str
    level: str = ""
    prompt: str
    reference: str = ""
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class ReplyRecord:
    group: str
    fixed_language: str = ""
    key: str
    n: int = 0
    position: int
    prompt: str = ""
    text: str
    details: dict[str, Any] = field(default_factory=dict)
    published: bool | None = None

    @property
    def identity(self) -> tuple[str, str, str, int]:
        """Within one benchmark, model and variant."""
        return self.group, self.fixed_language, self.key, self.n

    @cached_property
    def digest(self) -> str:
        details = json.dumps(self.details, sort_keys=True) if self.details else ""
        content = f"{len(self.prompt)} {len(self.text)} {self.prompt}{self.text}{details}"
        return hashlib.sha256(content.encode()).hexdigest()[:32]


@dataclass(frozen=True)
class SupplementRecord:
    groups: tuple[str, ...]
    """Those whose problem of this id it belongs to."""
    key: str
    value: Any


@dataclass(frozen=True)
class Pairing:
    """What follows for a reply from the problems that are known."""

    problem_id: int | None
    language: str
    language_source: str
    dataset: str
    level: str
    needs_problem: bool
    """Whether a verdict depends on the problem in more than its language."""

    @property
    def columns(self) -> dict[str, Any]:
        stored = dict(vars(self), paired=self.problem_id is not None)
        del stored["needs_problem"]
        return stored


@dataclass(frozen=True, kw_only=True)
class AttemptRecord:
    """An attempt as a worker hands it over. `Attempt` describes the fields."""

    sample_id: int
    run_id: int | None = None
    trial: bool = False
    status: str
    blame: str = ""
    cause: str = ""
    summary: str = ""
    message: str = ""
    tests_passed: int = 0
    tests_total: int = 0
    language: str = ""
    language_source: str = ""
    code: str = ""
    file_name: str = ""
    other_files: dict[str, str] = field(default_factory=dict)
    steps: list[dict[str, Any]] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)
    cpu_seconds: float = 0
    memory_mb: float = 0
    toolchain: str = ""
    sandbox: str = ""
    host: str = ""
    cached: bool = False
    created_at: float = field(default_factory=time.time)
