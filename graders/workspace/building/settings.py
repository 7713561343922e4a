"""The settings of a build. A run stores them together with those of its requests."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from enum import IntEnum
from typing import Any

from graders.llm.settings import Generation

COOL, HOT = 0.2, 0.8
"""The default temperature, and the lowest temperature of the extra rounds in step 5."""


class BuildStep(IntEnum):
    RUN = 1
    TYPE = 2
    FRAME = 3
    TRANSLATE = 4
    REPAIR = 5
    ESCALATE = 6
    WRITE = 7


@dataclass(frozen=True, kw_only=True)
class Build:
    out: str
    asking: Generation
    languages: list[str]
    steps: list[int]
    tries: int = 3
    repairs: int = 2
    rounds: int = 5
    budget: int | None = None
    """The most replies to ask for in steps 4 and 5 together, or None for no limit."""
    strong_model: str = ""
    strong_base_url: str = ""
    strong_turns: int = 4
    group: str = ""
    """The group of its samples. It is the folder's name, with a number if another build has that name."""

    @property
    def cool(self) -> Generation:
        given = self.asking.temperature
        return replace(self.asking, temperature=COOL if given is None else given)

    @property
    def hot(self) -> Generation:
        return replace(self.asking, temperature=max(HOT, self.asking.temperature or 0))

    @property
    def strong(self) -> Generation:
        url = self.strong_base_url or self.asking.base_url
        return replace(self.cool, model=self.strong_model, name="", base_url=url)

    def stored(self) -> dict[str, Any]:
        values = asdict(self)
        return {**values.pop("asking"), **values}

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> "Build":
        values = {field.name: stored[field.name] for field in fields(cls) if field.name in stored}
        return cls(asking=Generation.of(stored), **values)
