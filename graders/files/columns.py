"""Works out the role of each column of a table."""

import re
from collections.abc import Mapping, Sequence

from graders.files.entries import CHAT_FIELDS, LOGGED, REPLY_FIELDS
from graders.files.errors import BadFileError, UnclearColumnsError

ROLES = {
    "reply": (*REPLY_FIELDS, "completions", "solution", "code", "output", "answer", "generated_code"),
    "language": ("language", "lang"),
    "model": ("model", "model_name"),
    "id": ("id", "task_id", "problem_id"),
    "tests": ("tests", "test"),
    "prompt": ("prompt", "question", "instruction"),
    "reference": ("reference",),
}
"""The usual column names for each role. A role is obvious if exactly one column has any of its names."""
LAST_RESORT = (
    *CHAT_FIELDS,
    "prediction",
    "model_output",
    "model_response",
    "generated_text",
    "model_patch",
    "predict",
    "predictions",
)
"""Further names for the column of replies, which are tried if a table has none of the usual ones."""
MAY_BE_REFERENCE = ("solution", "code", "output", "answer")
"""The column names that may mean replies, but that datasets also use for their reference solutions."""
FURTHER_TESTS = {
    *("test_list", "test_code", "input_output", "assertion", "assertions", "asserts", "test_case_list"),
    *(
        kind + noun
        for kind in ("", "unit_", "unit", "public_", "private_", "hidden_", "generated_")
        for noun in ("tests", "test_cases", "testcases")
    ),
} - {"tests"}
"""The names of columns whose tests are added to a row's others."""


def plain_name(column: str) -> str:
    return re.sub("[ -]", "_", column)


def is_known(column: str) -> bool:
    """Says whether a name is the usual one of a column."""
    plain = plain_name(column.strip().lower())
    return any(plain in usual for usual in (*ROLES.values(), FURTHER_TESTS, LAST_RESORT))


def is_of_replies(column: str) -> bool:
    return plain_name(column.strip().lower()) in (*ROLES["reply"], *LAST_RESORT)


def is_of_tests(column: str) -> bool:
    return plain_name(column.strip().lower()) in (*ROLES["tests"], *FURTHER_TESTS, "test_files")


def is_of_ids(column: str) -> bool:
    return plain_name(column.strip().lower()) in ROLES["id"]


def has_prefix_and_suffix(known: Sequence[str]) -> bool:
    """Says whether a table names both sides of a gap, in which case `prefix` takes the role of prompt."""
    return "prefix" in known and "suffix" in known


def columns_in(choice: str, known: Sequence[str]) -> list[str]:
    """Returns the columns that a choice names. Tests may be in several, with commas between them."""
    return [choice] if choice in known else [name.strip() for name in choice.split(",")]


def by_role(known: Sequence[str], chosen: Mapping[str, str], *, needs_reply: bool = True) -> dict[str, str]:
    """Returns the column that has each role: the user's choice, or else the obvious one.

    An empty choice means that no column has the role.
    """
    chosen = {role: name.strip().lower() for role, name in chosen.items()}
    chosen = {"reply": LOGGED} | chosen if LOGGED in known else chosen
    chosen = {"prompt": "prefix"} | chosen if has_prefix_and_suffix(known) else chosen
    named = [name for role, name in chosen.items() if role != "tests"]
    named += columns_in(chosen["tests"], known) if "tests" in chosen else ()
    if unknown := [name for name in named if name and name not in known]:
        raise BadFileError(f"it has no column '{unknown[0]}'; its columns are {', '.join(known)}")
    free = [name for name in known if name not in named]
    fitting = {
        role: [chosen[role]] if role in chosen else [name for name in free if plain_name(name) in usual]
        for role, usual in ROLES.items()
    }
    if not fitting["reply"]:
        fitting["reply"] = [name for name in free if plain_name(name) in LAST_RESORT]
    columns = {
        role: candidates[0] for role, candidates in fitting.items() if len(candidates) == 1 and candidates[0]
    }
    for role, candidates in fitting.items():
        if len(candidates) > 1 or (role == "reply" and role not in columns and needs_reply):
            names = ", ".join(candidates[:20] if len(candidates) > 1 else known[:20])
            question = f"which of {names} holds the {role}?"
            may_be_dataset = not candidates and columns.keys() & {"prompt", "tests"}
            otherwise = ". If it is a dataset, say --reply-column ''" if may_be_dataset else ""
            raise UnclearColumnsError(f"{question} Say it with --{role}-column{otherwise}", known, columns)
    return columns
