"""The settings of a run."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

MAX_JOBS = 1024
MAX_SECONDS = 86_400


@dataclass(frozen=True)
class Settings:
    jobs: int | None = None
    """The number of jobs to run at once. None means one for each core that the worker may use."""
    timeout: float | None = None
    """The CPU seconds allowed to a program. None means the benchmark's own limit."""
    all_tests: bool = False
    """Whether the tests after the first failure are run too, for partial credit."""
    deep: bool = False
    """Whether a dataset check also audits the tests."""
    no_cache: bool = False
    cold: bool = False
    no_sandbox: bool = False
    language: str = ""
    """A language to force on the replies. Such an attempt is a trial, and changes no verdict."""
    scorer: str = ""
    """The one scorer whose verdicts a rerun gives. Without it, a rerun gives all."""
    cluster: str = ""
    """The address of a scheduler, whose boxes then run the jobs."""
    tls: str = ""
    """The folder with the cluster's certificates, if it is not the usual one."""

    def given(self) -> dict[str, Any]:
        """Returns the settings that differ from the defaults, which are all that a run stores."""
        return {name: value for name, value in asdict(self).items() if value}

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> "Settings":
        return cls(**{field.name: stored[field.name] for field in fields(cls) if field.name in stored})
