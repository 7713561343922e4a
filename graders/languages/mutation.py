"""What a language says about the wrong programs by which an audit measures tests."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Mutation:
    """How a right program in one language is made wrong."""

    query: Path
    """It marks what may be changed. `graders.languages` lists its captures."""
    true: str = "true"
    false: str = "false"
    empty_statement: str = ";"
    opposites: Mapping[str, str] = field(default_factory=dict)
    """Pairs of operators or names that take each other's place, beside those that most languages have."""
    returning: str = "{ return VALUE; }"
    """The body of a function that does nothing but return VALUE."""
    constants: tuple[str, ...]
    """Values for such a function. Those of another type than it returns just fail to compile."""
