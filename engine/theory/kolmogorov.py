"""The exact law of the Kolmogorov–Smirnov distance, which is the worst gap over all thresholds without noise."""

import math
from functools import lru_cache

import numpy as np

from .deviations import log_factorials

# Past this mε², the chance of crossing on both sides is under 10⁻¹⁰ of that of crossing on one.
_FAR_TAIL = 4


@lru_cache(maxsize=512)
def worst_gap_failure(m: int, epsilon: float) -> float:
    """The chance that the distribution function of m uniform points is somewhere further than ε from its mean."""
    if 2 * m * epsilon <= 1:
        return 1.0
    if epsilon >= 1:
        return 0.0
    if epsilon >= 0.5 or m * epsilon**2 > _FAR_TAIL:
        return min(1.0, 2 * _crosses_above(m, epsilon))
    return max(0.0, 1 - _stays_within(m, epsilon))


def _crosses_above(m: int, epsilon: float) -> float:
    """Birnbaum and Tingey's sum."""
    logs, below = log_factorials(m), np.arange(m + 1)
    below = below[epsilon + below / m < 1]
    place = epsilon + below / m
    terms = logs[m] - logs[below] - logs[m - below] + (m - below) * np.log1p(-place) + (below - 1) * np.log(place)
    return epsilon * float(np.exp(terms).sum())


def _stays_within(m: int, epsilon: float) -> float:
    """Durbin's formula. The matrix is divided by e, to be one step of a Poisson walk, which cannot overflow."""
    middle = math.floor(m * epsilon)
    size, slack = 2 * middle + 1, middle + 1 - m * epsilon
    arrivals = np.arange(size)[:, None] - np.arange(size) + 1
    step, powers = (arrivals >= 0).astype(float), slack ** np.arange(1, size + 1)
    step[:, 0] -= powers
    step[-1] -= powers[::-1]
    step[-1, 0] += max(0, 2 * slack - 1) ** size
    step *= np.exp(-1 - log_factorials(size)[arrivals.clip(0)])
    walk = np.eye(size)[middle]
    for bit in range(m.bit_length()):
        step[np.abs(step) < 1e-100] = 0  # products that underflow are very slow
        if m >> bit & 1:
            walk = walk @ step
        if m >> bit > 1:
            step = step @ step
    return float(walk[middle]) * math.exp(math.lgamma(m + 1) + m - m * math.log(m))
