"""The language that a reply is graded in, and what decided it."""

from dataclasses import dataclass
from enum import StrEnum


class Decider(StrEnum):
    DATASET = "dataset"
    LABEL = "label"
    TAG = "tag"
    REFERENCE = "reference"
    CODE = "code"
    PROMPT = "prompt"
    GUESSLANG = "guesslang"
    TESTS = "tests"
    USER = "user"
    NOTHING = ""


@dataclass(frozen=True)
class Resolution:
    language: str
    decider: Decider
