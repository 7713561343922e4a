"""MultiCodeIF's variants, such as `single_level` and `R1`, which are taken from the names of folders."""

import re

from graders.model.rounds import is_round

SINGLE_LEVEL = "single_level"
MULTI_LEVEL = "multi_level"


def of_folder(name: str) -> str:
    if is_round(name.upper()):
        return name.upper()
    name = re.sub(r"[- ]", "_", name.lower())
    return name if name in (SINGLE_LEVEL, MULTI_LEVEL) else ""


def may_answer(variant: str, dataset: str) -> bool:
    """Tells whether a variant's replies can answer a dataset's prompts.

    Self-repair answers the single-level prompts. If no folder named the variant or the dataset, any fit.
    """
    answered = SINGLE_LEVEL if is_round(variant) else variant.partition("_R")[0]
    return not variant or not dataset or dataset == answered
