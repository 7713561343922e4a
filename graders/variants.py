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


def may_answer(variant: str, dataset: str) -> bool:
    """Self-repair answers the single-level prompts. Without a folder to go by, anything may fit."""
    return not variant or not dataset or dataset == (SINGLE_LEVEL if is_round(variant) else variant)
