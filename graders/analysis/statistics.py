"""Intervals and pass@k."""

import math

_Z = 1.959963984540054


def wilson(share: float, trials: int) -> tuple[float, float]:
    """The 95% Wilson score interval."""
    spread = _Z**2 / trials
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return (0.0 if share == 0 else centre - half), (1.0 if share == 1 else centre + half)


def pass_at(k: int, samples: int, passed: int) -> float:
    """The chance that k of the samples, drawn without replacement, hold a pass: the unbiased estimate."""
    return 1 - math.comb(samples - passed, k) / math.comb(samples, k)
