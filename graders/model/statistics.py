"""Intervals, pass@k and McNemar's test."""

import math
from collections.abc import Sequence

_Z = 1.959963984540054
_T = (12.706, 4.303, 3.182, 2.776, 2.571)
"""The 97.5% points of Student's t for 1 to 5 degrees of freedom. A series gives the others."""
SIGNIFICANT = 0.05


def wilson(share: float, trials: int) -> tuple[float, float]:
    """Returns the 95% Wilson score interval."""
    spread = _Z**2 / trials
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return (0.0 if share == 0 else centre - half), (1.0 if share == 1 else centre + half)


def pass_at(k: int, samples: int, passed: int) -> float:
    """Returns the unbiased pass@k: the chance that k samples, drawn without replacement, include a pass."""
    return 1 - math.comb(samples - passed, k) / math.comb(samples, k)


def mcnemar(fixed: int, broken: int) -> float:
    """Returns the exact two-sided p-value.

    That is how often a fair coin splits the changes at least this unevenly.
    """
    changes = fixed + broken

    def chance(heads: int) -> float:
        ways = math.lgamma(changes + 1) - math.lgamma(heads + 1) - math.lgamma(changes - heads + 1)
        return math.exp(ways - changes * math.log(2))

    return min(1.0, 2 * math.fsum(map(chance, range(min(fixed, broken) + 1))))


def is_significant_drop(fixed: int, broken: int) -> bool:
    """Returns whether more problems broke than were fixed, beyond chance by McNemar's test."""
    return broken > fixed and mcnemar(fixed, broken) < SIGNIFICANT


def mean_interval(differences: Sequence[float]) -> tuple[float, float]:
    """Returns Student's 95% interval for the mean of differences, each of which lies between -1 and 1."""
    count, mean = len(differences), math.fsum(differences) / len(differences)
    if count < 2:
        return -1.0, 1.0
    freedom = count - 1
    series = _Z + (_Z**3 + _Z) / (4 * freedom) + (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / (96 * freedom**2)
    variance = math.fsum((difference - mean) ** 2 for difference in differences) / freedom
    half = (_T[freedom - 1] if freedom <= len(_T) else series) * math.sqrt(variance / count)
    # If all differences are equal, that only shows that other values are rare, so the rule of three applies.
    half = half or 3 / count
    return max(-1.0, mean - half), min(1.0, mean + half)


def mean_p_value(differences: Sequence[float]) -> float:
    """Returns the two-sided p-value of Student's test that differences have the mean 0."""
    count, mean = len(differences), math.fsum(differences) / len(differences)
    if count < 2:
        return 1.0
    variance = math.fsum((difference - mean) ** 2 for difference in differences) / (count - 1)
    if not variance:
        return math.exp(-count * abs(mean))  # This is the rule of three, for any level of confidence.
    return _student_tails(abs(mean) / math.sqrt(variance / count), count - 1)


def _student_tails(t: float, freedom: int) -> float:
    """Returns the chance that Student's t is further from 0 than `t`, by the finite trigonometric series."""
    angle = math.atan(t / math.sqrt(freedom))
    is_odd = freedom % 2 == 1
    total, term = 0.0, math.cos(angle) if is_odd else 1.0
    for power in range(freedom % 2, freedom - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    within = 2 / math.pi * (angle + math.sin(angle) * total) if is_odd else math.sin(angle) * total
    return max(0.0, 1 - within)
