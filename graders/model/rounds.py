"""The names of the rounds of self-repair: R1, R2 and so on."""

import re


def is_round(variant: str) -> bool:
    return re.fullmatch(r"R[0-9]+", variant) is not None


def is_repair(variant: str) -> bool:
    """Returns whether a variant ends in a round, as `R1` and `instruct_R1` do."""
    return is_round(variant.rpartition("_")[2])


def next_round(variant: str) -> str:
    """Returns the round that repairs a variant's failures: R1 after a first reply, and R3 after R2."""
    number = re.search(r"(?:^|_)R([0-9]{1,9})$", variant)
    return f"R{int(number[1]) + 1 if number else 1}"
