"""The variants, which are named by folders."""

import re

SINGLE_LEVEL = "single_level"
MULTI_LEVEL = "multi_level"


def of_folder(name: str) -> str:
    if is_round(name.upper()):
        return name.upper()
    name = re.sub(r"[- ]", "_", name.lower())
    return name if name in (SINGLE_LEVEL, MULTI_LEVEL) else ""


def is_round(variant: str) -> bool:
    return re.fullmatch(r"R[0-9]+", variant) is not None


def next_round(variant: str) -> str:
    """Multi-level replies have rounds of their own, `multi_level_R1` and so on, as they have problems."""
    number = re.search(r"(?:^|_)R([0-9]{1,9})$", variant)
    return f"{MULTI_LEVEL}_" * variant.startswith(MULTI_LEVEL) + f"R{int(number[1]) + 1 if number else 1}"


def may_answer(variant: str, dataset: str) -> bool:
    """Self-repair answers the single-level prompts. Without a folder to go by, anything may fit."""
    answered = SINGLE_LEVEL if is_round(variant) else variant.partition("_R")[0]
    return not variant or not dataset or dataset == answered
